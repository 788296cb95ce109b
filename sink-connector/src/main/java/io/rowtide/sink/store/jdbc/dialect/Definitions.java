package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.store.TargetTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An engine's DDL. */
public interface Definitions extends Expressions {
  /** An index that finds a key's one flagged row among many, if the engine gains by one. */
  default Optional<String> indexFlagged(TableId table, List<String> key, String flag) {
    return Optional.empty();
  }

  /** The type of a self-filling key, if the server refuses a table that has none. */
  default Optional<String> standInKey() {
    return Optional.empty();
  }

  /** Several ALTER TABLE statements as one, if the server may refuse what lies between them. */
  default List<String> atOnce(TableId table, List<String> alterations) {
    return alterations;
  }

  String retype(TableId table, String column, String type);

  String allowNull(TargetTable table, String column);

  String dropKey(TableId table, TargetTable.Key key);

  /** Whether the key must go before one of its columns is retyped, or any is dropped. */
  default boolean keyHindersAlter() {
    return false;
  }

  /** The same for retyping alone. */
  default boolean keyHindersRetype() {
    return keyHindersAlter();
  }

  /** The constraint, given its columns in order, each with its type. */
  default String primaryKey(Map<String, String> types) {
    return "PRIMARY KEY (" + quote(List.copyOf(types.keySet())) + ")";
  }

  default List<String> addKey(TableId table, Map<String, String> types) {
    return List.of("ALTER TABLE " + quote(table) + " ADD " + primaryKey(types));
  }

  default String addColumn(TableId table, String definition) {
    return "ALTER TABLE " + quote(table) + " ADD COLUMN " + definition;
  }

  default String renameColumn(TableId table, String from, String to) {
    return "ALTER TABLE %s RENAME COLUMN %s TO %s".formatted(quote(table), quote(from), quote(to));
  }

  /** The engine's word for text, varchar(n) or boolean in the ledger. */
  default String ledgerType(String standard) {
    return standard;
  }

  /** What follows the columns in CREATE TABLE. */
  default String tableOptions() {
    return "";
  }
}
