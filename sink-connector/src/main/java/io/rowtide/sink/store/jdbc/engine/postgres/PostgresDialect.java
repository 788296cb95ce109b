package io.rowtide.sink.store.jdbc.engine.postgres;

import static io.rowtide.sink.store.jdbc.engine.postgres.PostgresSyntax.OID;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.BulkLoader;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.IndexDialect;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetCatalog;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One PostgreSQL server: its catalog, and the version, state and privileges that the sink needs.
 */
final class PostgresDialect extends Dialect {
  private static final int OLDEST_VERSION = 14;

  /**
   * Two rows for one key; NOT NULL, unique, check and exclusion constraints; a row or key too
   * large. A foreign key is not among them: it fails for the order in which tables are written.
   */
  private static final Set<String> ROW_FAULTS =
      Set.of("21000", "23502", "23505", "23514", "23P01", "54000");

  private static final String DATA_EXCEPTION = "22";

  /** 100 is the default collation, which a change of type would put in place of any other. */
  private static final String COLUMNS =
      """
      SELECT attname, format_type(atttypid, atttypmod), format_type(atttypid, -1),
        attnotnull AND NOT atthasdef AND attidentity = '',
        CASE WHEN attcollation IN (0, 100) THEN '' ELSE ' COLLATE ' || attcollation::regcollation END
      FROM pg_attribute WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped
      ORDER BY attnum""";

  /** A deferrable primary key is listed with no columns: it is in the way, but of no use. */
  private static final String KEYS =
      """
      SELECT c.relname, i.indisprimary,
        ARRAY(SELECT attname::text FROM pg_attribute
              WHERE attrelid = i.indrelid AND i.indimmediate
                AND attnum = ANY (i.indkey[0:i.indnkeyatts - 1]))
      FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
      WHERE i.indrelid = ?::oid AND i.indisunique AND i.indisvalid
        AND i.indpred IS NULL AND i.indexprs IS NULL""";

  /** Any change to a column writes its catalog row anew. TRUNCATE gives the table a new file. */
  private static final String FINGERPRINT =
      PostgresCatalogQueries.keepingPlan(
          """
      SELECT coalesce((SELECT concat_ws(' ', c.oid, c.relfilenode,
          (SELECT sum(xmin::text::bigint) FROM pg_attribute WHERE attrelid = c.oid),
          (SELECT sum(indexrelid::bigint) FROM pg_index WHERE indrelid = c.oid AND indisunique),
          (SELECT sum(oid::bigint) FROM pg_trigger WHERE tgrelid = c.oid))
        FROM pg_class c WHERE c.oid = %s), '')"""
              .formatted(OID));

  /**
   * A delete and a COPY cost half as much as an update. They would show to a trigger, foreign key,
   * rule, policy or subscriber, and to a role that may lock rows. An update can spare further
   * indexes, and reuses space without a vacuum, so it takes over once half of the rows are dead.
   */
  private static final String PREFERS_RELOADING =
      PostgresCatalogQueries.keepingPlan(
          """
      SELECT EXISTS (SELECT FROM pg_class c WHERE c.oid = %s AND relkind = 'r'
        AND NOT (relhastriggers OR relhasrules OR relrowsecurity OR relhassubclass)
        AND NOT EXISTS (SELECT FROM pg_publication)
        AND NOT EXISTS (SELECT FROM pg_replication_slots WHERE database = current_database())
        AND NOT EXISTS (SELECT FROM aclexplode(relacl)
                        WHERE privilege_type = 'UPDATE' AND grantee <> relowner)
        AND NOT EXISTS (SELECT FROM pg_attribute, aclexplode(attacl)
                        WHERE attrelid = c.oid AND privilege_type = 'UPDATE')
        AND pg_get_userbyid(relowner) = current_user AND has_table_privilege(c.oid, 'DELETE')
        AND (SELECT count(*) FROM pg_index WHERE indrelid = c.oid) = 1
        AND pg_stat_get_dead_tuples(c.oid) + pg_stat_get_xact_tuples_deleted(c.oid) + ?
          <= pg_stat_get_live_tuples(c.oid) + pg_stat_get_xact_tuples_inserted(c.oid)
            - pg_stat_get_xact_tuples_deleted(c.oid))"""
              .formatted(OID));

  private static final String LOCK_NOT_AVAILABLE = "55P03";

  private final int version;
  private final PostgresStagingTables staging;
  private final PostgresExtensionTypes extensions;

  PostgresDialect(Database database, Connection connection, int version) {
    this(database, connection, version, new PostgresExtensionTypes());
  }

  private PostgresDialect(
      Database database, Connection connection, int version, PostgresExtensionTypes extensions) {
    super(
        database,
        connection,
        PostgresSyntax.of(version),
        new PostgresTypeRules(version, extensions));
    this.extensions = extensions;
    this.version = version;
    staging = new PostgresStagingTables(connection);
  }

  @Override
  protected Optional<TargetTable> inspect(TableId table) throws SQLException {
    // Types are chosen only after this, and an extension may have been installed since the last
    // time.
    extensions.refresh(connection);
    record Relation(long oid, boolean isTable) {}
    List<Relation> found =
        Sql.list(
            connection,
            "SELECT oid, relkind IN ('r', 'p') FROM pg_class WHERE oid = " + OID,
            row -> new Relation(row.getLong(1), row.getBoolean(2)),
            table.schema(),
            table.name());
    if (found.isEmpty()) {
      return Optional.empty();
    } else if (!found.get(0).isTable()) {
      throw TargetCatalog.notATable(table);
    }
    long oid = found.get(0).oid();
    return Optional.of(
        new TargetTable(
            table,
            catalog().columns(COLUMNS, "attname", PostgresDialect::column, oid),
            Sql.list(connection, KEYS, PostgresDialect::key, oid)));
  }

  @Override
  protected String fingerprint(TableId table) throws SQLException {
    return PostgresCatalogQueries.one(
        connection, FINGERPRINT, row -> row.getString(1), table.schema(), table.name());
  }

  @Override
  public boolean prefersReloading(TableId table, int rows) throws SQLException {
    return PostgresCatalogQueries.one(
            connection,
            PREFERS_RELOADING,
            row -> row.getBoolean(1),
            table.schema(),
            table.name(),
            rows)
        && keepsRowLockersOut(table);
  }

  /**
   * A session that waited to lock a deleted row would find none. So it must wait for the table
   * instead, which plain queries do not. Returns false if one of them or a vacuum is at work.
   */
  private boolean keepsRowLockersOut(TableId table) throws SQLException {
    try {
      Sql.execute(
          connection,
          "SAVEPOINT reload; LOCK TABLE %s IN EXCLUSIVE MODE NOWAIT; RELEASE reload"
              .formatted(sql.quote(table)));
      return true;
    } catch (SQLException failure) {
      if (!LOCK_NOT_AVAILABLE.equals(failure.getSQLState())) {
        throw failure;
      }
      Sql.execute(connection, "ROLLBACK TO reload; RELEASE reload");
      return false;
    }
  }

  @Override
  public Optional<IndexDialect> indexes() {
    return Optional.of(new PostgresIndexes(connection, sql));
  }

  @Override
  public BulkLoader loader(
      SqlStatements about, TableId mirror, List<LoadField> fields, String nulReplacement) {
    return new PostgresLoader(connection, sql, staging, mirror, fields, nulReplacement);
  }

  @Override
  public boolean isFaultOfRows(SQLException failure) {
    String state = String.valueOf(failure.getSQLState());
    return state.startsWith(DATA_EXCEPTION) || ROW_FAULTS.contains(state);
  }

  @Override
  public List<String> serverProblems() throws SQLException {
    List<String> lacking = new ArrayList<>();
    String database = sql.quote(connection.getCatalog());
    if (version < OLDEST_VERSION) {
      lacking.add(
          "The target is PostgreSQL %s. Upgrade it to %s or later."
              .formatted(version, OLDEST_VERSION));
    }
    if (catalog().isTrue("pg_is_in_recovery()")) {
      lacking.add("The target is a standby. Connect to its primary.");
    } else if (catalog().isTrue("current_setting('transaction_read_only')::boolean")) {
      lacking.add(
          "The target is read-only. Run: ALTER ROLE %s IN DATABASE %s SET default_transaction_read_only = off;"
              .formatted(privileges().user(), database));
    }
    if (!catalog().isTrue("has_database_privilege(current_database(), 'TEMPORARY')")) {
      lacking.add(
          privileges()
              .grant("stage rows in temporary tables", "TEMPORARY ON DATABASE " + database));
    }
    return lacking;
  }

  @Override
  public List<String> missingPrivileges(String schema) throws SQLException {
    if (!catalog().hasSchema(schema)) {
      return catalog().isTrue("has_database_privilege(current_database(), 'CREATE')")
          ? List.of()
          : List.of(
              "Schema %s does not exist, and the user cannot create it. Run: CREATE SCHEMA %s AUTHORIZATION %s;"
                  .formatted(schema, sql.quote(schema), privileges().user()));
    }
    String allowed = "has_schema_privilege(?, 'USAGE') AND has_schema_privilege(?, 'CREATE')";
    String privileges = "USAGE, CREATE ON SCHEMA " + sql.quote(schema);
    return catalog().isTrue(allowed, schema, schema)
        ? List.of()
        : List.of(privileges().grant("create mirrors in schema " + schema, privileges));
  }

  private static TargetTable.Column column(ResultSet row) throws SQLException {
    return new TargetTable.Column(
        row.getString(2), row.getString(3), row.getBoolean(4), Set.of(), row.getString(5));
  }

  private static TargetTable.Key key(ResultSet row) throws SQLException {
    Set<String> columns = Set.of((String[]) row.getArray(3).getArray());
    return new TargetTable.Key(row.getString(1), columns, row.getBoolean(2));
  }
}
