package io.rowtide.sink.store.jdbc.ledger;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.SQLException;
import java.util.ArrayList;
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
        stream varchar(128) NOT NULL DEFAULT '',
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
        snapshot_progress text,
        transforms text,
        stale_seq bigint,
        hidden_columns text,
        fault text,
        held_by text,
        held_at_ms bigint,
        PRIMARY KEY (mirror, stream, kafka_partition))""";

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
        dropped boolean,
        column_id text,
        PRIMARY KEY (mirror, schema_version, ordinal))""";

  /** Those of their types that not every engine has. */
  private static final Pattern TYPE =
      Pattern.compile("(?<= )(text\\b|boolean\\b|varchar\\(\\d+\\))");

  public TableId entries() {
    return new TableId(schema, NamingRules.LEDGER);
  }

  public TableId versions() {
    return new TableId(schema, NamingRules.LEDGER_SCHEMAS);
  }

  public List<TableId> all() {
    return List.of(entries(), versions());
  }

  /**
   * Makes what is missing. IF NOT EXISTS would need the privilege even when nothing is.
   *
   * @param current the fingerprints of ledgers that need no migration, to which this one's is added
   */
  public void ensure(TargetSession session, Set<List<String>> current) throws SQLException {
    List<String> found = List.of(session.fingerprint(entries()), session.fingerprint(versions()));
    if (!found.get(0).isEmpty()) {
      check(session);
      if (current.contains(found)) {
        return;
      } else if (!new LedgerMigration(this).migrate(session) && !found.contains("")) {
        current.add(found);
      }
    } else {
      for (String statement : creationOfEntries(session)) {
        Sql.execute(session.connection(), statement);
      }
    }
    if (!session.exists(versions())) {
      Sql.execute(session.connection(), create(session, VERSIONS, versions()));
    }
    session.connection().commit();
  }

  /** What {@link #ensure} would run now. */
  public List<String> pending(TargetSession session) throws SQLException {
    List<String> statements =
        new ArrayList<>(
            session.exists(entries())
                ? new LedgerMigration(this).migration(session)
                : creationOfEntries(session));
    if (!session.exists(versions())) {
      statements.add(create(session, VERSIONS, versions()));
    }
    return statements;
  }

  private List<String> creationOfEntries(TargetSession session) throws SQLException {
    String table = create(session, ENTRIES, entries());
    return session.catalog().hasSchema(schema)
        ? List.of(table)
        : List.of("CREATE SCHEMA " + session.database().quote(schema), table);
  }

  /**
   * Refuses an existing ledger that has no transactions, or that a later release has written to.
   */
  public void check(TargetSession session) throws SQLException {
    for (TableId table : all()) {
      Optional<String> repair = session.catalog().makeTransactional(table);
      if (repair.isPresent()) {
        throw new TableBlockedException(
            FaultKind.UNUSABLE_MIRROR,
            null,
            "The ledger's table %s has no transactions, so it cannot commit with the mirrors."
                .formatted(table),
            Remedy.of(RemedyStep.targetSql(List.of(repair.get()))),
            Remedy.when(
                "If the sink has written since the table became so",
                RemedyStep.targetSql(List.of(repair.get())),
                RemedyStep.RESNAPSHOT));
      }
    }
    String sql = "SELECT max(format) FROM " + session.quote(entries());
    int format = Sql.one(session.connection(), sql, row -> row.getInt(1));
    if (format > FORMAT) {
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          null,
          "The ledger %s has format %s, and this release of Rowtide reads up to %s."
              .formatted(entries(), format, FORMAT),
          Remedy.of(RemedyStep.manual("upgrade the plugin")));
    }
  }

  /** The schemas in which the user can see a ledger. */
  public static List<String> schemas(TargetSession session) throws SQLException {
    return Sql.list(
        session.connection(),
        "SELECT DISTINCT TABLE_SCHEMA FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_NAME = ?",
        row -> row.getString(1),
        NamingRules.LEDGER);
  }

  static String spell(String ddl, SqlStatements sql) {
    return TYPE.matcher(ddl)
        .replaceAll(type -> sql.ledgerType(type.group()))
        .replace("FALSE", sql.flag(false));
  }

  /** The DDL of the entries' table, on one line for a message to show. */
  String createEntries(TargetSession session) {
    return create(session, ENTRIES.replaceAll("\n *", " "), entries());
  }

  private static String create(TargetSession session, String ddl, TableId table) {
    String instant = session.dialect().types().declare(ColumnType.of(Kind.ZONED_TIMESTAMP));
    SqlStatements sql = session.sql();

    return spell(ddl, sql).formatted(session.quote(table), instant) + sql.tableOptions();
  }
}
