package io.rowtide.source.engine;

import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.CatalogColumn;
import io.rowtide.source.catalog.CatalogTable;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.method.query.QueryTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Describes an engine for query capture, which {@link JdbcQuerySource} carries out.
 *
 * @param <C> the engine's description of a column
 */
public interface QueryDialect<C extends CatalogColumn> {
  /**
   * A table, view or query that can be polled.
   *
   * @param entry null for a query
   * @param versions the columns that the database itself numbers at each write, by name
   */
  record Table(
      TableSql sql,
      TableColumns allColumns,
      @Nullable CatalogTable entry,
      Map<String, QueryTable.Versions> versions) {}

  /** The chosen tables and views. When validating, names that match nothing are problems too. */
  List<Table> tables(Problems problems, boolean validating) throws SQLException;

  /** The columns of a user's query. A transaction that this begins is rolled back afterwards. */
  List<C> columns(CustomQuery query) throws SQLException;

  /** Empty, and the problems say why, if a column that is not excluded cannot be read. */
  Optional<Table> describe(
      CustomQuery query, List<C> columns, ColumnChoice choice, Problems problems)
      throws SQLException;

  /** A query that names each open transaction that may yet write. */
  String openTransactionsQuery();

  /**
   * If that query failed for want of a privilege, the remedy. It completes "To have it sooner,".
   */
  default Optional<String> remedyIfDenied(SQLException failure) throws SQLException {
    return Optional.empty();
  }
}
