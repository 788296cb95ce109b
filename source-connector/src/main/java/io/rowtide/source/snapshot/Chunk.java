package io.rowtide.source.snapshot;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive rows of a table, in the database's order of their keys.
 *
 * @param next the last row's key as text, if more rows follow it; else null
 * @param point no earlier than the moment at which the rows were read
 */
public record Chunk(Shape shape, List<Row> rows, @Nullable List<String> next, Point point) {}
