package io.rowtide.source.method.query;

import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.read.ReadableTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something that can be polled, with the user's filter applied.
 *
 * @param indexes null for a view or a query, of whose indexes and NULLs the catalog says nothing
 * @param versions the columns that the database itself numbers at each write, by name
 */
public record QueryTable(
    ReadableTable rows,
    TableColumns allColumns,
    @Nullable Indexes indexes,
    Map<String, Versions> versions) {
  public QueryTable(ReadableTable rows, TableColumns allColumns, @Nullable Indexes indexes) {
    this(rows, allColumns, indexes, Map.of());
  }

  /** The counter behind a column of versions, whose cells are eight bytes, big-endian. */
  public interface Versions {
    /** Every version below this has been committed or rolled back. */
    long oldestOpen() throws SQLException;
  }

  /** A table's indexes. */
  public interface Indexes {
    boolean beginWith(String column);

    /** Whether the table is too large to be sorted for each page. */
    boolean areNeeded() throws SQLException;

    /** The SQL for one in this order. */
    String create(List<String> columns);
  }
}
