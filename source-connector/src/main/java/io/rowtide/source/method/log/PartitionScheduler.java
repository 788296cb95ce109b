package io.rowtide.source.method.log;

import io.rowtide.core.chain.PartitionSnapshot;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.capture.table.PartitionState;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.partition.PartitionChanges;
import io.rowtide.source.partition.PartitionColumn;
import io.rowtide.source.partition.PartitionDdl;
import io.rowtide.source.partition.PartitionLayout;
import io.rowtide.source.partition.PartitionMap;
import io.rowtide.source.partition.TickRanges;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps the tables' maps of partitions, and starts the readings that their changes call for. It
 * never cuts a snapshot short: what is owed meanwhile is gathered, and follows that.
 */
final class PartitionScheduler {
  /** A segment takes about 15 bytes of the offset. The partitioned tables share so many. */
  private static final int ALL_SEGMENTS = 8192;

  private static final int MOST_SEGMENTS = 512;
  private static final int FEWEST_SEGMENTS = 4;

  private final Settings settings;
  private final LogSource source;
  private final LogScans scans;
  private final UnchangedColumns unchanged;

  /** The tables that may owe a reading, or expect a map. */
  private final Set<CapturedTable> watched = new LinkedHashSet<>();

  /** Those whose last range is out, but has yet to reach Kafka, or is still being read. */
  private final Set<CapturedTable> reading = new LinkedHashSet<>();

  PartitionScheduler(Settings settings, LogSource source, LogScans scans) {
    this.settings = settings;
    this.source = source;
    this.scans = scans;
    unchanged = new UnchangedColumns(settings);
  }

  /** Takes each check of the catalog, once that has been compared with the stored maps. */
  void follow(Map<CapturedTable, SourceTable> present) throws SQLException {
    reading.retainAll(present.keySet());
    Map<CapturedTable, PartitionLayout> layouts = new LinkedHashMap<>();
    for (var each : present.entrySet()) {
      CapturedTable table = each.getKey();
      Optional<PartitionLayout> layout = usableLayout(table, each.getValue());
      layout.ifPresentOrElse(found -> layouts.put(table, found), table.partitions()::forgetMap);
    }
    int share = ALL_SEGMENTS / Math.max(1, layouts.size());
    int segments = Math.max(FEWEST_SEGMENTS, Math.min(MOST_SEGMENTS, share));
    for (var each : layouts.entrySet()) {
      follow(each.getKey().partitions(), PartitionMap.of(each.getValue(), segments));
    }
    watched.clear();
    watched.addAll(present.keySet());
  }

  private void follow(PartitionState state, PartitionMap latest) throws SQLException {
    state.requireColumn(latest.column());
    if (!source.logsPartitionDdl()) {
      state.setMap(latest);
    } else if (!state.expectsMap() && !state.map().equals(Optional.of(latest))) {
      state.expectMap(latest, source.now());
    }
  }

  /**
   * A sweep needs a chain, and would leave an index behind. Bounds are values, so those of a column
   * that a transform hides reach neither the offset nor an event.
   */
  private Optional<PartitionLayout> usableLayout(CapturedTable table, SourceTable found)
      throws SQLException {
    return source
        .partitionsOf(found)
        .filter(
            layout ->
                settings.get(PartitionSnapshot.SETTING, table.id()) == PartitionSnapshot.RANGE
                    && SourceSettings.isSinglePartition(settings, table.id())
                    && !found.needsIndex()
                    && unchanged.include(table.id(), layout.column().name()));
  }

  void follow(CapturedTable table, PartitionDdl ddl) {
    table.partitions().follow(ddl);
    watched.add(table);
  }

  /** One that came and went between two checks of the catalog could have held any rows. */
  void lost(CapturedTable table, long partition) {
    if (!table.partitions().unread().departed().contains(partition)) {
      oweWhole(table);
    }
  }

  /**
   * Takes each logged batch. An update that leaves a large value out needs a row that the mirror
   * may lack until its range is read. The sink takes that for a gap, which only a snapshot closes.
   */
  void observe(CapturedTable table, TableBatch batch) {
    PartitionState state = table.partitions();
    if (!state.owesAny() || (table.snapshot().isPending() && scans.isScanning(table))) {
      return;
    }
    TickRanges unread = state.unread().values();
    PartitionColumn column = state.map().map(PartitionMap::column).orElse(null);
    for (Change change : batch.changes()) {
      if (column != null
          && change.op() == Op.UPDATE
          && change.row().isPartial()
          && column.mayBeAmong(unread, batch.shape(), change.row())) {
        oweWhole(table);
        return;
      }
    }
  }

  private void oweWhole(CapturedTable table) {
    table.partitions().owe(PartitionChanges.WHOLE);
    watched.add(table);
  }

  /** Runs between reads of the log. Returns whether a table has just ceased to owe anything. */
  boolean start(StoredOffsets stored) throws SQLException {
    boolean settled = false;
    for (CapturedTable table : watched) {
      PartitionState state = table.partitions();
      state.advance(source);
      if (state.owesAny() && isSettled(table, stored)) {
        state.settle();
        settled = true;
      }
      if (state.owesAny() && scans.noteKeylessWrite(table)) {
        state.snapshotBegins();
      } else if (table.snapshot().isPending()) {
        reading.remove(table);
      } else if (state.awaitsSnapshot()) {
        scans.snapshotForPartitions(table);
      } else if (!scans.isScanning(table) && !reading.contains(table)) {
        state.nextSpan().ifPresent(span -> read(table, span));
      }
    }
    watched.removeIf(table -> !table.partitions().owesAny() && !table.partitions().expectsMap());
    return settled;
  }

  private boolean isSettled(CapturedTable table, StoredOffsets stored) throws SQLException {
    return stored.latest().stream()
            .flatMap(checkpoint -> checkpoint.tables().stream())
            .anyMatch(
                state ->
                    state.table().equals(table.id())
                        && table.partitions().isSettledBy(state.last()))
        && source.ownsStream();
  }

  private void read(CapturedTable table, TickRanges.Span span) {
    PartitionState state = table.partitions();
    if (span.equals(TickRanges.ALL.spans().get(0))) {
      state.owe(PartitionChanges.WHOLE);
      return;
    }
    PartitionColumn column = state.map().orElseThrow().column();
    reading.add(table);
    scans.sweep(
        table,
        column,
        span,
        () -> {
          reading.remove(table);
          state.spanDelivered(span, table.chain().last());
        });
  }
}
