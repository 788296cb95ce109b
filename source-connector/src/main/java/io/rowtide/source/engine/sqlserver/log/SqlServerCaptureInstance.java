package io.rowtide.source.engine.sqlserver.log;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.engine.CatalogRows;
import io.rowtide.source.engine.sqlserver.SqlServerColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A capture instance: one of a table's change tables, of which it can have two.
 *
 * @param objectId that of the change table
 * @param low it has every change from here on. Cleanup raises this before it deletes.
 * @param columns the change table's, under the ids of the source's columns that fill them
 */
record SqlServerCaptureInstance(
    int objectId,
    String name,
    String created,
    String modified,
    SqlServerLsn low,
    boolean allowsSwitch,
    Map<Integer, Captured> columns) {

  /** A column of the change table, and its number in the update mask. */
  record Captured(SqlServerColumn column, int ordinal) {}

  /** A row of {@code cdc.captured_columns}. */
  private record CapturedColumnRow(String name, int sourceId, int ordinal) {}

  private static final String ALL =
      """
      SELECT c.object_id, c.source_object_id, c.capture_instance, CONVERT(varchar(50), c.create_date, 126),
        CONVERT(varchar(50), o.modify_date, 126), c.start_lsn, c.partition_switch
      FROM cdc.change_tables c JOIN sys.objects o ON o.object_id = c.object_id ORDER BY c.create_date, c.object_id""";
  private static final String CAPTURED =
      "SELECT c.object_id, c.column_name, c.column_id, c.column_ordinal FROM cdc.captured_columns c";
  private static final String LOW =
      "SELECT c.start_lsn FROM cdc.change_tables c WHERE c.object_id = ?";

  /** Those of some tables, by the tables' object ids, the older first. */
  static Map<Integer, List<SqlServerCaptureInstance>> ofTables(
      Connection connection, Set<Integer> tables) throws SQLException {
    Map<Integer, List<SqlServerCaptureInstance>> instances =
        Sql.grouped(
            connection,
            ALL,
            row -> row.getInt(2),
            row ->
                new SqlServerCaptureInstance(
                    row.getInt(1),
                    row.getString(3),
                    row.getString(4),
                    row.getString(5),
                    SqlServerLsn.of(row.getBytes(6)),
                    row.getBoolean(7),
                    Map.of()));
    instances.keySet().retainAll(tables);
    Map<Integer, List<CapturedColumnRow>> captured =
        Sql.grouped(
            connection,
            CAPTURED,
            row -> row.getInt(1),
            CatalogRows.afterKey(CapturedColumnRow.class));
    List<Integer> changeTables =
        instances.values().stream().flatMap(List::stream).map(found -> found.objectId).toList();
    Map<Integer, List<SqlServerColumn>> stored = SqlServerColumn.ofTables(connection, changeTables);
    instances.values().forEach(all -> all.replaceAll(found -> found.withColumns(captured, stored)));
    return instances;
  }

  /** Both maps are by the change tables' object ids. */
  private SqlServerCaptureInstance withColumns(
      Map<Integer, List<CapturedColumnRow>> captured, Map<Integer, List<SqlServerColumn>> stored) {
    Map<String, CapturedColumnRow> byName = new HashMap<>();
    captured.getOrDefault(objectId, List.of()).forEach(row -> byName.put(row.name(), row));
    Map<Integer, Captured> bySourceId = new HashMap<>();
    for (SqlServerColumn column : stored.getOrDefault(objectId, List.of())) {
      CapturedColumnRow row = byName.get(column.name());
      if (row != null) {
        bySourceId.put(row.sourceId(), new Captured(column, row.ordinal()));
      }
    }
    return new SqlServerCaptureInstance(
        objectId, name, created, modified, low, allowsSwitch, bySourceId);
  }

  TableId changeTable() {
    return new TableId("cdc", name + "_CT");
  }

  /** Stands for it in a fingerprint. One that is made again under its name gets another. */
  String tag() {
    return Digest.base64(6, objectId, created);
  }

  boolean has(SqlServerColumn column) {
    Captured stored = columns.get(column.id());
    return stored != null
        && stored.column().name().equals(column.name())
        && stored.column().type().eventType().isPresent();
  }

  /** A change table can hold any identity as an int or a bigint, and events must not. */
  Captured of(SqlServerColumn source) {
    Captured stored = Objects.requireNonNull(columns.get(source.id()));
    return source.identity() ? new Captured(source, stored.ordinal()) : stored;
  }

  /** Until its low end is established, it has no change, and nobody knows where it will begin. */
  boolean hasBegun() {
    return low.isAfter(SqlServerLsn.ZERO);
  }

  /** Its low end as it is now; nothing if it has been dropped. */
  Optional<SqlServerLsn> lowNow(Connection connection) throws SQLException {
    return Sql.first(connection, LOW, row -> SqlServerLsn.of(row.getBytes(1)), objectId);
  }
}
