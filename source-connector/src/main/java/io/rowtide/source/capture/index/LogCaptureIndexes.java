package io.rowtide.source.capture.index;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The indexes of a log or trigger task. Only tables whose changes the stream can miss have one, and
 * with none there is no file. They outlast the task's connections.
 */
public final class LogCaptureIndexes {
  private final Settings settings;
  private final String storedId;
  private final Map<TableId, TableIndex> indexes = new HashMap<>();

  private final Map<TableId, Position> start = new HashMap<>();
  private @Nullable IndexFile file;
  private boolean claimed;

  public LogCaptureIndexes(Settings settings, Checkpoint from) {
    this.settings = settings;
    storedId = from.index();
    from.tables().forEach(table -> start.put(table.table(), table.last()));
  }

  public static void validate(
      Settings settings, List<? extends SourceTable> tables, Problems problems) {
    if (tables.stream().anyMatch(SourceTable::needsIndex)) {
      IndexFile.checkFolder(settings, problems);
    }
  }

  /** Keeps an index for just these tables. */
  public void keep(Set<TableId> tables) {
    for (TableId table : List.copyOf(indexes.keySet())) {
      if (!tables.contains(table)) {
        Objects.requireNonNull(indexes.remove(table)).clear();
      }
    }
    for (TableId table : tables) {
      if (!indexes.containsKey(table)) {
        file = file == null ? new IndexFile(settings, storedId) : file;
        indexes.put(table, file.table(table, start.getOrDefault(table, Position.START)));
      }
    }
    // One that gains an index later has had events in between.
    start.clear();
  }

  public @Nullable TableIndex of(TableId table) {
    return indexes.get(table);
  }

  public String id() {
    return file == null ? "" : file.id();
  }

  /**
   * Whether a comparison may send anything yet. Another worker may hold the file that the offset
   * names, and would trust it if this task died before an offset was stored.
   */
  public boolean isClaimed(StoredOffsets stored) {
    claimed =
        claimed
            || storedId.isEmpty()
            || storedId.equals(id())
            || SourceSettings.isFenced(settings)
            || stored.latest().filter(checkpoint -> checkpoint.index().equals(id())).isPresent();
    return claimed;
  }

  /** Closes the file so that a later task can trust it, given the last checkpoint that was sent. */
  public void close(Checkpoint sent) {
    if (file != null) {
      List<IndexFile.Reached> reached = new ArrayList<>();
      for (TableState table : sent.tables()) {
        TableIndex index = indexes.get(table.table());
        if (index != null) {
          reached.add(new IndexFile.Reached(table.table(), table.last(), index));
        }
      }
      file.close(reached);
    }
  }

  public void abandon() {
    if (file != null) {
      file.abandon();
    }
  }
}
