/** Query capture from SQL Server. */
@NullMarked
package io.rowtide.source.engine.sqlserver.query;

import org.jspecify.annotations.NullMarked;
