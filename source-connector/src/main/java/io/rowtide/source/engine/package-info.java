/**
 * Connects to a source database and reads its rows in the same way on every engine. The classes
 * here execute, and each engine's own packages below describe what differs: SQL text, types and
 * quirks.
 *
 * <p>{@link SourceSessions} opens connections as a {@link SourceDialect} describes them, and reads
 * a table through its {@link TableSql}. The three capture methods meet an engine in {@link
 * JdbcQuerySource}, {@link JdbcTriggers} and {@link JdbcLogSource}.
 */
@NullMarked
package io.rowtide.source.engine;

import org.jspecify.annotations.NullMarked;
