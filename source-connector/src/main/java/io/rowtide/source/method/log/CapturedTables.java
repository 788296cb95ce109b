package io.rowtide.source.method.log;

import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.CapturedTable;
import io.rowtide.source.capture.emit.Emitter;
import io.rowtide.source.capture.metrics.SourceMeter;
import io.rowtide.source.capture.offset.RuleState;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.capture.snapshot.Snapshots;
import io.rowtide.source.capture.transform.HiddenColumnGuard;
import io.rowtide.source.catalog.CapturableTables;
import io.rowtide.source.catalog.Cascades;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.settings.SourceSettings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the set of captured tables in step with the catalog, and asks for their snapshots. */
final class CapturedTables {
  private static final Logger log = LoggerFactory.getLogger(CapturedTables.class);

  private final Settings settings;
  private final Snapshots snapshots;
  private final Comparisons comparisons;
  private final Emitter emitter;
  private final SourceMeter meter;
  private final HiddenColumnGuard guard;
  private final Cascades cascades = new Cascades();
  private final Map<TableId, CapturedTable> tables = new LinkedHashMap<>();

  /** The last logged shape of each table that the guard has allowed. */
  private final Map<CapturedTable, Shape> allowed = new HashMap<>();

  CapturedTables(
      Settings settings,
      Snapshots snapshots,
      Comparisons comparisons,
      Emitter emitter,
      SourceMeter meter) {
    this.meter = meter;
    this.settings = settings;
    this.snapshots = snapshots;
    this.comparisons = comparisons;
    this.emitter = emitter;
    guard = new HiddenColumnGuard(settings, emitter.checkpoint());
    for (TableState state : emitter.checkpoint().tables()) {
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

  RuleState rules() {
    return guard.state();
  }

  /** Whether a logged change may be sent. If not, a snapshot takes its place. */
  @SuppressWarnings("ReferenceEquality") // Spares each change a deep comparison.
  boolean admits(CapturedTable table, Shape logged) {
    if (allowed.get(table) == logged) {
      return true;
    } else if (guard.allows(logged)) {
      allowed.put(table, logged);
      return true;
    }
    snapshot(table, "the log has its rows with columns that may be hidden ones under other names");
    return false;
  }

  void follow(CapturableTables catalog, long nowMicros) {
    boolean partial = !catalog.problems().isEmpty();
    guard.check(catalog.tables().stream().map(SourceTable::allColumns).toList(), partial);
    allowed.clear();
    Map<CapturedTable, SourceTable> present = new LinkedHashMap<>();
    cascades.follow(catalog.tables());
    catalog.tables().forEach(found -> present.put(follow(found), found));
    for (CapturedTable table : List.copyOf(tables.values())) {
      if (!present.containsKey(table)) {
        lose(table, partial);
      }
    }
    comparisons.follow(present, nowMicros);
    for (CapturedTable table : present.keySet()) {
      if (!table.hasShownColumns() && !snapshots.isDue(table)) {
        snapshots.sample(table);
      }
    }
  }

  private CapturedTable follow(SourceTable found) {
    TableId id = found.shape().table();
    String version = settings.get(SourceSettings.SNAPSHOT_VERSION, id);
    CapturedTable table =
        tables.computeIfAbsent(id, unused -> CapturedTable.joining(id, settings, meter));
    TableState was = table.state();
    Optional<String> carried = Optional.empty();
    String reason;
    if (was.fingerprint().isEmpty()) {
      reason = "it is new to this connector, or is back";
    } else if (!was.version().equals(version)) {
      reason = "snapshot.version changed";
    } else if (guard.transformsChanged(was)) {
      reason = "the transforms now make something else of its rows";
    } else {
      carried = found.carryForward(was.fingerprint());
      reason = "its definition changed in a way that can change rows unlogged";
    }
    // While a parent's own changes may have been missed, so may what they set off.
    if (carried.isEmpty() && found.carryForward(was.fingerprint()).isEmpty()) {
      cascades.from(id).keySet().stream()
          .map(tables::get)
          .filter(Objects::nonNull)
          .forEach(comparisons::request);
    }
    // An offset of format 1 does not say whether a parent has changed since the table was read.
    if (was.digests().columns().isEmpty() && !found.cascades().isEmpty()) {
      table.freshness().doubt();
    }
    table.describe(version, carried.orElseGet(found::fingerprint), guard.transformsOf(id));
    table.follow(found.shape());
    if (carried.isEmpty()) {
      snapshot(table, reason);
    }
    return table;
  }

  /**
   * One that may only be refused for the moment keeps its chain, and is read again if it comes
   * back.
   */
  private void lose(CapturedTable table, boolean mayReturn) {
    snapshots.cancel(table);
    if (mayReturn) {
      table.describe("", "", "");
      table.resumeAt(List.of());
    } else {
      tables.remove(table.id());
      emitter.leave(table);
    }
  }

  /**
   * For a stream that has passed over changes. To link across them would hide any that Kafka has
   * lost.
   */
  void startAnew(String reason) {
    for (CapturedTable table : tables.values()) {
      table.chain().startAnew();
      snapshot(table, reason);
    }
  }

  void snapshot(CapturedTable table, String reason) {
    if (!snapshots.isAhead(table)) {
      log.info("Snapshot of {} is due: {}.", table.id(), reason);
    }
    snapshots.restart(table);
  }
}
