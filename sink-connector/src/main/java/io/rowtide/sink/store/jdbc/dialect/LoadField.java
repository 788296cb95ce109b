package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.core.type.ColumnType;

/**
 * A column to load.
 *
 * @param name its name in the mirror
 * @param cell where a row holds its value
 * @param stagedAs see {@link io.rowtide.sink.store.TargetTable.Column}
 */
public record LoadField(String name, int cell, ColumnType type, String stagedAs, boolean inKey) {}
