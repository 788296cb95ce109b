package io.rowtide.source.method.extract;

import io.rowtide.core.change.TableId;
import io.rowtide.source.method.extract.spool.ExtractException;
import io.rowtide.source.method.extract.spool.RecordCollector;
import java.util.Map;
import java.util.Optional;

/** Reads the records of a source's tables. Several threads call it, each for another table. */
public interface Extractor extends AutoCloseable {
  /**
   * The key of the one bookmark that the offset stores too, so that it outlasts the index. It must
   * be short. A re-snapshot drops it, and so does a change to how records are read.
   */
  String DURABLE = "";

  /** Which of a table's records are wanted. */
  enum Extent {
    /** A few, to learn its columns, with no wait and no retry. */
    SAMPLE,
    ALL,
    /** Those that are new or changed since the bookmarks; with none, all. */
    CHANGES
  }

  /**
   * Gives the collector a table's records. It stops once the collector is full, which only a
   * sample's can be. To return is to say that no record is missing.
   *
   * @param bookmarks what it returned for the last extraction that was sent; only the durable one
   *     if the index is lost
   * @return the next bookmarks; empty if these show that nothing has changed
   */
  Optional<Map<String, String>> extract(
      TableId table, Extent extent, Map<String, String> bookmarks, RecordCollector collector)
      throws ExtractException, InterruptedException;

  /** Any thread may call it, and more than once. */
  @Override
  void close();
}
