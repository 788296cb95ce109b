package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.COLUMN_TYPES;
import static io.rowtide.sink.settings.SinkSettings.DRIFT_POLICY;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.admit.Batch;
import io.rowtide.sink.admit.Progress;
import io.rowtide.sink.decode.Source;
import io.rowtide.sink.dialect.Blocked;
import io.rowtide.sink.dialect.Dialect;
import io.rowtide.sink.dialect.Session;
import io.rowtide.sink.dialect.Table;
import io.rowtide.sink.drift.Blueprint;
import io.rowtide.sink.drift.Drift;
import io.rowtide.sink.ledger.Contents;
import io.rowtide.sink.ledger.Counts;
import io.rowtide.sink.ledger.Entry;
import io.rowtide.sink.ledger.Ledger;
import io.rowtide.sink.ledger.Outdated;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.SchemaVersions;
import io.rowtide.sink.ledger.Status;
import io.rowtide.sink.stage.Fragment;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A mirror, as one partition last saw it. Every transaction has a compare-and-set of the ledger
 * entry, so none commits on a view that is out of date. After a failure, the caller rolls back.
 */
final class Mirror {
  private static final Logger log = LoggerFactory.getLogger(Mirror.class);

  private final Session session;
  private final Source source;
  private final Settings settings;
  private final Survey survey;
  private final Ledger ledger;
  private final Partitions partitions;
  private final RunTable run;
  private Entry entry;
  private boolean empty;
  private @Nullable RowWriter writer;

  Mirror(Session session, Source source, Settings settings, boolean severalPartitions)
      throws SQLException, Outdated {
    this.session = session;
    this.source = source;
    this.settings = settings;
    survey = Survey.take(session, source, settings);
    ledger = new Ledger(session, survey.id());
    partitions = new Partitions(source, survey, severalPartitions);
    entry = survey.entryOf(source.partition());
    empty = survey.empty();
    run = new RunTable(session, survey.id());
    if (survey.entries().stream().allMatch(any -> any.contents().stagedRows() == 0)) {
      define(run.drop());
    }
  }

  boolean isSeenThrough(Session current) {
    return session.equals(current);
  }

  Progress progress() {
    return entry.progress();
  }

  /** Commits a batch. A status, if one is given, replaces that which the batch would lead to. */
  void write(Batch batch, Attempt attempt, @Nullable Status trouble) throws SQLException, Outdated {
    if (batch.admitted().isEmpty()) {
      Contents contents = flag(entry.contents(), batch, attempt);
      Status status =
          attempt.unreadable() > 0 && entry.status().reason() == null
              ? Status.running(progress(), contents)
              : entry.status();
      commit(
          entry.next(
              progress(), contents, entry.schemaVersion(), trouble == null ? status : trouble),
          new Counts(0, 0, 0, batch.duplicates(), attempt.unreadable()));
      return;
    }
    Change first = batch.admitted().get(0).event().change();
    boolean shared = partitions.share(first);
    if (shared) {
      partitions.refuseTruncates(batch);
    }
    requireRows();
    Effect effect = Effect.of(batch, attempt, entry.contents(), empty, shared);
    int version = entry.schemaVersion();
    RowWriter rows = writer;
    Scope.Ending ending = batch.scope().ending();
    Contents contents = flag(effect.contents(), batch, attempt);
    boolean hadRun = ending == Scope.Ending.SWAP || entry.contents().stagedRows() > 0;
    if (first.shape().key().isEmpty() && ending != Scope.Ending.SWAP && !batch.onlyTruncates()) {
      throw new Blocked(
          "Cannot mirror %s: its events have no key. Give the source table a primary key."
              .formatted(source.table()));
    }
    if (ending == Scope.Ending.SWEEP
        && batch.onlyTruncates()
        && survey.table() != null
        && !survey.isForeign()) {
      // Its shape says nothing: a source may have only its catalog's, which is newer or older.
      session.empty(survey.id());
    } else {
      if (rows == null || !rows.shape().equals(first.shape())) {
        SchemaVersions versions = new SchemaVersions(session, survey.id());
        List<SchemaColumn> last = versions.read(version);
        Blueprint blueprint = blueprint(first.shape());
        rows = new RowWriter(session, fit(blueprint, last), blueprint, settings);
        if (!last.equals(blueprint.version())) {
          version = versions.after(version, blueprint.version());
        }
      }
      if (ending == Scope.Ending.SWAP) {
        contents = refresh(rows, batch, effect.staged(), contents);
      } else {
        rows.write(effect.writes(), attempt.trusting());
      }
      if (effect.sweeps() && !shared) {
        rows.sweep(batch.sweepBelow());
      } else if (effect.sweeps() && rows.hasRowsBelow(batch.sweepBelow())) {
        throw partitions.refuseSweep();
      }
    }
    Status status = trouble == null ? Status.running(batch.progress(), contents) : trouble;
    commit(entry.next(batch.progress(), contents, version, status), effect.counts());
    writer = rows;
    empty = false;
    if (hadRun && contents.stagedRows() == 0) {
      define(run.drop());
    }
  }

  /** Stages a full refresh's rows, and swaps them in if they are its last. */
  private Contents refresh(RowWriter rows, Batch batch, List<Row> more, Contents contents)
      throws SQLException, Outdated {
    Fragment range = Bounds.of(batch.scope().range(), rows.blueprint(), session.dialect());
    boolean goesOn = batch.progress().generation() == progress().generation();
    long staged = goesOn ? entry.contents().stagedRows() : 0;
    if (staged == 0) {
      define(run.renew(rows.table(), rows.blueprint()));
    } else if (!run.fits(rows.table(), rows.blueprint())) {
      throw loseRun();
    }
    rows.gather(run.id(), more);
    staged += more.size();
    if (batch.sweepBelow() == 0) {
      return contents.staging(staged);
    } else if (run.count() != staged) {
      throw loseRun();
    }
    rows.swap(run.id(), range);
    return contents.withRows(session.hasRow(survey.id(), "TRUE"));
  }

  private Outdated loseRun() throws SQLException, Outdated {
    session.connection().rollback();
    commit(
        entry.next(
            progress().withRunLost(),
            entry.contents().staging(0),
            entry.schemaVersion(),
            entry.status()),
        Counts.NONE);
    return new Outdated();
  }

  /** Records why the table stopped. */
  void block(String reason) throws SQLException, Outdated {
    Contents contents = entry.contents();
    if (contents.owned() && !empty && survey.entries().size() == 1) {
      // The remedy may empty the mirror, and that must be noticed.
      contents = contents.withRows(session.hasRow(survey.id(), "TRUE"));
    }
    commit(
        entry.next(progress(), contents, entry.schemaVersion(), Status.blocked(reason)),
        Counts.NONE);
  }

  /** Notices a mirror that someone has emptied, where the compare-and-set would not. */
  private void requireRows() throws SQLException, Outdated {
    if (entry.contents().hasRows()
        && !session.dialect().catalog().showsTruncates()
        && !session.hasRow(survey.id(), "TRUE")) {
      throw new Outdated();
    }
  }

  private static Contents flag(Contents contents, Batch batch, Attempt attempt) {
    return attempt.unreadable() > 0 ? contents.flaggedAt(batch.progress().seq()) : contents;
  }

  private Blueprint blueprint(Shape shape) {
    Dialect dialect = session.dialect();
    return Blueprint.of(
        shape, settings.get(COLUMN_TYPES, source.table()), dialect.names(), dialect.types());
  }

  /** The table, if it fits. DDL commits by itself, as some engines demand, and ends this view. */
  private Table fit(Blueprint blueprint, List<SchemaColumn> last) throws SQLException, Outdated {
    Dialect dialect = session.dialect();
    if (survey.isForeign()) {
      throw Ownership.foreign(survey.id(), source, session);
    }
    Drift drift = new Drift(blueprint, dialect.types(), dialect.statements());
    Table found = survey.table();
    Table table = found == null ? null : blueprint.respell(found, dialect.names());
    List<String> statements =
        table == null
            ? List.of(drift.create(survey.id()))
            : drift.plan(table, last, settings.get(DRIFT_POLICY, source.table()));
    if (table != null && statements.isEmpty()) {
      return table;
    }
    define(statements);
    throw new Outdated();
  }

  /** Runs DDL, and commits. */
  private void define(List<String> statements) throws SQLException, Outdated {
    if (statements.isEmpty()) {
      session.connection().commit();
      return;
    }
    // The entry stays as it is, since some engines commit this even if the DDL then fails.
    ledger.compareAndSet(entry, entry, Counts.NONE, survey.fingerprint());
    for (String statement : statements) {
      log.info("Running {}", statement);
      Sql.execute(session.connection(), statement);
    }
    session.connection().commit();
  }

  private void commit(Entry next, Counts counts) throws SQLException, Outdated {
    ledger.compareAndSet(entry, next, counts, survey.fingerprint());
    session.connection().commit();
    entry = next;
  }
}
