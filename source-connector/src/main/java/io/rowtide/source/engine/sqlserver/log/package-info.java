/**
 * Captures changes from the change tables that SQL Server's capture job fills. {@code
 * SqlServerLogReader} reads them a window of commits at a time, so that they act as one log.
 */
@NullMarked
package io.rowtide.source.engine.sqlserver.log;

import org.jspecify.annotations.NullMarked;
