package io.rowtide.source.capture.loop;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.Emitter;
import io.rowtide.source.capture.emit.RecordQueue;
import io.rowtide.source.capture.emit.Topics;
import io.rowtide.source.capture.masking.HiddenColumnGuard;
import io.rowtide.source.capture.metrics.SourceMeter;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.catalog.SourceTable;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
  private final Map<TableId, CapturedTable> tables = new LinkedHashMap<>();

  public CapturedTables(
      Settings settings,
      SourceInfo origin,
      Checkpoint start,
      LongSupplier clockMicros,
      RecordQueue queue) {
    this.settings = settings;
    emitter = new Emitter(settings, origin, start, clockMicros, queue);
    meter = queue.meter();
    guard = new HiddenColumnGuard(settings, start);
    start.tables().forEach(this::add);
  }

  public CapturedTable get(TableId id) {
    return Objects.requireNonNull(tables.get(id), "an engine reported a table it did not list");
  }

  public Collection<CapturedTable> all() {
    return tables.values();
  }

  public HiddenColumnGuard guard() {
    return guard;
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

  /** Pairs each table of the catalog with its state. A new one joins with a snapshot to come. */
  <T extends SourceTable> Map<CapturedTable, T> match(List<? extends T> catalog, boolean partial) {
    guard.check(catalog.stream().map(SourceTable::allColumns).toList(), partial);
    Map<CapturedTable, T> present = new LinkedHashMap<>();
    for (T found : catalog) {
      TableId id = found.shape().table();
      if (!tables.containsKey(id)) {
        add(new TableState(id, Position.START, 0, 0, "", "", List.of()));
      }
      get(id).columns().ids().follow(found);
      present.put(get(id), found);
    }
    return present;
  }

  /**
   * Takes a table that the catalog lacks. One that may only be refused for the moment keeps its
   * chain but not its fingerprint, so it is read again if it comes back.
   */
  void remove(CapturedTable table, boolean mayReturn) {
    table.setIndex(null);
    if (mayReturn) {
      table.snapshot().describe("", "", "");
      table.snapshot().restart();
      return;
    }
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
