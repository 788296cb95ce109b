/** Query capture from SQL Server. */
@NullMarked
package io.rowtide.source.sqlserver.query;

import org.jspecify.annotations.NullMarked;
