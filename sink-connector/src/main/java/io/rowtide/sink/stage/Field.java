package io.rowtide.sink.stage;

import io.rowtide.core.type.ColumnType;

/**
 * A column to load.
 *
 * @param name its name in the mirror
 * @param cell where a row holds its value
 * @param stagedAs the mirror's type, without the limits to which a cast would silently cut a value
 */
public record Field(String name, int cell, ColumnType type, String stagedAs, boolean inKey) {}
