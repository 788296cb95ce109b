package io.rowtide.source.engine.mysql.log;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.source.engine.mysql.MySqlCatalogReader;
import io.rowtide.source.engine.mysql.MySqlPartitions;
import io.rowtide.source.engine.mysql.MySqlTable;
import io.rowtide.source.engine.mysql.statement.MySqlLoggedStatement;
import io.rowtide.source.method.log.LogListener;
import io.rowtide.source.partition.PartitionDdl;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Acts on what the binlog says of tables without giving their rows.
 *
 * @param tables the live set of captured tables
 * @param foldsCase whether the server takes a table's name in any letter case
 */
record MySqlStatementEffects(
    Map<TableId, MySqlTable> tables,
    MySqlCatalogReader catalog,
    MySqlPartitions partitions,
    MySqlParentChanges parents,
    MySqlCommitVisibility visibility,
    MySqlTransactionTracker tracker,
    boolean foldsCase) {

  void apply(MySqlLoggedStatement statement, LogListener listener)
      throws SQLException, InterruptedException {
    List<TableId> named = captured(statement.tables());
    if (!statement.columns().isEmpty()) {
      captured(statement.tables().subList(0, 1))
          .forEach(table -> listener.columnsEdited(table, statement.columns(), tracker.number()));
    }
    switch (statement.effect()) {
      case TRUNCATES -> truncate(named, listener);
      case REDEFINES -> recheck(statement.tables(), listener);
      case REWRITES -> {
        recheck(statement.tables(), listener);
        snapshot(statement.tables(), "DDL may have changed its rows", listener);
      }
      case ALTERS_PARTITIONS -> alterPartitions(statement, listener);
      case DROPS_DATABASE -> {
        List<TableId> dropped = inSchemas(List.of(statement.detail()));
        recheck(dropped, listener);
        snapshot(dropped, "its database was dropped", listener);
      }
      case WRITES -> {
        statement.tables().forEach(table -> parents.mayHaveChanged(table, listener));
        named.forEach(
            table ->
                listener.cannotCarry(
                    table,
                    "it was logged as SQL instead of rows. Make every session use binlog_format = ROW"));
        // Through a trigger, view or function, it can reach a table that it does not name.
        inSchemas(statement.tables().stream().map(TableId::schema).toList())
            .forEach(listener::mayHaveChanged);
      }
      case TOO_LONG ->
          cannotCarryAny(
              "the binlog holds a statement past the limit of %s words, which may have changed it. Split such statements, and make every session use binlog_format = ROW"
                  .formatted(MySqlLoggedStatement.MOST_WORDS),
              listener);
      default -> {}
    }
  }

  private void truncate(List<TableId> named, LogListener listener) {
    long ordinal = tracker.advance(1);
    for (TableId id : named) {
      Shape shape = Objects.requireNonNull(tables.get(id)).shape();
      if (ordinal >= 0) {
        listener.changed(
            Change.of(shape, Op.TRUNCATE, null, null, tracker.timeMs()),
            tracker.number(),
            ordinal + 1);
      }
    }
  }

  /**
   * The names in it mean what they did at this place, so it is followed before the catalog is read.
   * A table that takes a partition's rows, or gives them, has all of its own replaced.
   */
  private void alterPartitions(MySqlLoggedStatement statement, LogListener listener)
      throws SQLException, InterruptedException {
    List<TableId> named = statement.tables();
    captured(named.subList(0, 1))
        .forEach(table -> listener.partitionsAltered(table, statement.partitions()));
    recheck(named, listener);
    captured(named.subList(1, named.size()))
        .forEach(table -> listener.partitionsAltered(table, PartitionDdl.UNBOUNDED));
  }

  private void recheck(List<TableId> named, LogListener listener)
      throws SQLException, InterruptedException {
    List<TableId> known = captured(named);
    boolean isParent = named.stream().anyMatch(parents::isParent);
    Stream.concat(named.stream(), known.stream())
        .forEach(table -> catalog.redefined(table, isParent));
    Stream.concat(named.stream(), known.stream()).forEach(partitions::forget);
    if (!tracker.isInCatalog()
        && (isParent || !known.isEmpty() || named.stream().anyMatch(catalog::chooses))) {
      visibility.await();
      listener.catalogChanged();
    }
  }

  void snapshot(Collection<TableId> named, String reason, LogListener listener) {
    captured(named).forEach(table -> listener.needsSnapshot(table, reason));
    named.forEach(table -> parents.mayHaveChanged(table, listener));
  }

  void snapshotAll(String reason, LogListener listener) {
    partitions.forgetAll();
    tables.keySet().forEach(table -> listener.needsSnapshot(table, reason));
  }

  /** For a change to tables that we cannot tell. */
  void cannotCarryAny(String reason, LogListener listener) {
    partitions.forgetAll();
    tables.keySet().forEach(table -> listener.cannotCarry(table, reason));
  }

  private List<TableId> captured(Collection<TableId> named) {
    if (!foldsCase) {
      return named.stream().filter(tables::containsKey).distinct().toList();
    }
    return tables.keySet().stream()
        .filter(
            table ->
                named.stream()
                    .anyMatch(
                        name ->
                            same(name.schema(), table.schema()) && same(name.name(), table.name())))
        .toList();
  }

  private List<TableId> inSchemas(List<String> schemas) {
    List<String> distinct = schemas.stream().distinct().toList();
    return tables.keySet().stream()
        .filter(table -> distinct.stream().anyMatch(schema -> same(schema, table.schema())))
        .toList();
  }

  private boolean same(String one, String other) {
    return foldsCase ? one.equalsIgnoreCase(other) : one.equals(other);
  }
}
