package io.rowtide.sink.store;

import io.rowtide.core.type.ColumnType;
import java.util.List;

/** An engine's column types, written as its catalog reports them. */
public interface TypeRules {
  /** The type for a new column outside the key. It is safe in DDL, whatever the event said. */
  String declare(ColumnType type);

  /** The types for a whole table, within the engine's limits on keys and rows. */
  default List<String> declare(List<ColumnType> types, List<Integer> key) {
    return types.stream().map(this::declare).toList();
  }

  /** The types for those columns in a table that exists, where its own columns bear on them. */
  default List<String> declareIn(TargetTable table, List<MirrorColumn> wanted) {
    return wanted.stream().map(MirrorColumn::declaration).toList();
  }

  /** Whether an existing column keeps every value that a new one would. */
  default boolean holds(String existing, MirrorColumn wanted) {
    return existing.equals(wanted.declaration());
  }
}
