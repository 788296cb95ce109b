package io.rowtide.source.engine.generic;

import io.rowtide.source.catalog.CatalogColumn;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;

/**
 * A column as a driver describes it.
 *
 * @param typeName the database's own, in capitals
 * @param jdbcType one of {@link java.sql.Types}
 */
record GenericColumn(
    String name,
    String typeName,
    int jdbcType,
    int precision,
    int scale,
    boolean signed,
    boolean notNull)
    implements CatalogColumn {
  static GenericColumn of(ResultSetMetaData about, int column) throws SQLException {
    return new GenericColumn(
        about.getColumnLabel(column),
        Objects.requireNonNullElse(about.getColumnTypeName(column), "").toUpperCase(Locale.ROOT),
        about.getColumnType(column),
        about.getPrecision(column),
        about.getScale(column),
        about.isSigned(column),
        about.isNullable(column) == ResultSetMetaData.columnNoNulls);
  }

  /** Any column may be named as a key, since each read checks that no row lacks it. */
  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public String setNotNull(String quotedName) {
    return "ALTER COLUMN %s SET NOT NULL".formatted(quotedName);
  }
}
