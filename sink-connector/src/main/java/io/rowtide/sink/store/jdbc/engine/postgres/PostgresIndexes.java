package io.rowtide.sink.store.jdbc.engine.postgres;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.sink.store.jdbc.dialect.IndexDialect;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Builds indexes concurrently, so that the mirror takes writes meanwhile. */
final class PostgresIndexes extends IndexDialect {
  private static final String CONCURRENTLY = " CONCURRENTLY ";
  private static final String NOT_SUPPORTED = "0A000";

  // Types by the method that serves their usual operators. A vector's depends on the distance.
  private static final Pattern INVERTED = Pattern.compile(".*\\[]|jsonb|hstore|tsvector");
  private static final Pattern SPATIAL =
      Pattern.compile("geometry|geography|point|box|polygon|circle");
  private static final Pattern NONE =
      Pattern.compile(
          "(json|jsonpath|xml|line|lseg|path|xid|cid|\\w+_snapshot|lquery|ltxtquery|vector|\\w+vec)(\\[])?|(point|box|polygon|circle)\\[]");

  /**
   * A build goes on in the server when its client has gone. Until it ends, the index is invalid.
   */
  private static final String INDEXES =
      """
      SELECT c.relname, coalesce(a.attname, ''),
        CASE WHEN i.indisvalid AND i.indpred IS NULL AND m.amname = 'btree' THEN 'ORDINARY'
             WHEN i.indisvalid THEN 'SPECIAL'
             WHEN EXISTS (SELECT FROM pg_stat_progress_create_index
                          WHERE datname = current_database() AND relid = i.indrelid) THEN 'BUILDING'
             ELSE 'BROKEN' END
      FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am m ON m.oid = c.relam
        CROSS JOIN generate_series(0, i.indnkeyatts - 1) AS place
        LEFT JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[place]
      WHERE i.indrelid = %s ORDER BY c.relname, place"""
          .formatted(PostgresSyntax.OID);

  PostgresIndexes(Connection connection, SqlStatements sql) {
    super(connection, sql, Hindrance.SOME_RETYPES);
  }

  @Override
  public List<Existing> list(TableId table) throws SQLException {
    return listByColumn(
        INDEXES,
        row ->
            new Existing(
                row.getString(1), List.of(row.getString(2)), State.valueOf(row.getString(3))),
        table.schema(),
        table.name());
  }

  @Override
  public boolean takes(List<String> types) {
    return types.stream()
        .map(PostgresIndexes::bare)
        .noneMatch(
            type -> NONE.matcher(type).matches() || (types.size() > 1 && !method(type).isEmpty()));
  }

  @Override
  public String create(TableId table, String name, Map<String, String> columns) {
    String method = method(bare(columns.values().iterator().next()));
    return "CREATE INDEX%s%s ON %s%s (%s)"
        .formatted(CONCURRENTLY, sql.quote(name), sql.quote(table), method, quote(columns));
  }

  @Override
  public String drop(TableId table, String name) {
    return "DROP INDEX IF EXISTS " + sql.quote(new TableId(table.schema(), name));
  }

  /** A concurrent build waits for older transactions, and keeps no reader or writer waiting. */
  @Override
  public void prepare(Duration lockWait) throws SQLException {
    PostgresDatabase.set(connection, List.of("lock_timeout = 0", "statement_timeout = 0"));
  }

  /** Nothing can be done concurrently to a partitioned table. */
  @Override
  public void run(String statement) throws SQLException {
    String concurrent = statement.replaceFirst("^DROP INDEX ", "DROP INDEX" + CONCURRENTLY);
    try {
      Sql.execute(connection, concurrent);
    } catch (SQLException failure) {
      if (!NOT_SUPPORTED.equals(failure.getSQLState())) {
        throw failure;
      }
      Sql.execute(connection, concurrent.replaceFirst(CONCURRENTLY, " "));
    }
  }

  private static String method(String type) {
    return INVERTED.matcher(type).matches()
        ? " USING gin"
        : SPATIAL.matcher(type).matches() ? " USING gist" : "";
  }

  private static String bare(String type) {
    return PostgresExtensionTypes.unqualified(type).replaceFirst("\\(.*\\)", "");
  }
}
