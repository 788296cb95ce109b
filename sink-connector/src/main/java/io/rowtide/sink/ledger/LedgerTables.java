package io.rowtide.sink.ledger;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.store.jdbc.dialect.Session;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The ledger's format. It lies in its mirrors' schema, so that every connector that could write to
 * a mirror reads the same one.
 */
public record LedgerTables(String schema) {
  /** Raise it for a change that an older sink would misread. A new nullable column is none. */
  static final int FORMAT = 1;

  private static final String ENTRIES =
      """
      CREATE TABLE %s (
        mirror varchar(255) NOT NULL,
        kafka_partition integer NOT NULL,
        format integer NOT NULL,
        topic text NOT NULL,
        source_schema text NOT NULL,
        source_table text NOT NULL,
        state varchar(32) NOT NULL,
        reason text,
        applied_at %s,
        inserted bigint NOT NULL DEFAULT 0,
        updated bigint NOT NULL DEFAULT 0,
        deleted bigint NOT NULL DEFAULT 0,
        duplicates bigint NOT NULL DEFAULT 0,
        flagged bigint NOT NULL DEFAULT 0,
        schema_version integer NOT NULL DEFAULT 0,
        revision bigint NOT NULL,
        mark text,
        kafka_offset bigint NOT NULL DEFAULT -1,
        last_seq bigint NOT NULL DEFAULT 0,
        generation bigint NOT NULL DEFAULT 0,
        generation_floor bigint NOT NULL DEFAULT 0,
        needed_generation bigint NOT NULL DEFAULT 0,
        snapshotting boolean NOT NULL DEFAULT FALSE,
        owned boolean NOT NULL DEFAULT FALSE,
        has_rows boolean NOT NULL DEFAULT FALSE,
        oldest_seq bigint NOT NULL DEFAULT 0,
        truncated_seq bigint NOT NULL DEFAULT 0,
        flagged_seq bigint NOT NULL DEFAULT 0,
        staged_rows bigint NOT NULL DEFAULT 0,
        source_time_ms bigint NOT NULL DEFAULT 0,
        write_mode varchar(32),
        read_offset bigint,
        incomplete_until_ms bigint,
        snapshot_coverage text,
        transforms text,
        stale_seq bigint,
        hidden_columns text,
        PRIMARY KEY (mirror, kafka_partition))""";

  private static final String VERSIONS =
      """
      CREATE TABLE %s (
        mirror varchar(255) NOT NULL,
        schema_version integer NOT NULL,
        ordinal integer NOT NULL,
        source_column text NOT NULL,
        source_type text NOT NULL,
        mirror_column text NOT NULL,
        mirror_type text NOT NULL,
        in_key boolean NOT NULL,
        created_at %s NOT NULL,
        PRIMARY KEY (mirror, schema_version, ordinal))""";

  /** The entries' columns that an older ledger lacks. */
  private static final List<String> ADDED =
      List.of(
          "read_offset bigint",
          "incomplete_until_ms bigint",
          "snapshot_coverage text",
          "transforms text",
          "stale_seq bigint",
          "hidden_columns text");

  /** Those of their types that not every engine has. */
  private static final Pattern TYPE =
      Pattern.compile("(?<= )(text\\b|boolean\\b|varchar\\(\\d+\\))");

  public TableId entries() {
    return new TableId(schema, "_rowtide_ledger");
  }

  public TableId versions() {
    return new TableId(schema, "_rowtide_ledger_schemas");
  }

  public List<TableId> all() {
    return List.of(entries(), versions());
  }

  /** Makes what is missing. IF NOT EXISTS would need the privilege even when nothing is. */
  public void ensure(Session session) throws SQLException {
    if (session.exists(entries())) {
      check(session);
      upgrade(session);
    } else {
      if (!session.dialect().catalog().hasSchema(schema)) {
        Sql.execute(session.connection(), "CREATE SCHEMA " + session.database().quote(schema));
      }
      create(session, ENTRIES, entries());
    }
    if (!session.exists(versions())) {
      create(session, VERSIONS, versions());
    }
    session.connection().commit();
  }

  /**
   * Refuses an existing ledger that has no transactions, or that a later release has written to.
   */
  public void check(Session session) throws SQLException {
    for (TableId table : all()) {
      Optional<String> repair = session.dialect().catalog().makeTransactional(table);
      if (repair.isPresent()) {
        throw new Blocked(
            "The ledger's table %s has no transactions, so it cannot commit with the mirrors. Run this on the target:\n  %s;\nThen restart the task. If the sink has written since the table became so, also change snapshot.version on the source."
                .formatted(table, repair.get()));
      }
    }
    String sql = "SELECT max(format) FROM " + session.quote(entries());
    int format = Sql.one(session.connection(), sql, row -> row.getInt(1));
    if (format > FORMAT) {
      throw new Blocked(
          "The ledger %s has format %s, and this release of Rowtide reads up to %s. Upgrade the plugin."
              .formatted(entries(), format, FORMAT));
    }
  }

  /** The schemas in which the user can see a ledger. */
  public static List<String> schemas(Session session) throws SQLException {
    return Sql.list(
        session.connection(),
        "SELECT DISTINCT TABLE_SCHEMA FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_NAME = ?",
        row -> row.getString(1),
        new LedgerTables("").entries().name());
  }

  private void upgrade(Session session) throws SQLException {
    List<String> statements = additions(session);
    try {
      for (String statement : statements) {
        Sql.execute(session.connection(), statement);
      }
    } catch (SQLException failure) {
      if (session.database().isTransient(failure)) {
        throw failure;
      }
      session.connection().rollback();
      if (additions(session).size() < statements.size()) {
        // Another task is adding them too.
        upgrade(session);
        return;
      }
      throw new Blocked(
          "Cannot add this release's columns to the ledger %s: %s Run this on the target, as the ledger's owner:\n  %s;\nThen restart the task; nothing is lost."
              .formatted(
                  entries(),
                  session.database().describe(failure),
                  String.join(";\n  ", statements)));
    }
  }

  private List<String> additions(Session session) throws SQLException {
    Set<String> columns =
        session
            .dialect()
            .catalog()
            .inspect(entries())
            .map(table -> table.columns().keySet())
            .orElse(Set.of());
    Statements sql = session.dialect().statements();
    return ADDED.stream()
        .filter(column -> !columns.contains(column.split(" ", 2)[0]))
        .map(column -> sql.addColumn(entries(), spell(column, sql)))
        .toList();
  }

  private static String spell(String ddl, Statements sql) {
    return TYPE.matcher(ddl)
        .replaceAll(type -> sql.ledgerType(type.group()))
        .replace("FALSE", sql.flag(false));
  }

  private static void create(Session session, String ddl, TableId table) throws SQLException {
    String instant = session.dialect().types().declare(ColumnType.of(Kind.ZONED_TIMESTAMP));
    Statements sql = session.dialect().statements();

    Sql.execute(
        session.connection(),
        spell(ddl, sql).formatted(session.quote(table), instant) + sql.tableOptions());
  }
}
