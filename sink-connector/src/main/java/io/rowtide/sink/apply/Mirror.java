package io.rowtide.sink.apply;

import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.envelope.TableRemovalNotice;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.Fitting.Fitted;
import io.rowtide.sink.apply.admit.Batch;
import io.rowtide.sink.apply.admit.Progress;
import io.rowtide.sink.apply.collapse.Stamp;
import io.rowtide.sink.fault.MissingRow;
import io.rowtide.sink.hide.SinkRules;
import io.rowtide.sink.intake.Source;
import io.rowtide.sink.ledger.Contents;
import io.rowtide.sink.ledger.Counts;
import io.rowtide.sink.ledger.Entry;
import io.rowtide.sink.ledger.Outdated;
import io.rowtide.sink.ledger.Status;
import io.rowtide.sink.ledger.TransformState;
import io.rowtide.sink.metrics.PartitionMeter;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.jdbc.dialect.Session;
import io.rowtide.sink.store.jdbc.write.Removal;
import io.rowtide.sink.store.jdbc.write.RowWriter;
import io.rowtide.sink.store.jdbc.write.Written;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A mirror, as one partition last saw it. Each batch is one transaction. After a failure, the
 * caller rolls back.
 */
final class Mirror {
  /** After a batch this small, it is cheap to ask whether its deletes have left a row. */
  private static final int FEW_EDITS = 500;

  private final Session session;
  private final Survey survey;
  private final Claim claim;
  private final Partitions partitions;
  private final Fitting fitting;
  private final Refresh refresh;
  private final Hooks hooks;
  private final boolean gapsAllowed;
  private boolean empty;
  private @Nullable Fitted fitted;

  Mirror(
      Session session,
      Source source,
      Settings settings,
      SinkRules rules,
      boolean severalPartitions,
      PartitionMeter meter)
      throws SQLException, Outdated {
    this.session = session;
    survey = Survey.take(session, source, settings);
    claim = new Claim(session, survey, source.partition(), meter);
    partitions = new Partitions(source, survey, severalPartitions);
    fitting = new Fitting(session, source, settings, rules, survey, claim);
    refresh = new Refresh(session, survey.id(), claim);
    hooks = new Hooks(session, survey.id(), source.table(), settings);
    gapsAllowed = settings.get(SinkSettings.GAPS_ALLOWED, source.table());
    empty = survey.empty();
    fitting.followRules();
    if (survey.entries().stream().allMatch(entry -> entry.contents().stagedRows() == 0)) {
      refresh.tidy();
    }
  }

  boolean isSeenThrough(Session current) {
    return session.equals(current);
  }

  Progress progress() {
    return claim.entry().progress();
  }

  long nextOffset() {
    return claim.entry().nextOffset();
  }

  /** Whether it has lost its rows, and is still wanted. */
  boolean isLost() {
    return progress().isLost() && !claim.entry().status().is(Status.RELEASED);
  }

  boolean lacksEventsBefore(TableRemovalNotice departure) {
    Position mark = progress().mark();
    if (mark != null) {
      return departure.last().isAfter(mark);
    }
    return progress().isNone() && !survey.isOwned() && departure.last().isAfter(Position.START);
  }

  /** Records that the source's table has gone. With no rows of ours, there is nothing to let go. */
  void orphan(TableRemovalNotice departure) throws SQLException, Outdated {
    Entry entry = claim.entry();
    Entry next =
        entry.next(
            progress().withSeq(departure.seq()),
            entry.contents(),
            entry.schemaVersion(),
            Status.orphaned(departure.table()));
    claim.commit(
        entry.contents().owned() || survey.isOwned() ? next : next.released(), Counts.NONE);
  }

  /** Commits a batch. A status, if one is given, replaces that which the batch would lead to. */
  void write(Batch batch, Attempt attempt, @Nullable Status trouble, @Nullable SourceInfo origin)
      throws SQLException, Outdated {
    if (batch.admitted().isEmpty()) {
      count(batch, attempt, trouble);
      return;
    } else if (isLetGo(batch)) {
      passOver(batch, attempt, claim.entry().status());
      return;
    } else if (fitted == null && fitting.mustLeaveAlone(batch, origin)) {
      passOver(batch, attempt, trouble);
      return;
    }
    Entry entry = claim.entry();
    boolean shared = partitions.share(batch.first());
    if (shared) {
      partitions.refuseTruncates(batch);
    }
    requireRows();
    fitting.checkMode(batch);
    Effect effect = Effect.of(batch, attempt, fitting.mode(), entry.contents(), empty, shared);
    Contents contents = flag(effect.contents(), batch, attempt);
    boolean swaps = batch.scope().ending() == Scope.Ending.SWAP;
    Removal removal = batch.onlyTruncates() ? fitting.asItIs() : null;
    Fitted fit = fitted;
    if (removal != null) {
      begin(removal, effect);
    } else {
      if (fit == null || !fit.takes(batch)) {
        fit = fitting.fit(batch, shared);
      }
      contents =
          swaps
              ? refresh(fit.rows(), batch, effect, contents)
              : merge(fit.rows(), batch, effect, contents, attempt, shared);
    }
    Entry next =
        claim
            .entry()
            .next(
                batch.progress(),
                contents,
                fit == null ? entry.schemaVersion() : fit.version(),
                entry.status())
            .readTo(attempt.readOffset())
            .with(transformsAfter(batch, shared))
            .showing(trouble);
    if (swaps && !batch.endsSnapshot()) {
      claim.commit(next, effect.counts());
    } else {
      claim.commit(next, effect.counts(), hooks, batch.endsSnapshot());
    }
    empty = false;
    fitted = fit;
    if (contents.stagedRows() == 0 && (swaps || entry.contents().stagedRows() > 0)) {
      refresh.tidy();
    }
  }

  /** Whether these are the last events of a table whose mirror the user has already taken over. */
  private boolean isLetGo(Batch batch) {
    return claim.entry().status().is(Status.RELEASED)
        && !survey.isOwned()
        && batch.admitted().stream()
            .map(each -> each.event().change().link())
            .allMatch(
                link ->
                    link != null && !link.opensGeneration() && !Position.START.equals(link.prev()));
  }

  /** Moves the mark past a batch, and writes no row. */
  private void passOver(Batch batch, Attempt attempt, @Nullable Status shown)
      throws SQLException, Outdated {
    Entry entry = claim.entry();
    claim.commit(
        entry
            .next(batch.progress(), entry.contents(), entry.schemaVersion(), entry.status())
            .readTo(attempt.readOffset())
            .showing(shown),
        Counts.NONE);
  }

  private TransformState transformsAfter(Batch batch, boolean shared) {
    TransformState state = claim.entry().transforms().withRules(fitting.rules());
    // Only one of several partitions sees a snapshot end.
    long floor = shared ? batch.generation() : batch.sweepBelow();
    if (floor == 0 || batch.scope().range() != null) {
      return state;
    }
    boolean replaces =
        fitting.mode() == WriteMode.MIRROR && batch.scope().ending() != Scope.Ending.KEEP;
    return state.afterSnapshot(floor, batch.progress().seq(), replaces);
  }

  /** Records why the table stopped. */
  void block(String reason) throws SQLException, Outdated {
    Entry entry = claim.entry();
    Contents contents = entry.contents();
    if (contents.owned() && !empty && survey.entries().size() == 1) {
      // The remedy may empty the mirror, and that must be noticed.
      contents = contents.withRows(session.hasRow(survey.id()));
    }
    claim.commit(
        entry.next(progress(), contents, entry.schemaVersion(), Status.blocked(reason)),
        Counts.NONE);
  }

  /** Commits a batch that has nothing to apply. */
  private void count(Batch batch, Attempt attempt, @Nullable Status trouble)
      throws SQLException, Outdated {
    Entry entry = claim.entry();
    Contents contents = flag(entry.contents(), batch, attempt);
    if (contents.owned() && !contents.hasRows() && survey.entries().size() == 1) {
      contents = contents.withRows(session.hasRow(survey.id()));
    }
    boolean closed = batch.closed() != null;
    // With gaps allowed, the reading simply passes one that was recorded earlier.
    boolean passed =
        gapsAllowed && entry.status().is(Status.GAP) && attempt.readOffset() > entry.nextOffset();
    boolean runs =
        closed || passed || (attempt.unreadable() > 0 && entry.status().reason() == null);
    Progress progress = closed ? progress().withoutOffset() : progress();
    claim.commit(
        entry
            .next(progress, contents, entry.schemaVersion(), entry.status())
            .showing(trouble == null && !runs ? entry.status() : trouble)
            .readTo(
                closed ? attempt.readOffset() : Math.max(entry.nextOffset(), attempt.readOffset())),
        new Counts(0, 0, 0, batch.duplicates(), attempt.unreadable()));
  }

  private void begin(Removal removal, Effect effect) throws SQLException {
    hooks.beforeMerge();
    Stamp truncate = effect.truncate();
    if (truncate != null) {
      removal.truncate(truncate);
    }
  }

  private Contents merge(
      RowWriter rows,
      Batch batch,
      Effect effect,
      Contents contents,
      Attempt attempt,
      boolean shared)
      throws SQLException {
    begin(rows.removal(), effect);
    Written written = rows.write(effect.edits(), effect.firstLoad(), attempt.trusting());
    if (written.missedRow() && hasEveryRow(batch, contents)) {
      throw new MissingRow();
    }
    if (effect.sweeps() && !shared) {
      rows.removal().sweep(batch.sweepBelow(), effect.last());
      return contents.withRows(session.hasRow(survey.id()));
    } else if (effect.sweeps() && rows.removal().wouldSweep(batch.sweepBelow())) {
      throw partitions.refuseSweep();
    }
    if (written.addedRow() || contents.hasRows()) {
      return contents.withRows(true);
    }
    return contents.withRows(
        !shared && effect.edits().size() < FEW_EDITS && session.hasRow(survey.id()));
  }

  /** Whether the chain says that the mirror should have each row that the batch updates. */
  private boolean hasEveryRow(Batch batch, Contents contents) {
    return batch.progress().mark() != null
        && !gapsAllowed
        && !batch.progress().snapshotting()
        && !batch.endsSnapshot()
        && contents.flaggedSeq() == 0
        && contents.sourceTimeMs() > contents.incompleteUntilMs();
  }

  private Contents refresh(RowWriter rows, Batch batch, Effect effect, Contents contents)
      throws SQLException, Outdated {
    long staged = refresh.stage(rows, batch, effect);
    if (!batch.endsSnapshot()) {
      return contents.staging(staged);
    }
    hooks.beforeMerge();
    return contents.withRows(refresh.swap(rows, batch, effect));
  }

  /** Notices a mirror that someone has emptied, where the compare-and-set would not. */
  private void requireRows() throws SQLException, Outdated {
    if (claim.entry().contents().hasRows()
        && !session.dialect().catalog().showsTruncates()
        && !session.hasRow(survey.id())) {
      throw new Outdated();
    }
  }

  private static Contents flag(Contents contents, Batch batch, Attempt attempt) {
    return attempt.unreadable() > 0 ? contents.flaggedAt(batch.progress().seq()) : contents;
  }
}
