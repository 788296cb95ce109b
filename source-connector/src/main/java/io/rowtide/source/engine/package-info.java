/**
 * Connects to a source database and reads its rows in the same way on every engine. The classes
 * here execute, and each engine's own packages below describe what differs: SQL text, types and
 * quirks.
 *
 * <p>{@code SourceSessions} opens connections as a {@code SourceDialect} describes them, and reads
 * a table through its {@code TableSql}. The three capture methods meet an engine in {@code
 * JdbcQuerySource}, {@code JdbcTriggers} and {@code JdbcLogSource}.
 */
@NullMarked
package io.rowtide.source.engine;

import org.jspecify.annotations.NullMarked;
