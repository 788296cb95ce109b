package io.rowtide.source.log;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.emit.CapturedTable;
import io.rowtide.source.metrics.SourceMeter;
import io.rowtide.source.offset.TableState;
import io.rowtide.source.settings.SourceSettings;
import io.rowtide.source.snapshot.Snapshots;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the set of captured tables in step with the catalog, and asks for their snapshots. */
final class CapturedTables {
  private static final Logger log = LoggerFactory.getLogger(CapturedTables.class);

  private final Settings settings;
  private final Snapshots snapshots;
  private final SourceMeter meter;
  private Map<TableId, CapturedTable> tables = new LinkedHashMap<>();

  CapturedTables(
      Settings settings, Snapshots snapshots, List<TableState> stored, SourceMeter meter) {
    this.meter = meter;
    this.settings = settings;
    this.snapshots = snapshots;
    for (TableState state : stored) {
      CapturedTable table = new CapturedTable(state, settings, meter);
      tables.put(table.id(), table);
      if (state.cursor() != null) {
        snapshots.resume(table, state.cursor());
      }
    }
  }

  CapturedTable get(TableId id) {
    return Objects.requireNonNull(tables.get(id), "an engine reported a table it did not list");
  }

  /** The states, given a time before which the stream has nothing more. */
  List<TableState> states(long asOf) {
    tables.values().forEach(table -> table.caughtUpTo(asOf));
    return tables.values().stream().map(CapturedTable::state).toList();
  }

  void follow(List<? extends SourceTable> catalog) {
    Map<TableId, CapturedTable> former = tables;
    tables = new LinkedHashMap<>();
    for (SourceTable found : catalog) {
      TableId id = found.shape().table();
      String version = settings.get(SourceSettings.SNAPSHOT_VERSION, id);
      CapturedTable known = former.remove(id);
      CapturedTable table = known != null ? known : CapturedTable.joining(id, settings, meter);
      tables.put(id, table);

      Optional<String> carried = Optional.empty();
      String reason = "it is new to this connector";
      if (known != null && !known.state().version().equals(version)) {
        reason = "snapshot.version changed";
      } else if (known != null) {
        carried = found.carryForward(known.state().fingerprint());
        reason = "its definition changed in a way that can change rows unlogged";
      }
      table.describe(version, carried.orElseGet(found::fingerprint));
      if (carried.isEmpty()) {
        snapshot(table, reason);
      }
    }
    for (CapturedTable gone : former.values()) {
      snapshots.cancel(gone);
      gone.leave();
    }
  }

  /** Asks for the snapshots of tables whose changes can be missed, as their turns come. */
  void reread(List<? extends SourceTable> catalog, long nowMicros) {
    List<CapturedTable> uncertain =
        catalog.stream()
            .filter(found -> found.missesChanges() || get(found.shape().table()).isSuspect())
            .map(found -> get(found.shape().table()))
            .toList();
    long scanMicros = uncertain.stream().mapToLong(CapturedTable::scanMicros).sum();
    tables.values().forEach(table -> table.trustFor(OptionalLong.empty()));
    for (CapturedTable table : uncertain) {
      long interval =
          SourceSettings.compareMicros(
              settings.get(SourceSettings.COMPARE_INTERVAL, table.id()), scanMicros);
      table.trustFor(OptionalLong.of(interval));
      // A generation is the clock at a snapshot's start, so the turn outlasts a restart.
      if (!snapshots.isDue(table) && nowMicros - table.state().generation() >= interval) {
        snapshot(table, "its changes can be missed, and compare.interval.ms has passed");
      }
    }
  }

  void snapshotAll(String reason) {
    tables.values().forEach(table -> snapshot(table, reason));
  }

  void snapshot(CapturedTable table, String reason) {
    if (!snapshots.isAhead(table)) {
      log.info("Snapshot of {} is due: {}.", table.id(), reason);
    }
    snapshots.restart(table);
  }
}
