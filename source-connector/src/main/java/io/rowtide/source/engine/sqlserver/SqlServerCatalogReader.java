package io.rowtide.source.engine.sqlserver;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.CaptureEligibility;
import io.rowtide.source.catalog.CatalogIndexes;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.CatalogRows;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.sqlserver.SqlServerCatalogTable.Listed;
import io.rowtide.source.engine.sqlserver.SqlServerCatalogTable.Partition;
import io.rowtide.source.engine.sqlserver.SqlServerCatalogTable.Rights;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the tables to capture, and checks them. The catalog shows a user only what it may use. */
public final class SqlServerCatalogReader {
  private static final String OBJECTS =
      """
      SELECT o.object_id, s.name, o.name, o.type, CONVERT(varchar(50), o.modify_date, 126)
      FROM sys.objects o JOIN sys.schemas s ON s.schema_id = o.schema_id
      WHERE o.type IN ('U', 'V') AND o.is_ms_shipped = 0 ORDER BY s.name, o.name""";
  private static final String MODIFIED =
      "SELECT CONVERT(varchar(50), o.modify_date, 126) FROM sys.objects o WHERE o.object_id = ?";
  private static final String INDEXES =
      """
      SELECT i.object_id, i.index_id, i.is_unique, c.name, k.is_descending_key
      FROM sys.indexes i
      JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
      JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
      WHERE i.object_id IN (%s) AND i.type IN (1, 2) AND k.key_ordinal > 0
        AND i.is_disabled = 0 AND i.is_hypothetical = 0 AND i.has_filter = 0
      ORDER BY i.object_id, i.is_primary_key DESC, i.index_id, k.key_ordinal""";
  private static final String PARTITIONS =
      """
      SELECT p.object_id, p.hobt_id, p.rows FROM sys.partitions p
      WHERE p.object_id IN (%s) AND p.index_id IN (0, 1) ORDER BY p.object_id, p.partition_number""";

  /** Before SQL Server 2022 no object has UNMASK, and asking gives NULL. */
  private static final String RIGHTS =
      """
      SELECT o.object_id, HAS_PERMS_BY_NAME(o.quoted, 'OBJECT', 'SELECT'), HAS_PERMS_BY_NAME(o.quoted, 'OBJECT', 'ALTER'),
        CASE WHEN HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'UNMASK') = 1
          OR HAS_PERMS_BY_NAME(o.quoted, 'OBJECT', 'UNMASK') = 1 THEN 1 ELSE 0 END,
        (SELECT COUNT(*) FROM sys.security_predicates f JOIN sys.security_policies p ON p.object_id = f.object_id
          WHERE f.target_object_id = o.object_id AND f.predicate_type = 0 AND p.is_enabled = 1)
      FROM (SELECT a.object_id, QUOTENAME(SCHEMA_NAME(a.schema_id)) + '.' + QUOTENAME(a.name) AS quoted
        FROM sys.objects a WHERE a.object_id IN (%s)) o""";

  /** The server may find no plan for a list of many thousands. */
  private static final int LIST_IDS = 1000;

  private final Database database;
  private final Connection connection;
  private final TableSelection selection;
  private final SqlServerTableRequirements requirements;

  public SqlServerCatalogReader(SourceSessions sessions, TableSelection selection)
      throws SQLException {
    this.selection = selection;
    database = sessions.database();
    connection = sessions.connection();
    requirements =
        new SqlServerTableRequirements(database, Sql.text(connection, "SELECT USER_NAME()"));
  }

  public SqlServerTableRequirements requirements() {
    return requirements;
  }

  /** Whether no ALTER has touched an object since the catalog gave this date for it. */
  public static boolean isUnaltered(Connection connection, int objectId, String modified)
      throws SQLException {
    return Sql.texts(connection, MODIFIED, objectId).equals(List.of(modified));
  }

  /**
   * The tables that can be captured. When validating, names that match nothing are problems too.
   */
  public List<SqlServerTable> check(Problems problems, boolean validating) throws SQLException {
    List<Listed> all = Sql.list(connection, OBJECTS, SqlServerCatalogReader::listed);
    all.removeIf(listed -> listed.isView() && !selection.takesView(listed.id()));
    List<TableId> existing = all.stream().map(Listed::id).toList();
    List<SqlServerCatalogTable> entries =
        describe(all.stream().filter(listed -> selection.chooses(listed.id())).toList());
    CaptureEligibility<SqlServerCatalogTable> rules =
        new CaptureEligibility<>(database, selection, requirements);
    Map<SqlServerCatalogTable, ColumnChoice> sound = rules.check(existing, entries, problems);
    if (validating) {
      rules.validate(existing, entries, sound, problems);
    }
    List<SqlServerTable> tables = new ArrayList<>();
    sound.forEach(
        (entry, choice) ->
            tables.add(SqlServerTable.of(entry, choice.keptOf(entry.columns()), choice.key())));
    return tables;
  }

  private static Listed listed(ResultSet row) throws SQLException {
    TableId id = new TableId(row.getString(2), row.getString(3));
    return new Listed(row.getInt(1), id, row.getString(4).startsWith("V"), row.getString(5));
  }

  private List<SqlServerCatalogTable> describe(List<Listed> chosen) throws SQLException {
    List<Integer> ids = chosen.stream().map(Listed::objectId).toList();
    Map<Integer, List<SqlServerColumn>> columns = SqlServerColumn.ofTables(connection, ids);
    Map<Integer, List<CatalogIndexes.Part>> parts =
        byObject(
            connection,
            INDEXES,
            ids,
            row ->
                new CatalogIndexes.Part(
                    row.getString(2),
                    row.getBoolean(3),
                    row.getString(4),
                    false,
                    row.getBoolean(5)));
    Map<Integer, List<Partition>> partitions =
        byObject(connection, PARTITIONS, ids, CatalogRows.afterKey(Partition.class));
    Map<Integer, List<Rights>> rights =
        byObject(connection, RIGHTS, ids, CatalogRows.afterKey(Rights.class));
    List<SqlServerCatalogTable> entries = new ArrayList<>();
    for (Listed listed : chosen) {
      List<SqlServerColumn> own = columns.get(listed.objectId());
      List<Rights> allowed = rights.get(listed.objectId());
      // One that lacks either was dropped between these queries.
      if (own != null && allowed != null) {
        entries.add(
            new SqlServerCatalogTable(
                listed,
                // The catalog keeps a view's columns as they were when it was made.
                listed.isView()
                    ? SqlServerColumn.ofQuery(
                        connection, "SELECT * FROM " + database.quote(listed.id()))
                    : own,
                CatalogIndexes.of(parts.getOrDefault(listed.objectId(), List.of())),
                partitions.getOrDefault(listed.objectId(), List.of()),
                allowed.get(0)));
      }
    }
    return entries;
  }

  /** Asks about many objects at once. The query has %s for their ids, and gives an id first. */
  static <T> Map<Integer, List<T>> byObject(
      Connection connection, String sql, Collection<Integer> ids, Sql.RowReader<T> reader)
      throws SQLException {
    List<String> all = ids.stream().sorted().map(String::valueOf).toList();
    Map<Integer, List<T>> found = new HashMap<>();
    for (int from = 0; from < all.size(); from += LIST_IDS) {
      String list = String.join(", ", all.subList(from, Math.min(all.size(), from + LIST_IDS)));
      found.putAll(Sql.grouped(connection, sql.formatted(list), row -> row.getInt(1), reader));
    }
    return found;
  }
}
