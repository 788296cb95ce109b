package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.GAPS_ALLOWED;

import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.envelope.TableRemovalNotice;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.admit.AdmittedBatch;
import io.rowtide.sink.apply.collapse.WritePlanner;
import io.rowtide.sink.apply.index.DeclaredIndexes;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.ledger.ChangeCounts;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.MirrorContents;
import io.rowtide.sink.ledger.StreamProgress;
import io.rowtide.sink.ledger.TransformState;
import io.rowtide.sink.masking.SinkRules;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.EventStamp;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.RowPredicate;
import io.rowtide.sink.store.RowWrites;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.WriteStep;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns each admitted batch into one commit: its rows, and the ledger entry that follows them. */
final class MirrorWriter {
  /** After a batch this small, it is cheap to ask whether its deletes have left a row. */
  private static final int FEW_CHANGES = 500;

  private final MirrorHandle mirror;
  private final PartitionLimits partitions;
  private final SchemaFitter fitter;
  private final Settings settings;
  private final boolean gapsAllowed;
  private SchemaFitter.@Nullable Fitted fitted;

  MirrorWriter(MirrorHandle mirror, Settings settings, SinkRules rules, boolean severalPartitions) {
    this.mirror = mirror;
    this.settings = settings;
    partitions = new PartitionLimits(mirror.stream(), mirror.state(), severalPartitions);
    fitter = new SchemaFitter(mirror, settings, rules);
    gapsAllowed = settings.get(GAPS_ALLOWED, mirror.stream().table());
  }

  boolean uses(MirrorStore store) {
    return mirror.uses(store);
  }

  /** As last committed. */
  LedgerEntry entry() {
    return mirror.entry();
  }

  /** Must be committed before any batch is written. */
  Outcome followRules() throws StoreException {
    return mirror.record(fitter.underPresentRules());
  }

  /** Whether the mirror has lost its rows, and is still wanted. */
  boolean isLost() {
    return entry().progress().isLost() && !entry().status().is(LedgerStatus.RELEASED);
  }

  boolean lacksEventsBefore(TableRemovalNotice departure) {
    StreamProgress progress = entry().progress();
    Position mark = progress.mark();
    if (mark != null) {
      return departure.last().isAfter(mark);
    }
    return progress.isNone()
        && !mirror.state().isOwned()
        && departure.last().isAfter(Position.START);
  }

  /** Records that the source's table has gone. With no rows of ours, there is nothing to let go. */
  Outcome orphan(TableRemovalNotice departure) throws StoreException {
    LedgerEntry next =
        entry()
            .next()
            .progress(entry().progress().withSeq(departure.seq()))
            .status(LedgerStatus.orphaned(departure.table(), mirror.stream().name()))
            .build();
    return mirror.commit(mirror.state().isOwned() ? next : next.released());
  }

  /** Records why the table stopped. The remedy may empty the mirror, which must be noticed. */
  Outcome block(Fault fault) throws StoreException {
    return mirror.commit(
        entry().next().status(LedgerStatus.blocked(fault)).build(),
        null,
        entry().contents().owned() && !mirror.state().empty() && isAlone());
  }

  Outcome write(AdmittedBatch batch, WriteAttempt attempt, @Nullable SourceInfo origin)
      throws StoreException {
    if (batch.size() == 0) {
      return count(batch, attempt);
    } else if (isLetGo(batch)) {
      return passOver(batch, attempt, entry().status());
    } else if (fitted == null && fitter.mayBeEmptySource(origin)) {
      // The source's first row settles it: if the table then has a row too, it is not the sink's.
      if (mirror.store().hasRow(mirror.state().id(), RowPredicate.ANY)) {
        return new Outcome.Conflict();
      } else if (batch.size() == 1 && batch.first().op() == Op.TRUNCATE) {
        return passOver(batch, attempt, attempt.trouble());
      }
    }
    boolean shared = partitions.share(batch.first());
    if (shared) {
      partitions.refuseTruncates(batch);
    }
    fitter.checkMode(batch);
    SchemaFitter.Fitted fit = batch.onlyTruncates() ? fitter.asItIs(batch) : null;
    if (fit == null) {
      fit = fitted != null && fitted.takes(batch) ? fitted : fitter.fit(batch, shared);
    }
    if (fit == null) {
      return new Outcome.Conflict();
    } else if (entry().schemaVersion() == 0 && fit.takes(batch)) {
      DeclaredIndexes.of(mirror.store(), settings, mirror.state(), fit.mappings().schema())
          .require();
    }
    Outcome outcome = writeRows(batch, attempt, fit, shared);
    if (outcome.isCommitted() && fit.takes(batch)) {
      fitted = fit;
    } else if (outcome instanceof Outcome.Rejected rejected) {
      return new Outcome.Rejected(fit.mappings().explain(rejected), true);
    } else if (outcome instanceof Outcome.StagedRowsLost) {
      // The rest of that full refresh is now a gap.
      mirror.commit(
          entry()
              .next()
              .progress(entry().progress().withRunLost())
              .contents(entry().contents().staging(0))
              .build());
    }
    return outcome;
  }

  private Outcome writeRows(
      AdmittedBatch batch, WriteAttempt attempt, SchemaFitter.Fitted fit, boolean shared)
      throws StoreException {
    LedgerEntry entry = entry();
    List<WriteStep> steps = new ArrayList<>();
    BatchEffect effect;
    MirrorContents contents;
    boolean checksRows;
    try {
      effect =
          BatchEffect.of(
              batch, attempt, fitter.mode(), entry.contents(), mirror.state().empty(), shared);
      contents = flag(effect.contents(), batch, attempt);
      WritePlanner planner =
          new WritePlanner(effect.rows(), fit.mappings(), hasEveryRow(batch, contents));
      if (batch.swaps()) {
        boolean goesOn = batch.progress().generation() == entry.progress().generation();
        long earlier = goesOn ? entry.contents().stagedRows() : 0;
        Rows rows = planner.refreshed();
        Scope.Range range = batch.scope().range();
        steps.add(new WriteStep.Stage(rows, earlier, range));
        checksRows = batch.endsSnapshot();
        if (batch.endsSnapshot()) {
          steps.add(
              new WriteStep.Swap(earlier + rows.size(), range, batch.sweepBelow(), effect.last()));
        } else {
          contents = contents.staging(earlier + rows.size());
        }
      } else {
        EventStamp truncate = effect.truncate();
        if (truncate != null) {
          steps.add(new WriteStep.Truncate(truncate));
        }
        steps.addAll(planner.plan(effect.firstLoad(), attempt.trusting()));
        if (effect.sweeps()) {
          Fault refusal = shared ? partitions.sweepRefusal() : null;
          steps.add(new WriteStep.Sweep(batch.sweepBelow(), effect.last(), refusal));
        }
        Scope.RangeSweep rangeSweep = batch.scope().rangeSweep();
        if (rangeSweep != null) {
          steps.add(new WriteStep.SweepRange(rangeSweep, effect.last()));
        }
        contents = contents.withRows(planner.addsRow() || contents.hasRows());
        // Another shard may make a dropped mirror again, and only this shows that rows went with
        // it.
        boolean asks = effect.rows().size() < FEW_CHANGES || mirror.stream().isShard();
        checksRows = !shared && (effect.sweeps() || (!contents.hasRows() && asks));
      }
    } catch (BadValueException fault) {
      return new Outcome.Rejected(fault, true);
    }
    return mirror.commit(
        entry
            .next()
            .progress(batch.progress())
            .contents(contents)
            .schemaVersion(fit.version())
            .readTo(attempt.readOffset())
            .transforms(transformsAfter(batch, shared))
            .status(attempt.trouble())
            .add(effect.counts())
            .countSnapshotRows(batch.events().changes().changes())
            .build(),
        new RowWrites(fit.table(), fit.mappings().schema(), steps, batch.endsSnapshot()),
        checksRows);
  }

  /** Whether these are the last events of a table whose mirror the user has already taken over. */
  private boolean isLetGo(AdmittedBatch batch) {
    return entry().status().is(LedgerStatus.RELEASED)
        && !mirror.state().isOwned()
        && batch.events().changes().changes().stream()
            .map(Change::link)
            .allMatch(
                link ->
                    link != null && !link.opensGeneration() && !Position.START.equals(link.prev()));
  }

  /** Moves the mark past a batch, and writes no row. */
  private Outcome passOver(AdmittedBatch batch, WriteAttempt attempt, @Nullable LedgerStatus shown)
      throws StoreException {
    return mirror.commit(
        entry()
            .next()
            .progress(batch.progress())
            .readTo(attempt.readOffset())
            .status(shown)
            .build());
  }

  /** Commits a batch that has nothing to apply. */
  private Outcome count(AdmittedBatch batch, WriteAttempt attempt) throws StoreException {
    LedgerEntry entry = entry();
    MirrorContents contents = flag(entry.contents(), batch, attempt);
    boolean closed = batch.closed() != null;
    // With gaps allowed, the reading simply passes one that was recorded earlier.
    boolean passed =
        gapsAllowed
            && entry.status().is(LedgerStatus.GAP)
            && attempt.readOffset() > entry.nextOffset();
    boolean runs =
        closed || passed || (attempt.unreadable() > 0 && entry.status().reason() == null);
    return mirror.commit(
        entry
            .next()
            .progress(closed ? entry.progress().withoutOffset() : entry.progress())
            .contents(contents)
            .status(attempt.trouble() == null && !runs ? entry.status() : attempt.trouble())
            .readTo(
                closed ? attempt.readOffset() : Math.max(entry.nextOffset(), attempt.readOffset()))
            .add(new ChangeCounts(0, 0, 0, batch.duplicates(), attempt.unreadable()))
            .build(),
        null,
        contents.owned() && !contents.hasRows() && isAlone());
  }

  private TransformState transformsAfter(AdmittedBatch batch, boolean shared) {
    TransformState state = entry().transforms().withRules(fitter.rules());
    // Only one of several partitions sees a snapshot end.
    long floor = shared ? batch.generation() : batch.sweepBelow();
    if (floor == 0 || batch.scope().range() != null) {
      return state;
    }
    boolean replaces =
        fitter.mode() == WriteMode.MIRROR && batch.scope().ending() != Scope.Ending.KEEP;
    return state.afterSnapshot(floor, batch.progress().seq(), replaces);
  }

  /** Whether the chain says that the mirror should have each row that the batch updates. */
  private boolean hasEveryRow(AdmittedBatch batch, MirrorContents contents) {
    return batch.progress().mark() != null
        && !gapsAllowed
        && !batch.progress().snapshotting()
        && !batch.endsSnapshot()
        && contents.flaggedSeq() == 0
        && contents.sourceTimeMs() > contents.incompleteUntilMs();
  }

  private boolean isAlone() {
    return mirror.state().entries().size() == 1;
  }

  private static MirrorContents flag(
      MirrorContents contents, AdmittedBatch batch, WriteAttempt attempt) {
    return attempt.unreadable() > 0 ? contents.flaggedAt(batch.progress().seq()) : contents;
  }
}
