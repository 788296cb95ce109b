package io.rowtide.sink.dialect;

import io.rowtide.core.type.ColumnType;

/** An engine's column types, written as its catalog reports them. */
public interface Types {
  /** The type for a new column. It is safe in DDL, whatever the event said. */
  String declare(ColumnType type);

  /** Whether an existing column keeps every value of a type, with nothing rounded or cut. */
  boolean holds(String existing, ColumnType type);
}
