package io.rowtide.sink.store.jdbc.ledger;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The shapes that one mirror or shard has taken, numbered from 1. Nothing here commits. */
public final class SchemaVersions {
  private final TargetSession session;
  private final String mirror;
  private final String table;

  public SchemaVersions(TargetSession session, TableId mirror, Optional<Shard> shard) {
    this.session = session;
    String name = session.ledgerName(mirror);
    this.mirror =
        shard
            .map(each -> NamingRules.SHARD_PREFIX + Digest.hex(24, name, each.value()))
            .orElse(name);
    table = session.quote(new LedgerTables(mirror.schema()).versions());
  }

  /** Each version's columns. */
  public Map<Integer, List<SchemaColumn>> read() throws SQLException {
    return Sql.grouped(
        session.connection(),
        "SELECT * FROM " + table + " WHERE mirror = ? ORDER BY schema_version, ordinal",
        row -> row.getInt("schema_version"),
        SchemaVersions::column,
        mirror);
  }

  /** The command reads a ledger that no sink of this release has migrated yet. */
  private static SchemaColumn column(ResultSet row) throws SQLException {
    ResultSetMetaData columns = row.getMetaData();
    boolean hasIds = false;
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      hasIds |= columns.getColumnLabel(i).equalsIgnoreCase("column_id");
    }
    return new SchemaColumn(
        row.getString("source_column"),
        row.getString("source_type"),
        row.getString("mirror_column"),
        row.getString("mirror_type"),
        row.getBoolean("in_key"),
        hasIds ? row.getString("column_id") : null,
        hasIds && row.getBoolean("dropped"));
  }

  public void add(int version, List<SchemaColumn> columns) throws SQLException {
    String sql =
        "INSERT INTO "
            + table
            + " (mirror, schema_version, ordinal, source_column, source_type, mirror_column, mirror_type, in_key, column_id, dropped, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
            + session.sql().now()
            + ")";
    try (PreparedStatement insert = session.connection().prepareStatement(sql)) {

      for (int i = 0; i < columns.size(); i++) {
        SchemaColumn column = columns.get(i);
        insert.setString(1, mirror);
        insert.setInt(2, version);
        insert.setInt(3, i + 1);
        insert.setString(4, column.sourceName());
        insert.setString(5, column.sourceType());
        insert.setString(6, column.mirrorName());
        insert.setString(7, column.mirrorType());
        insert.setBoolean(8, column.inKey());
        insert.setString(9, column.id());
        insert.setBoolean(10, column.dropped());
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }
}
