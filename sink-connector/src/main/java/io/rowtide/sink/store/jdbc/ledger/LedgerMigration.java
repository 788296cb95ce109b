package io.rowtide.sink.store.jdbc.ledger;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.SqlFeature;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Brings a ledger that an earlier release made up to this one. */
record LedgerMigration(LedgerTables tables) {
  /** The entries' columns that an older ledger lacks. */
  private static final List<String> ADDED =
      List.of(
          "read_offset bigint",
          "incomplete_until_ms bigint",
          "snapshot_coverage text",
          "snapshot_progress text",
          "transforms text",
          "stale_seq bigint",
          "hidden_columns text",
          "fault text",
          "held_by text",
          "held_at_ms bigint",
          "stream varchar(128) NOT NULL DEFAULT ''");

  /** The same for the versions. Readers look for the last. */
  private static final List<String> ADDED_TO_VERSIONS =
      List.of("dropped boolean", "column_id text");

  private static final List<String> KEY = List.of("mirror", "stream", "kafka_partition");

  /** Returns false if there was nothing to do. */
  boolean migrate(TargetSession session) throws SQLException {
    List<String> statements = migration(session);
    if (statements.isEmpty()) {
      return false;
    }
    // Two tasks that each kept the lock of their reading would deadlock. But a rebuild must stay in
    // the transaction that planned it, so that it conflicts with another task's.
    if (!session.sql().has(SqlFeature.KEY_HINDERS_DROP)) {
      session.connection().rollback();
    }
    try {
      for (String statement : statements) {
        Sql.execute(session.connection(), statement);
      }
    } catch (SQLException failure) {
      if (session.database().isTransient(failure)) {
        throw failure;
      }
      session.connection().rollback();
      if (!migration(session).equals(statements)) {
        // Another task is migrating it too.
        migrate(session);
        return true;
      }
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          null,
          "Cannot bring the ledger %s up to this release: %s"
              .formatted(tables.entries(), session.database().describe(failure)),
          Remedy.when("As the ledger's owner", RemedyStep.targetSql(statements)));
    }
    return true;
  }

  List<String> migration(TargetSession session) throws SQLException {
    List<String> statements = new ArrayList<>(migrationOfEntries(session));
    session
        .catalog()
        .inspect(tables.versions())
        .ifPresent(table -> statements.addAll(add(table, ADDED_TO_VERSIONS, session.sql())));
    return statements;
  }

  private static List<String> add(TargetTable table, List<String> columns, SqlStatements sql) {
    return columns.stream()
        .filter(column -> !table.columns().containsKey(column.split(" ", 2)[0]))
        .map(column -> sql.addColumn(table.id(), LedgerTables.spell(column, sql)))
        .toList();
  }

  /** The statements that add the columns which the ledger lacks, and put the stream in its key. */
  private List<String> migrationOfEntries(TargetSession session) throws SQLException {
    TargetTable table = session.catalog().inspect(tables.entries()).orElseThrow();
    SqlStatements sql = session.sql();
    List<String> statements = new ArrayList<>(add(table, ADDED, sql));
    Optional<TargetTable.Key> oldKey =
        table.keys().stream().filter(TargetTable.Key::primary).findAny();
    if (oldKey.isPresent() && oldKey.get().columns().containsAll(KEY)) {
      return statements;
    } else if (sql.has(SqlFeature.KEY_HINDERS_DROP)) {
      return rebuild(session, table);
    }
    Map<String, TargetTable.Column> columns = new HashMap<>(table.columns());
    columns.putIfAbsent(
        "stream",
        new TargetTable.Column(
            LedgerTables.spell(" varchar(128)", sql).strip(),
            "",
            false,
            Set.of(TargetTable.Trait.NOT_NULL)));
    Map<String, String> key = new LinkedHashMap<>();
    KEY.forEach(name -> key.put(name, Objects.requireNonNull(columns.get(name)).type()));
    oldKey.ifPresent(old -> statements.add(sql.dropKey(tables.entries(), old)));
    statements.addAll(
        sql.about(new TargetTable(tables.entries(), columns, List.of()))
            .addKey(tables.entries(), key));
    return sql.atOnce(tables.entries(), statements);
  }

  /** Where dropping a key means copying the table, the copy would lack its defaults. */
  private List<String> rebuild(TargetSession session, TargetTable table) {
    String ledger = session.quote(tables.entries());
    String copy =
        session.quote(
            new TableId(tables.schema(), NamingRules.REFRESH_PREFIX + NamingRules.LEDGER));
    String columns = session.sql().quote(List.copyOf(table.columns().keySet()));
    return List.of(
        "CREATE TABLE %s AS SELECT * FROM %s".formatted(copy, ledger),
        "DROP TABLE " + ledger,
        tables.createEntries(session),
        "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s".formatted(ledger, columns, copy),
        "DROP TABLE " + copy);
  }
}
