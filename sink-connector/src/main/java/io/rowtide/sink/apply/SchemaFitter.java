package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.DRIFT_POLICY;
import static io.rowtide.sink.settings.SinkSettings.WRITE_MODE;

import io.rowtide.core.change.Shape;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.admit.AdmittedBatch;
import io.rowtide.sink.apply.drift.DriftContext;
import io.rowtide.sink.apply.drift.KeyTransition;
import io.rowtide.sink.apply.drift.MirrorPlanner;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.ledger.TransformState;
import io.rowtide.sink.masking.HiddenColumnTracker;
import io.rowtide.sink.masking.KeptColumnGuard;
import io.rowtide.sink.masking.RenameGuard;
import io.rowtide.sink.masking.SinkRules;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.ColumnMappings;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.RowWrites;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.TargetTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a mirror fit its events, or blocks it with what a person must do. */
final class SchemaFitter {
  /**
   * A mirror that fits a shape.
   *
   * @param version that shape's number in the ledger
   * @param hidden the events' labels; null if the mirror fits only a truncate
   */
  record Fitted(
      TargetTable table,
      ColumnMappings mappings,
      int version,
      @Nullable Map<String, String> hidden) {
    boolean takes(AdmittedBatch batch) {
      return hidden != null && batch.events().takes(mappings.schema().shape(), hidden);
    }
  }

  private final MirrorHandle mirror;
  private final MirrorStore store;
  private final StreamPartition stream;
  private final Settings settings;
  private final SinkRules rules;
  private final WriteMode mode;
  private final WriteModeGuard modeGuard;

  private Optional<SelfMirrorGuard> suspicion = Optional.empty();

  SchemaFitter(MirrorHandle mirror, Settings settings, SinkRules rules) {
    this.mirror = mirror;
    this.settings = settings;
    this.rules = rules;
    store = mirror.store();
    stream = mirror.stream();
    mode = settings.get(WRITE_MODE, stream.table());
    modeGuard = new WriteModeGuard(mirror.state(), stream, mode);
  }

  WriteMode mode() {
    return mode;
  }

  /** Whether the table may be the source itself, and is to stay untouched while both are empty. */
  boolean mayBeEmptySource(@Nullable SourceInfo origin) throws StoreException {
    MirrorState state = mirror.state();
    suspicion = SelfMirrorGuard.suspect(store, state, stream.table(), origin);
    return suspicion.isPresent() && !state.isOwned() && state.empty();
  }

  /** Refuses what the write mode cannot do, and rows that another mode has written. */
  void checkMode(AdmittedBatch batch) {
    modeGuard.refuseRowsOfAnotherMode();
    if (!batch.onlyTruncates()) {
      modeGuard.requireKey(batch.events().shape(), batch.swaps());
    }
  }

  /**
   * For a truncate, whose shape says nothing: a source may have only its catalog's, which is newer
   * or older. Null if the mirror must be fitted to that shape all the same.
   */
  @Nullable Fitted asItIs(AdmittedBatch batch) throws StoreException {
    MirrorState state = mirror.state();
    TargetTable table = state.table();
    int version = mirror.entry().schemaVersion();
    boolean known =
        mode == WriteMode.MIRROR || mode.word().equals(mirror.entry().contents().mode());
    if (table == null || state.isForeign() || !known) {
      return null;
    }
    MirrorSchema schema =
        MirrorSchema.ofKey(batch.events().shape(), mode, state.shape(version), state.shard());
    store.check(table, schema, version == 0);
    return new Fitted(table, ColumnMappings.none(schema), version, null);
  }

  /** Null if the state must be read again, as it must after the mirror has been altered. */
  @Nullable Fitted fit(AdmittedBatch batch, boolean shared) throws StoreException {
    Shape shape = batch.events().shape();
    Map<String, String> hidden = batch.events().hidden();
    LedgerEntry entry = mirror.entry();
    List<SchemaColumn> last = mirror.state().shape(entry.schemaVersion());
    suspicion.ifPresent(self -> self.refuseIfEchoed(last, shape));
    RenameGuard.check(rules, last, entry.transforms(), shape, hidden);
    DriftContext context =
        new DriftContext(
            entry.schemaVersion(),
            entry.progress().seq(),
            entry.transforms(),
            hidden,
            batch.first().link() != null,
            shared);
    MirrorDrift difference = new MirrorDrift(store, mirror.state(), context, shape, settings);
    MirrorPlanner drift = difference.forWriting();
    if (followRenames(drift)) {
      return null;
    }
    TargetTable table = drift.table();
    MirrorSchema schema = drift.schema();
    TransformState transforms =
        new HiddenColumnTracker(
                store, rules, batch, table, entry, difference.mayBeHidden(), schema, shared)
            .after();
    if (!mirror.record(transforms).isCommitted()) {
      return null;
    }
    // One shard's new key is not the others'.
    if (table != null
        && schema.shard().isEmpty()
        && followKey(new KeyTransition(table, last, schema, store.types()), batch)) {
      return null;
    }
    AlterationPlan plan = drift.plan(transforms);
    if (table == null || !plan.alterations().isEmpty()) {
      WideningDueException.throwIfSlow(mirror.state(), mirror.entry(), plan);
      store.alter(mirror.state(), mirror.entry(), IncompressibleColumns.addTo(plan, batch));
      return null;
    }
    refuseOldKeys(transforms.pending(), schema);
    KeptColumnGuard.check(store, rules, table, schema, hidden);
    return new Fitted(table, ColumnMappings.of(schema, settings), drift.version(), hidden);
  }

  /** Returns whether the mirror was due to gain or lose its key. */
  private boolean followKey(KeyTransition transition, AdmittedBatch batch) throws StoreException {
    List<AlterationPlan> plans =
        transition.plans(settings.get(DRIFT_POLICY, stream.table()), batch.first().link());
    LedgerEntry entry = mirror.entry();
    // A plan may empty the mirror, which must not then be taken for one that has lost its rows.
    if (!plans.isEmpty()
        && mirror
            .commit(entry.next().contents(entry.contents().withRows(false)).build())
            .isCommitted()) {
      for (AlterationPlan plan : plans) {
        store.alter(mirror.state(), mirror.entry(), plan);
      }
    }
    return !plans.isEmpty();
  }

  /**
   * The transforms' state under the sink's present rules: the mirror's rows are stale if those have
   * changed for one of its columns. A ledger that has none is taken to have had these all along.
   */
  TransformState underPresentRules() {
    LedgerEntry entry = mirror.entry();
    TransformState state = entry.transforms();
    String recorded = state.rules();
    if (entry.progress().isNone() || rules().equals(recorded)) {
      return state;
    }
    List<String> columns =
        Stream.concat(
                mirror.state().recorded(entry.schemaVersion()).stream()
                    .map(SchemaColumn::sourceName),
                state.columns().stream().map(HiddenColumn::name))
            .toList();
    // With no labels yet, the table may have had columns that were excluded.
    Predicate<ColumnSelector> matches =
        selector ->
            columns.stream().anyMatch(selector::matchesColumn)
                || (entry.transforms().hidden() == null && selector.namesTable());
    if (recorded != null
        && entry.contents().owned()
        && rules.differFrom(recorded, stream.table(), stream.topic(), matches)) {
      boolean forGood = mode != WriteMode.MIRROR && rules.addForeign(recorded, stream.topic());
      state = forGood ? state.staleForGood() : state.staleAt(entry.progress().seq());
    }
    return state.withRules(rules());
  }

  /** The sink's present rules for the table. */
  String rules() {
    return rules.describe(stream.table(), stream.topic());
  }

  /** Takes the next step towards the columns' new names. Returns false if they have them. */
  private boolean followRenames(MirrorPlanner drift) throws StoreException {
    Optional<RowWrites> moved = drift.toRecord();
    if (moved.isPresent()) {
      mirror.commit(
          mirror.entry().next().schemaVersion(mirror.state().nextVersion()).build(),
          moved.get(),
          false);
      return true;
    }
    Optional<AlterationPlan> renames = drift.renames();
    if (renames.isPresent()) {
      store.alter(mirror.state(), mirror.entry(), renames.get());
    }
    return renames.isPresent();
  }

  /** The snapshot would make each row a new one, and its past could then not be told from it. */
  private void refuseOldKeys(List<HiddenColumn> pending, MirrorSchema schema) {
    for (HiddenColumn column : pending) {
      if (mode != WriteMode.MIRROR && schema.key().contains(column.mirrorName())) {
        throw new TableBlockedException(
            FaultKind.REWRITE_DUE,
            stream.table(),
            "A mask now hashes the key column %s of %s, and the mirror %s keeps rows under their clear keys. A rewrite hashes those too."
                .formatted(column.name(), stream.table(), mirror.state().id()),
            Remedy.of(RemedyStep.REWRITE));
      }
    }
  }
}
