package io.rowtide.sink.store;

import io.rowtide.core.type.ColumnType;
import io.rowtide.sink.type.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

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

  /** Whether a declared type keeps every value of an existing one, once a column is altered. */
  default boolean widens(String declaration, String existing) {
    return false;
  }

  /**
   * The type to which a column can be altered, so that it holds new values and loses no old one. It
   * keeps a collation that the user chose, if that is good for the new values too.
   */
  default Optional<String> wider(String existing, MirrorColumn wanted) {
    String declared = wanted.declaration();
    String collation = SqlType.parse(existing).collation();
    String collated =
        collation.isEmpty() || SqlType.parse(declared).collation().isEmpty()
            ? declared
            : SqlType.uncollated(declared) + " COLLATE " + collation;
    return Stream.of(collated, declared)
        .filter(type -> widens(type, existing) && holds(type, wanted))
        .findFirst();
  }

  /** Whether an existing column keeps every value that a new one would. */
  default boolean holds(String existing, MirrorColumn wanted) {
    return existing.equals(wanted.declaration());
  }
}
