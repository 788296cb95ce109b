package io.rowtide.source.capture.loop;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.Emitter;
import io.rowtide.source.capture.emit.RecordQueue;
import io.rowtide.source.capture.emit.Topics;
import io.rowtide.source.capture.hold.TableHolds;
import io.rowtide.source.capture.masking.HiddenColumnGuard;
import io.rowtide.source.capture.metrics.SourceMeter;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.PollingState;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableSelection;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tables of a checkpoint, kept in step with the catalog, and the guard of their columns. */
public final class CapturedTables {
  private static final Logger log = LoggerFactory.getLogger(CapturedTables.class);

  private final Settings settings;
  private final Emitter emitter;
  private final SourceMeter meter;
  private final HiddenColumnGuard guard;
  private final TableHolds holds;
  private final TableSelection selection;
  private final Map<TableId, CapturedTable> tables = new LinkedHashMap<>();

  public CapturedTables(
      Settings settings,
      SourceInfo origin,
      Checkpoint start,
      LongSupplier clockMicros,
      RecordQueue queue,
      TableHolds holds) {
    this.settings = settings;
    this.holds = holds;
    selection = new TableSelection(settings, CaptureKind.LOG);
    emitter = new Emitter(settings, origin, start, clockMicros, queue);
    meter = queue.meter();
    guard = new HiddenColumnGuard(settings, start);
    start.tables().forEach(this::add);
  }

  public CapturedTable get(TableId id) {
    return Objects.requireNonNull(tables.get(id), "an engine reported a table it did not list");
  }

  public Optional<PollingState> pollingOf(TableId id) {
    return Optional.ofNullable(tables.get(id)).map(table -> table.state().polling());
  }

  public Collection<CapturedTable> all() {
    return tables.values();
  }

  public HiddenColumnGuard guard() {
    return guard;
  }

  public TableHolds holds() {
    return holds;
  }

  public Emitter emitter() {
    return emitter;
  }

  /** The tables as they stand, with a method's own parts of the checkpoint. */
  public Checkpoint checkpoint(LogOffset offset, String snapshotVersion, String indexId) {
    List<TableState> states = tables.values().stream().map(CapturedTable::state).toList();
    return new Checkpoint(
        emitter.checkpoint().lineage(), offset, snapshotVersion, states, guard.state(), indexId);
  }

  boolean has(TableId id) {
    return tables.containsKey(id);
  }

  /** Whether the config would still have a table captured. */
  boolean isChosen(CapturedTable table) {
    return selection.chooses(table.id());
  }

  /** A table that is new joins with a snapshot to come, and is held until it is described. */
  void join(TableId id) {
    if (!has(id)) {
      add(new TableState(id, Position.START, 0, 0, "", "", List.of()));
    }
  }

  /** Holds a table that has no scan, until a check of the catalog lets it go on. */
  void hold(CapturedTable table) {
    if (!table.snapshot().isHeld()) {
      table.meter().countSkip();
    }
    table.meter().setHeld(true);
    table.setIndex(null);
    table.snapshot().hold();
  }

  /** The same for one whose rows or changes cannot be read, until it is time to try a snapshot. */
  public void backOff(Fault fault) {
    holds.backOff(fault, emitter.clockMicros());
    hold(get(Objects.requireNonNull(fault.table())));
  }

  void remove(CapturedTable table) {
    table.setIndex(null);
    tables.remove(table.id());
    meter.forget(table.id());
    log.info(
        "{} is no longer captured: it was dropped, renamed or left out of tables.", table.id());
    emitter.endTable(table);
  }

  private void add(TableState state) {
    TableId id = state.table();
    tables.put(
        id, new CapturedTable(state, settings, meter.table(id, new Topics(settings).of(id))));
  }
}
