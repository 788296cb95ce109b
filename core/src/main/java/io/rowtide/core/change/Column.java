package io.rowtide.core.change;

import io.rowtide.core.type.ColumnType;

/**
 * A column of an event.
 *
 * @param id follows it through renames; see {@link ColumnId}
 */
public record Column(String name, ColumnType type, String id) {
  /** The key that a source gives to rows which have none. It is a hash of their cells. */
  public static final String ROW_ID = "_row_id";

  public Column(String name, ColumnType type) {
    this(name, type, ColumnId.NONE);
  }

  /** The id that it must have under another name, to be known for the same column. */
  public String idOnceRenamed() {
    return id.isEmpty() ? ColumnId.renamedFrom(ColumnId.hashOf(name)) : id;
  }
}
