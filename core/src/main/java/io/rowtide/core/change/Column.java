package io.rowtide.core.change;

import io.rowtide.core.type.ColumnType;

/** A column of an event. */
public record Column(String name, ColumnType type) {
  /** The key that a source gives to rows which have none. It is a hash of their cells. */
  public static final String ROW_ID = "_row_id";
}
