package io.rowtide.source.read;

import io.rowtide.core.change.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive rows of a result.
 *
 * @param next the last row's position, if more rows follow it
 */
public record Page(List<Row> rows, @Nullable List<String> next) {}
