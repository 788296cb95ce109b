package io.rowtide.source.method.query;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the rows of a table that no query can read, such as files or an API's listing. They are
 * copied to the worker in the background, so that a read which fails part-way sends nothing.
 */
public interface Extraction {
  /**
   * An extraction that has ended well. The table's latest plan gives its rows.
   *
   * @param changesOnly whether it has only what was new or changed since its bookmarks
   * @param bookmarks for the next extraction; null if nothing has changed, so that it has no rows
   */
  record Result(long beganMicros, boolean changesOnly, @Nullable Map<String, String> bookmarks) {}

  /** The bookmarks are those of the last result that was sent, or none to have every row. */
  void start(boolean changesOnly, Map<String, String> bookmarks);

  boolean isRunning();

  Optional<Result> result();

  /** Makes the result's columns the table's own, which later results can only widen. */
  void adoptColumns();

  /** Takes the bookmarks of a result whose rows Kafka has. */
  void noteSent(Map<String, String> bookmarks);

  /** Whether results leave out rows that were loaded once and for all, and so have only changes. */
  boolean remembersLoaded();

  /** Makes the next result have every row, even those that were loaded once and for all. */
  void forgetLoaded();

  /** What an offset stores: the adopted columns, and any bookmark that outlasts the index. */
  List<String> stored();

  /** Drops the result. */
  void release();

  /** Whether rows stay once they are loaded, so that there is never anything to compare. */
  boolean keepsLoadedRows();

  /** A digest of the settings that decide which rows it gives. */
  String options();
}
