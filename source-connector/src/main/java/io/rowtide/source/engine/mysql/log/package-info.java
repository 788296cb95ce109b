/**
 * Captures changes from the binlog of MySQL and MariaDB. {@code MySqlLogReader} turns its events
 * into changes, and {@code MySqlLogSource} joins them to the catalog and to snapshots.
 */
@NullMarked
package io.rowtide.source.engine.mysql.log;

import org.jspecify.annotations.NullMarked;
