/** SQL Server and Azure SQL as a target. */
@NullMarked
package io.rowtide.sink.sqlserver;

import org.jspecify.annotations.NullMarked;
