package io.rowtide.sink.apply;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.apply.admit.Batch;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.ledger.Counts;
import io.rowtide.sink.ledger.Entry;
import io.rowtide.sink.ledger.Outdated;
import io.rowtide.sink.store.jdbc.dialect.Session;
import io.rowtide.sink.store.jdbc.write.RowWriter;
import io.rowtide.sink.store.jdbc.write.RunTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Gathers a full refresh's rows beside the mirror, and swaps them in with its last. */
final class Refresh {
  private final Session session;
  private final TableId mirror;
  private final Claim claim;
  private final RunTable run;

  Refresh(Session session, TableId mirror, Claim claim) {
    this.session = session;
    this.mirror = mirror;
    this.claim = claim;
    run = new RunTable(session, mirror);
  }

  /** Stages a batch's rows, and returns how many the run now has. */
  long stage(RowWriter rows, Batch batch, Effect effect) throws SQLException, Outdated {
    rows.check(batch.scope().range());
    Entry entry = claim.entry();
    boolean goesOn = batch.progress().generation() == entry.progress().generation();
    long staged = goesOn ? entry.contents().stagedRows() : 0;
    if (staged == 0) {
      // Even if it is not there, so that a user who could not drop it later is told now.
      drop();
      claim.define(List.of(run.create(rows.table(), rows.blueprint())));
    } else if (!run.fits(rows.table(), rows.blueprint())) {
      throw lose();
    }
    staged += rows.gather(run, effect.edits());
    if (batch.endsSnapshot() && run.count() != staged) {
      throw lose();
    }
    return staged;
  }

  /** Returns whether the mirror then has a row. */
  boolean swap(RowWriter rows, Batch batch, Effect effect) throws SQLException {
    rows.swap(run, batch.scope().range(), batch.sweepBelow(), effect.last());
    return session.hasRow(mirror);
  }

  /** Drops the rows of a run that is over, in a transaction of its own. */
  void tidy() throws SQLException, Outdated {
    if (session.exists(run.id())) {
      drop();
    } else {
      session.connection().commit();
    }
  }

  private void drop() throws SQLException, Outdated {
    try {
      claim.define(List.of(run.drop()));
    } catch (SQLException failure) {
      Optional<String> lack =
          session.dialect().requirements().ofRefusedDrop(mirror.schema(), failure);
      if (lack.isEmpty()) {
        throw failure;
      }
      throw new Blocked(
          "Cannot refresh the mirror %s. %s Then restart the task; nothing is lost."
              .formatted(mirror, lack.get()));
    }
  }

  /** Makes the rest of the run a gap. */
  private Outdated lose() throws SQLException, Outdated {
    session.connection().rollback();
    Entry entry = claim.entry();
    claim.commit(
        entry.next(
            entry.progress().withRunLost(),
            entry.contents().staging(0),
            entry.schemaVersion(),
            entry.status()),
        Counts.NONE);
    return new Outdated();
  }
}
