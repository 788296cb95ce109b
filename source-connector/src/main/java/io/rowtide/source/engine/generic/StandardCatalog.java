package io.rowtide.source.engine.generic;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.source.catalog.CatalogColumn;
import io.rowtide.source.catalog.CatalogIndexes;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists tables and their keys from a driver's metadata. */
final class StandardCatalog {
  private static final Set<String> TABLES = Set.of("TABLE", "BASE TABLE");
  private static final Pattern NOT_DATA = Pattern.compile("SYSTEM|TEMP|INDEX|SEQUENCE|TYPE");

  private StandardCatalog() {}

  /** Those of the connection's own catalog, where the database has several. */
  static List<Relation> relations(Database database, Connection connection) throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    boolean byCatalog = hasCatalogsAlone(about);
    List<Relation> found = new ArrayList<>();
    try (ResultSet rows =
        about.getTables(byCatalog ? null : connection.getCatalog(), null, "%", null)) {
      while (rows.next()) {
        String schema = Objects.requireNonNullElse(rows.getString(byCatalog ? 1 : 2), "");
        TableId id = new TableId(schema.isEmpty() ? Relation.NO_SCHEMA : schema, rows.getString(3));
        String type = String.valueOf(rows.getString(4)).strip().toUpperCase(Locale.ROOT);
        if (!NOT_DATA.matcher(type).find() && !schema.equalsIgnoreCase("information_schema")) {
          found.add(
              new Relation(
                  id,
                  schema.isEmpty() ? database.quote(id.name()) : database.quote(id),
                  TABLES.contains(type) ? Relation.Origin.TABLE : Relation.Origin.VIEW));
        }
      }
    }
    return found;
  }

  private static boolean hasCatalogsAlone(DatabaseMetaData about) throws SQLException {
    return !about.supportsSchemasInDataManipulation() && about.supportsCatalogsInDataManipulation();
  }

  static RelationKeys keys(Connection connection, TableId table, List<GenericColumn> columns)
      throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    String catalog = hasCatalogsAlone(about) ? table.schema() : connection.getCatalog();
    String schema = about.supportsSchemasInDataManipulation() ? table.schema() : null;
    List<String> names = CatalogColumn.names(columns);
    Map<Integer, String> primary = new TreeMap<>();
    List<CatalogIndexes.Part> parts = new ArrayList<>();
    try {
      try (ResultSet rows = about.getPrimaryKeys(catalog, schema, table.name())) {
        while (rows.next()) {
          if (isOf(rows, schema, table)) {
            String column = rows.getString("COLUMN_NAME");
            primary.put(rows.getInt("KEY_SEQ"), column);
          }
        }
      }
      // Unless approximate figures will do, some drivers have the table analyzed.
      try (ResultSet rows = about.getIndexInfo(catalog, schema, table.name(), false, true)) {
        while (rows.next()) {
          if (isOf(rows, schema, table)) {
            part(rows, names).ifPresent(parts::add);
          }
        }
      }
    } catch (SQLFeatureNotSupportedException none) {
      parts.clear();
    }
    return RelationKeys.of(
        names.containsAll(primary.values()) ? List.copyOf(primary.values()) : List.of(),
        parts,
        columns);
  }

  /** Some drivers take the names for patterns. */
  private static boolean isOf(ResultSet row, @Nullable String schema, TableId table)
      throws SQLException {
    return (schema == null || schema.equals(row.getString("TABLE_SCHEM")))
        && table.name().equals(row.getString("TABLE_NAME"));
  }

  private static Optional<CatalogIndexes.Part> part(ResultSet row, List<String> names)
      throws SQLException {
    boolean unique = !row.getBoolean("NON_UNIQUE");
    String index = row.getString("INDEX_NAME");
    boolean hashed = row.getInt("TYPE") == DatabaseMetaData.tableIndexHashed;
    String column = Objects.requireNonNullElse(row.getString("COLUMN_NAME"), "");
    boolean descending = "D".equals(row.getString("ASC_OR_DESC"));
    boolean partial = !Objects.requireNonNullElse(row.getString("FILTER_CONDITION"), "").isEmpty();
    return index == null || partial
        ? Optional.empty()
        : Optional.of(
            new CatalogIndexes.Part(
                index,
                unique,
                names.contains(column) ? column : "",
                hashed || descending,
                descending));
  }
}
