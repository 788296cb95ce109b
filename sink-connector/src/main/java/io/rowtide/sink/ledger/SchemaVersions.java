package io.rowtide.sink.ledger;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.jdbc.dialect.Session;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** The shapes that one mirror has taken, numbered from 1. Nothing here commits. */
public final class SchemaVersions {
  private final Session session;
  private final String mirror;
  private final String table;

  public SchemaVersions(Session session, TableId mirror) {
    this.session = session;
    this.mirror = session.ledgerName(mirror);
    table = session.quote(new LedgerTables(mirror.schema()).versions());
  }

  /** A version's columns; none for version zero. */
  public List<SchemaColumn> read(int version) throws SQLException {
    return Sql.list(
        session.connection(),
        "SELECT source_column, source_type, mirror_column, mirror_type, in_key FROM "
            + table
            + " WHERE mirror = ? AND schema_version = ? ORDER BY ordinal",
        row ->
            new SchemaColumn(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getBoolean(5)),
        mirror,
        version);
  }

  /** The number of the version that follows another. A partition that is ahead may have made it. */
  public int after(int version, List<SchemaColumn> columns) throws SQLException {
    int latest =
        Sql.one(
            session.connection(),
            "SELECT max(schema_version) FROM " + table + " WHERE mirror = ?",
            row -> row.getInt(1),
            mirror);
    for (int later = version + 1; later <= latest; later++) {
      if (read(later).equals(columns)) {
        return later;
      }
    }
    add(latest + 1, columns);
    return latest + 1;
  }

  private void add(int version, List<SchemaColumn> columns) throws SQLException {
    String sql =
        "INSERT INTO "
            + table
            + " (mirror, schema_version, ordinal, source_column, source_type, mirror_column, mirror_type, in_key, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, "
            + session.dialect().statements().now()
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
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }
}
