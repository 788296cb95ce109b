package io.rowtide.source.method.query;

import io.rowtide.source.catalog.CatalogTable;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.read.ReadableTable;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something that can be polled, with the user's filter applied.
 *
 * @param entry null for a view or a query, of whose indexes and NULLs the catalog says nothing
 * @param versions the columns that the database itself numbers at each write, by name
 * @param extraction what fetches its rows, if no query can
 */
public record QueryTable(
    ReadableTable rows,
    TableColumns allColumns,
    @Nullable CatalogTable entry,
    Map<String, Versions> versions,
    @Nullable Extraction extraction) {
  public QueryTable(
      ReadableTable rows,
      TableColumns allColumns,
      @Nullable CatalogTable entry,
      Map<String, Versions> versions) {
    this(rows, allColumns, entry, versions, null);
  }

  /** The counter behind a column of versions, whose cells are eight bytes, big-endian. */
  public interface Versions {
    VersionBounds bounds() throws SQLException;
  }

  /**
   * Where a counter of versions stands.
   *
   * @param oldestOpen every version below this has been committed or rolled back
   * @param latest the last version that was given out
   */
  public record VersionBounds(long oldestOpen, long latest) {}
}
