/** Log capture from SQL Server's change tables. */
@NullMarked
package io.rowtide.source.engine.sqlserver.log;

import org.jspecify.annotations.NullMarked;
