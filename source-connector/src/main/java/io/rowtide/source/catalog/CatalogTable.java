package io.rowtide.source.catalog;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an engine's catalog holds on one table or view, before {@link CaptureEligibility} checks it.
 */
public interface CatalogTable {
  /** Past this size, sorting the whole table for every chunk is too slow. */
  int MOST_UNINDEXED_ROWS = 500_000;

  TableId id();

  boolean isView();

  List<? extends CatalogColumn> columns();

  /** The sets of columns in which no two rows have the same values, the primary key first. */
  Stream<List<String>> uniqueKeys();

  /** Whether an index gives rows in the order of these columns, or of the first of them. */
  boolean isIndexed(List<String> columns);

  /** Whether it has more than {@link #MOST_UNINDEXED_ROWS}. */
  boolean isLarge() throws SQLException;

  /** The SQL to suggest when a snapshot needs an index on the key. */
  default String createKeyIndex(Database database, List<String> key) {
    return "CREATE INDEX rowtide_key ON %s (%s)"
        .formatted(database.quote(id()), database.quoteAll(key));
  }

  /** The SQL to suggest when polling needs an index on the cursor and then the key. */
  default String createCursorIndex(Database database, List<String> columns) {
    return "CREATE INDEX rowtide_cursor ON %s (%s)"
        .formatted(database.quote(id()), database.quoteAll(columns));
  }
}
