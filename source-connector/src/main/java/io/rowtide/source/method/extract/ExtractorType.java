package io.rowtide.source.method.extract;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.method.query.QuerySettings;
import java.util.List;

/** A kind of source that has no SQL: its settings, and how it is read. */
public interface ExtractorType {
  /** Its name in events, such as {@code file}. */
  String engine();

  /**
   * Its settings, besides those of {@link ExtractSettings}. {@code connection.url} must be one. One
   * with the key of a shared setting takes its place, with a default and a description of its own.
   */
  List<Setting<?>> settings();

  /** Reports what is wrong with a table's settings, each of which is valid. It reads nothing. */
  void check(Settings settings, TableId table, Problems problems);

  /** Must not connect yet. */
  Extractor open(Settings settings);

  /** Whether incremental mode sees every change but a delete, and so never compares or deletes. */
  boolean keepsLoadedRows();

  /** Whether a record replaces an earlier one with its key. If not, the two hold their table. */
  boolean lastRecordWins(QuerySettings.Mode mode);
}
