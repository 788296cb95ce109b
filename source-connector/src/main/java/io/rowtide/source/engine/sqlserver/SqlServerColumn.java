package io.rowtide.source.engine.sqlserver;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.source.catalog.CatalogColumn;
import io.rowtide.source.engine.sqlserver.types.SqlServerDeclaredType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A column of a table, view or query.
 *
 * @param id a column that is dropped and added again gets another
 * @param computed also true of a set of sparse columns
 * @param foreignCodePage whether its code page differs from the database's
 */
public record SqlServerColumn(
    int id,
    String name,
    SqlServerDeclaredType type,
    boolean nullable,
    boolean computed,
    boolean masked,
    boolean encrypted,
    boolean foreignCodePage,
    boolean identity)
    implements CatalogColumn {

  /** Ids up to 255 are the server's own types. The others are aliases, or types of an assembly. */
  private static final String OF_TABLES =
      """
      SELECT c.object_id, c.column_id, c.name,
        TYPE_NAME(CASE WHEN c.user_type_id <= 255 THEN c.user_type_id ELSE c.system_type_id END),
        c.max_length, c.precision, c.scale, c.collation_name, c.is_nullable,
        CASE WHEN c.is_computed = 1 OR c.is_column_set = 1 THEN 1 ELSE 0 END,
        c.is_masked, CASE WHEN c.encryption_type IS NULL THEN 0 ELSE 1 END,
        CASE WHEN CAST(COLLATIONPROPERTY(c.collation_name, 'CodePage') AS int)
          <> CAST(COLLATIONPROPERTY(CAST(DATABASEPROPERTYEX(DB_NAME(), 'Collation') AS nvarchar(128)), 'CodePage') AS int)
          THEN 1 ELSE 0 END, c.is_identity
      FROM sys.columns c WHERE c.object_id IN (%s) ORDER BY c.object_id, c.column_id""";

  private static final String OF_QUERY =
      """
      SELECT c.error_number, c.column_ordinal, c.name,
        TYPE_NAME(CASE WHEN c.user_type_id <= 255 THEN c.user_type_id ELSE c.system_type_id END),
        c.max_length, c.precision, c.scale, c.collation_name
      FROM sys.dm_exec_describe_first_result_set(?, NULL, 0) c ORDER BY c.column_ordinal""";

  /** By their tables' object ids. */
  public static Map<Integer, List<SqlServerColumn>> ofTables(
      Connection connection, Collection<Integer> tables) throws SQLException {
    return SqlServerCatalogReader.byObject(
        connection,
        OF_TABLES,
        tables,
        row ->
            new SqlServerColumn(
                row.getInt(2),
                row.getString(3),
                type(row),
                row.getBoolean(9),
                row.getBoolean(10),
                row.getBoolean(11),
                row.getBoolean(12),
                row.getBoolean(13),
                row.getBoolean(14)));
  }

  /** The columns of a SELECT, which is compiled and not run. None if it does not compile. */
  static List<SqlServerColumn> ofQuery(Connection connection, String select) throws SQLException {
    return Sql.list(connection, OF_QUERY, SqlServerColumn::described, select).stream()
        .flatMap(Optional::stream)
        .toList();
  }

  /**
   * Errors come as rows. A lock that kept the query from compiling says nothing about the query.
   */
  private static Optional<SqlServerColumn> described(ResultSet row) throws SQLException {
    int error = row.getInt(1);
    if (error == 0) {
      return Optional.of(
          new SqlServerColumn(
              row.getInt(2), row.getString(3), type(row), true, false, false, false, false, false));
    }
    if (SqlServerDatabase.LOCK_ERRORS.contains(error)) {
      throw new SQLException("a view or query has a table that is locked", null, error);
    }
    return Optional.empty();
  }

  /** A collation's name cannot be quoted, and every one that the server has is a plain word. */
  private static SqlServerDeclaredType type(ResultSet row) throws SQLException {
    String collation = Objects.requireNonNullElse(row.getString(8), "");
    if (!collation.matches("\\w*")) {
      throw new SQLException("the server names a collation that is not a plain word");
    }
    return new SqlServerDeclaredType(
        Objects.requireNonNullElse(row.getString(4), "of an assembly"),
        row.getInt(5),
        row.getInt(6),
        row.getInt(7),
        collation);
  }

  @Override
  public String setNotNull(String quotedName) {
    String collation = type.collation().isEmpty() ? "" : " COLLATE " + type.collation();
    return "ALTER COLUMN %s %s%s NOT NULL".formatted(quotedName, type, collation);
  }

  public static Shape shape(TableId table, List<SqlServerColumn> columns, List<String> key) {
    return Shape.keyedBy(
        table,
        columns.stream()
            .map(column -> new Column(column.name(), column.type().eventType().orElseThrow()))
            .toList(),
        key);
  }
}
