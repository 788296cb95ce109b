package io.rowtide.sink.store;

import io.rowtide.core.type.ColumnType;

/**
 * A column that a mirror should have.
 *
 * @param type that of the values which it is given
 * @param declaration its type in DDL
 */
public record MirrorColumn(String name, ColumnType type, String declaration, boolean inKey) {}
