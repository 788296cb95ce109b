/**
 * Finds which tables an SQL statement in the binlog acts on, and whether it may have changed their
 * values. It never derives a schema from DDL, since row events describe their own columns.
 */
@NullMarked
package io.rowtide.source.engine.mysql.statement;

import org.jspecify.annotations.NullMarked;
