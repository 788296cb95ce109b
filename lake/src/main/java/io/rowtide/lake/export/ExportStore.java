package io.rowtide.lake.export;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.ledger.StreamLedger;
import io.rowtide.lake.objectstore.ObjectStore;
import io.rowtide.lake.type.LakeTypeRules;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.CellRewrite;
import io.rowtide.sink.store.InspectableStore;
import io.rowtide.sink.store.MirrorRows;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.RowPredicate;
import io.rowtide.sink.store.RowWrites;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.TargetRemedy;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.store.Writes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each mirror as files, in the write mode append. A mirror has the name of its source table.
 * Each shard is an export of its own, whose files lie among the others'.
 */
final class ExportStore implements InspectableStore {
  private static final NamingRules NAMES =
      new NamingRules(Short.MAX_VALUE, Set.of(), Set.of(ExportedRow.UNCHANGED));

  /** Stages a change to an export, and returns the outcome if it cannot be made. */
  private interface Change {
    Optional<Outcome> stage(Export export, StagingWriter files) throws IOException;
  }

  private final Exports exports;
  private final StoreCalls calls;
  private final Optional<Shard> shard;
  private final List<ExportedTable> reading;

  ExportStore(Settings settings, ObjectStore objects) {
    exports = new Exports(settings, objects, new ManifestLog(objects));
    calls = new StoreCalls(settings);
    shard = Optional.empty();
    reading = new ArrayList<>();
  }

  private ExportStore(ExportStore whole, Optional<Shard> shard) {
    exports = whole.exports;
    calls = whole.calls;
    reading = whole.reading;
    this.shard = shard;
  }

  @Override
  public NamingRules names() {
    return NAMES;
  }

  @Override
  public TypeRules types() {
    return new LakeTypeRules();
  }

  @Override
  public InspectableStore forShard(Optional<Shard> other) {
    return other.equals(shard) ? this : new ExportStore(this, other);
  }

  @Override
  public List<String> statements(TargetRemedy remedy) {
    return remedy instanceof AlterationPlan plan
        ? ExportAlteration.describe(plan, quote(plan.table().id()))
        : List.of();
  }

  @Override
  public Fault reword(Fault fault) {
    TableId table = fault.table();
    return table == null ? fault : ExportFaults.reword(fault, quote(table));
  }

  @Override
  public String quote(TableId table) {
    Settings settings = exports.settings();
    return settings.get(ExportSettings.TARGET_URL) + ExportPath.of(settings, table).toString();
  }

  @Override
  public Optional<String> currentSchema() {
    return Optional.of("");
  }

  /** A commit whose task has died is finished here, even if its table is never written again. */
  @Override
  public List<LedgerEntry> ledger(@Nullable String schema) throws StoreException {
    List<LedgerEntry> entries = new ArrayList<>();
    for (Manifest manifest : calls.run(exports::all)) {
      if (schema == null || schema.equals(manifest.mirror.schema())) {
        try {
          calls.run(() -> exports.log().finish(manifest));
        } catch (StoreException failure) {
          // A refusal is one table's trouble, which its task meets when it reads that export.
          if (failure.isTransient()) {
            throw failure;
          }
        }
        entries.addAll(manifest.ledger().entries());
      }
    }
    return entries;
  }

  @Override
  public void checkWritable() throws StoreException {
    calls.run(() -> exports.objects().list(ExportPath.HIDDEN + "_v"));
  }

  @Override
  public MirrorState state(TableId mirror) throws StoreException {
    return calls.run(
        () -> {
          List<Export> all = exportsOf(mirror);
          Manifest own = all.get(0).manifest();
          if (shard.isEmpty() && !own.mirror.equals(mirror)) {
            throw ExportFaults.rival(all.get(0), mirror, own);
          }
          MirrorState state = stateOf(mirror, all);
          if (state.table() == null && !ExportPath.isFault(mirror)) {
            exports.requireRoom(all.get(0), mirror);
          }
          return state;
        });
  }

  @Override
  public MirrorState recorded(TableId mirror) throws StoreException {
    return calls.run(() -> stateOf(mirror, exportsOf(mirror)));
  }

  @Override
  public boolean exists(TableId mirror) throws StoreException {
    return recorded(mirror).table() != null;
  }

  @Override
  public boolean hasRow(TableId mirror, RowPredicate filter) throws StoreException {
    if (filter.test() == RowPredicate.Test.ANY) {
      return !recorded(mirror).empty();
    }
    return calls.run(() -> RowSearch.finds(exportsOf(mirror), filter));
  }

  @Override
  public Outcome alter(MirrorState expected, LedgerEntry holder, AlterationPlan plan)
      throws StoreException {
    return change(
        expected,
        Writes.of(List.of(holder)),
        true,
        (export, files) -> {
          ExportAlteration.apply(plan, export, files);
          return Optional.empty();
        });
  }

  @Override
  public Outcome commit(MirrorState expected, Writes writes) throws StoreException {
    RowWrites rows = writes.rows();
    return change(
        expected,
        writes,
        rows != null,
        (export, files) ->
            rows == null ? Optional.empty() : new ExportCommit(export, rows, files).stage());
  }

  @Override
  public Outcome rewrite(MirrorState recorded, List<CellRewrite> cells, List<LedgerEntry> entries)
      throws StoreException {
    return change(
        recorded,
        Writes.of(entries),
        !cells.isEmpty(),
        (export, files) -> {
          if (!cells.isEmpty()) {
            new FileRewrite(export, files).mask(cells);
          }
          return Optional.empty();
        });
  }

  @Override
  public MirrorRows read(TargetTable table, MirrorSchema schema, boolean empty) {
    try {
      ExportedTable rows = calls.run(() -> new ExportedTable(exports, calls, table, schema));
      reading.add(rows);
      return rows.compared();
    } catch (StoreException failure) {
      throw failure.unchecked();
    }
  }

  @Override
  public void close() {
    reading.forEach(ExportedTable::close);
    exports.objects().close();
  }

  /** Takes whether the change rests on the export's columns. */
  private Outcome change(MirrorState expected, Writes writes, boolean needsColumns, Change change)
      throws StoreException {
    if (writes.entries().isEmpty()) {
      return new Outcome.Committed(expected);
    }
    return calls.run(
        () -> {
          Export export = exports.of(expected.id(), writes.entry().stream().name());
          Manifest manifest = export.manifest();
          StreamLedger ledger = manifest.ledger();
          if (!writes.entries().stream().allMatch(it -> ledger.agrees(expected, it.stream()))
              || (needsColumns
                  && !ExportState.fingerprint(manifest).equals(expected.fingerprint()))) {
            return new Outcome.Conflict();
          }
          Optional<Outcome> refusal = stage(export, change);
          if (refusal.isPresent()) {
            return refusal.get();
          }
          Writes done = writes.checksRows() ? writes.withRows(manifest.hasRows) : writes;
          manifest.record(after(ledger, expected, done));
          if (!exports.log().commit(manifest)) {
            return new Outcome.Conflict();
          }
          List<Manifest> own = List.of(manifest);
          return new Outcome.Committed(
              needsColumns ? ExportState.of(expected.id(), shard, own, own) : expected.after(done));
        });
  }

  private static Optional<Outcome> stage(Export export, Change change) throws IOException {
    StagingWriter files = new StagingWriter(export);
    boolean staged = false;
    try {
      Optional<Outcome> refusal = change.stage(export, files);
      staged = refusal.isEmpty();
      return refusal;
    } catch (BadValueException fault) {
      return Optional.of(new Outcome.Rejected(fault, true));
    } finally {
      if (!staged) {
        files.discard();
      }
    }
  }

  private static StreamLedger after(StreamLedger ledger, MirrorState expected, Writes writes) {
    StreamLedger next = ledger;
    for (LedgerEntry entry : writes.entries()) {
      next = next.with(entry);
    }
    RowWrites rows = writes.rows();
    return rows != null && expected.addsShape(writes)
        ? next.withShape(writes.entry().schemaVersion(), rows.schema().recorded())
        : next;
  }

  private List<Export> exportsOf(TableId mirror) throws IOException {
    if (shard.isPresent()) {
      return List.of(exports.of(mirror, shard.get().value()));
    }
    Export sole = exports.of(mirror, StreamPartition.SOLE);
    return sole.manifest().columns.isEmpty() ? exports.sharing(mirror) : List.of(sole);
  }

  private MirrorState stateOf(TableId mirror, List<Export> all) throws IOException {
    List<Manifest> existing = new ArrayList<>();
    for (Export export : all) {
      if (export.exists()) {
        existing.add(export.manifest());
      }
    }
    return ExportState.of(mirror, shard, all.stream().map(Export::manifest).toList(), existing);
  }
}
