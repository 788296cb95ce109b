/**
 * Opens sessions on SQL Server for both sources and sinks, and explains its errors without quoting
 * a row value.
 */
@NullMarked
package io.rowtide.core.jdbc.sqlserver;

import org.jspecify.annotations.NullMarked;
