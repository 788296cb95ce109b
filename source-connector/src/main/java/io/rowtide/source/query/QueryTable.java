package io.rowtide.source.query;

import io.rowtide.source.read.Rowset;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that can be polled, with the user's filter applied.
 *
 * @param indexes null for a view or a query, of whose indexes and NULLs the catalog says nothing
 */
public record QueryTable(Rowset rows, @Nullable Indexes indexes) {
  /** A table's indexes. */
  public interface Indexes {
    boolean beginWith(String column);

    /** Whether the table is too large to be sorted for each page. */
    boolean areNeeded() throws SQLException;

    /** The SQL for one in this order. */
    String create(List<String> columns);
  }
}
