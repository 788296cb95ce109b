package io.rowtide.sink.store.jdbc.engine.postgres;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Catalog;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads {@code pg_catalog}. */
final class PostgresCatalog implements Catalog {
  /** The OID of a schema's table, or NULL. */
  static final String OID = "to_regclass(format('%I.%I', ?::text, ?::text))";

  private static final String COLUMNS =
      """
      SELECT attname, format_type(atttypid, atttypmod), format_type(atttypid, -1),
        attnotnull AND NOT atthasdef AND attidentity = ''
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
      """
      SELECT coalesce((SELECT concat_ws(' ', c.oid, c.relfilenode,
          (SELECT sum(xmin::text::bigint) FROM pg_attribute WHERE attrelid = c.oid),
          (SELECT sum(indexrelid::bigint) FROM pg_index WHERE indrelid = c.oid AND indisunique),
          (SELECT sum(oid::bigint) FROM pg_trigger WHERE tgrelid = c.oid))
        FROM pg_class c WHERE c.oid = %s), '')"""
          .formatted(OID);

  /** A foreign key has triggers on both of its tables, and only those are indexed by either. */
  private static final String CASCADES =
      """
      SELECT DISTINCT n.nspname, c.relname, k.conname
      FROM pg_trigger t JOIN pg_constraint k ON k.oid = t.tgconstraint
        JOIN pg_class c ON c.oid = k.conrelid JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE t.tgrelid = %s AND k.contype = 'f' AND k.conparentid = 0
        AND (k.confdeltype NOT IN ('a', 'r') OR k.confupdtype NOT IN ('a', 'r'))"""
          .formatted(OID);

  private final Connection connection;

  PostgresCatalog(Connection connection) {
    this.connection = connection;
  }

  @Override
  public Optional<String> currentSchema() throws SQLException {
    return Optional.ofNullable(connection.getSchema());
  }

  @Override
  public boolean hasSchema(String schema) throws SQLException {
    return !Sql.list(connection, "SELECT FROM pg_namespace WHERE nspname = ?", row -> true, schema)
        .isEmpty();
  }

  @Override
  public Optional<TargetTable> inspect(TableId table) throws SQLException {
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
      throw new Blocked(
          "%s exists, and is not a table. Rename it, or name another mirror with target.table."
              .formatted(table));
    }
    long oid = found.get(0).oid();
    return Optional.of(new TargetTable(table, columns(oid), keys(oid)));
  }

  @Override
  public List<ForeignKey> cascades(TableId table, boolean thorough) throws SQLException {
    return Sql.list(
        connection,
        CASCADES,
        row -> new ForeignKey(new TableId(row.getString(1), row.getString(2)), row.getString(3)),
        table.schema(),
        table.name());
  }

  @Override
  public List<String> captureObjects(TableId table) throws SQLException {
    String query =
        "SELECT slot_name FROM pg_replication_slots WHERE database = current_database() UNION ALL SELECT tgname FROM pg_trigger WHERE NOT tgisinternal AND tgrelid = "
            + OID;
    return Sql.list(connection, query, row -> row.getString(1), table.schema(), table.name());
  }

  @Override
  public String fingerprint(TableId table) throws SQLException {
    return Sql.one(connection, FINGERPRINT, row -> row.getString(1), table.schema(), table.name());
  }

  @Override
  public boolean showsTruncates() {
    return true;
  }

  private Map<String, TargetTable.Column> columns(long oid) throws SQLException {
    Map<String, TargetTable.Column> columns = new LinkedHashMap<>();
    Sql.list(
            connection,
            COLUMNS,
            row ->
                Map.entry(
                    row.getString(1),
                    new TargetTable.Column(row.getString(2), row.getString(3), row.getBoolean(4))),
            oid)
        .forEach(column -> columns.put(column.getKey(), column.getValue()));
    return columns;
  }

  private List<TargetTable.Key> keys(long oid) throws SQLException {
    return Sql.list(
        connection,
        KEYS,
        row ->
            new TargetTable.Key(
                row.getString(1), Set.of((String[]) row.getArray(3).getArray()), row.getBoolean(2)),
        oid);
  }
}
