/** Connections to SQL Server, and the reading of rows that every method shares. */
@NullMarked
package io.rowtide.source.engine.sqlserver.read;

import org.jspecify.annotations.NullMarked;
