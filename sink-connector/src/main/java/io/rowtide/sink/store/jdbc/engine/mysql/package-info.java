/**
 * MySQL and MariaDB as the sink's targets. Mirrors are InnoDB tables with a binary collation, and
 * rows are loaded by INSERT statements of many rows.
 */
@NullMarked
package io.rowtide.sink.store.jdbc.engine.mysql;

import org.jspecify.annotations.NullMarked;
