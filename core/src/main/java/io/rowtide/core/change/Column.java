package io.rowtide.core.change;

import io.rowtide.core.type.ColumnType;

/** A column of an event. */
public record Column(String name, ColumnType type) {}
