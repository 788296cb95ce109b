package io.rowtide.source.engine.mysql;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.type.SourceType;
import io.rowtide.source.catalog.CatalogColumn;
import io.rowtide.source.engine.CatalogRows;
import io.rowtide.source.engine.mysql.types.MySqlDeclaredType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A row of {@code information_schema.COLUMNS}.
 *
 * @param definition its whole type, with an enum's labels
 * @param startsAsNull whether rows from before it was added have NULL in it, as far as this row
 *     shows
 */
record MySqlColumn(
    String name,
    MySqlDeclaredType type,
    String definition,
    String charset,
    boolean nullable,
    boolean startsAsNull,
    boolean readable)
    implements CatalogColumn {

  private static final String COLUMNS =
      """
      SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, DATA_TYPE, COLUMN_TYPE,
             COALESCE(DATETIME_PRECISION, NUMERIC_PRECISION, LEAST(CHARACTER_MAXIMUM_LENGTH, 65535), 0), NUMERIC_SCALE,
             COALESCE(CHARACTER_SET_NAME, ''), IS_NULLABLE = 'YES',
             COALESCE(COLUMN_DEFAULT, 'NULL') = 'NULL' AND EXTRA NOT LIKE '%%GENERATED%%', PRIVILEGES LIKE '%%select%%'
      FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ?%s ORDER BY ORDINAL_POSITION""";
  private static final Set<String> LABELLED = Set.of("enum", "set");
  private static final Pattern GEOMETRY =
      Pattern.compile("(multi)?(point|linestring|polygon)|geom.*");
  private static final Pattern VECTOR = Pattern.compile("vector\\((\\d+)\\).*");

  static Map<TableId, List<MySqlColumn>> inSchema(Connection connection, String schema)
      throws SQLException {
    return byTable(connection, COLUMNS.formatted(""), schema);
  }

  static List<MySqlColumn> inTable(Connection connection, TableId table) throws SQLException {
    return byTable(
            connection, COLUMNS.formatted(" AND TABLE_NAME = ?"), table.schema(), table.name())
        .getOrDefault(table, List.of());
  }

  private static Map<TableId, List<MySqlColumn>> byTable(
      Connection connection, String sql, Object... values) throws SQLException {
    return Sql.grouped(connection, sql, CatalogRows.as(TableId.class), MySqlColumn::read, values);
  }

  private static MySqlColumn read(ResultSet row) throws SQLException {
    String definition = row.getString(5);
    String name = GEOMETRY.matcher(row.getString(4)).replaceFirst("geometry");
    Matcher vector = VECTOR.matcher(definition);
    int size = vector.matches() ? Integer.parseInt(vector.group(1)) : row.getInt(6);
    size = definition.startsWith(SourceType.TINYINT_1) ? 1 : size;
    boolean nullable = row.getBoolean(9);
    return new MySqlColumn(
        row.getString(3),
        new MySqlDeclaredType(
            name,
            size,
            row.getInt(7),
            !LABELLED.contains(name) && definition.contains(" unsigned")),
        definition,
        row.getString(8),
        nullable,
        nullable && row.getBoolean(10),
        row.getBoolean(11));
  }

  @Override
  public String setNotNull(String quotedName) {
    return "MODIFY %s %s NOT NULL".formatted(quotedName, definition);
  }

  Column inEvents(String engine) {
    return new Column(name, type.eventType(engine, charset).orElseThrow());
  }

  public boolean hasLabels() {
    return LABELLED.contains(type.name());
  }
}
