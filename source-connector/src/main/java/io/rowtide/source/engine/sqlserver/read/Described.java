package io.rowtide.source.engine.sqlserver.read;

import io.rowtide.core.change.Shape;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.source.engine.sqlserver.catalog.SqlServerCatalogReader;
import io.rowtide.source.engine.sqlserver.catalog.SqlServerCatalogTable;
import io.rowtide.source.engine.sqlserver.catalog.SqlServerColumn;
import io.rowtide.source.engine.sqlserver.catalog.SqlServerTable;
import io.rowtide.source.engine.sqlserver.types.SqlServerDeclaredType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * A table, view or query, as it was last described.
 *
 * @param columns those of its shape
 * @param descending the key's columns that pages read downwards, as their index has them
 * @param from what follows FROM, but for the alias
 */
public record Described(
    Shape shape,
    List<SqlServerColumn> columns,
    List<String> descending,
    String from,
    Filter filter,
    Check check) {

  /** A condition, or none, and the values of its parameters. */
  public record Filter(String sql, List<Object> values) {}

  /** Tells whether the description still holds. */
  public interface Check {
    boolean isStillSo() throws SQLException;
  }

  public static Described of(
      SqlServerDatabase database, Connection control, SqlServerTable table, String filter) {
    SqlServerCatalogTable.Listed listed = table.entry().listed();
    String name = database.quote(listed.id());
    return new Described(
        table.shape(),
        table.columns(),
        table.descending(),
        name,
        new Filter(filter, List.of()),
        listed.isView()
            ? hasColumns(control, name, table.entry().columns())
            : () ->
                SqlServerCatalogReader.isUnaltered(control, listed.objectId(), listed.modified()));
  }

  /** For what is derived from tables, and so changes with them. */
  public static Check hasColumns(Connection control, String from, List<SqlServerColumn> all) {
    return () -> SqlServerColumn.ofQuery(control, "SELECT * FROM " + from + " t").equals(all);
  }

  SqlServerDeclaredType type(int column) {
    return columns.get(column).type();
  }
}
