/**
 * Writes the SQL of SQL Server's shadow table and triggers, and compares it with what is installed.
 */
@NullMarked
package io.rowtide.source.engine.sqlserver.trigger;

import org.jspecify.annotations.NullMarked;
