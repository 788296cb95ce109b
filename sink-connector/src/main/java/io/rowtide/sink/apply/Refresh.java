package io.rowtide.sink.apply;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.admit.Batch;
import io.rowtide.sink.dialect.Session;
import io.rowtide.sink.ledger.Counts;
import io.rowtide.sink.ledger.Entry;
import io.rowtide.sink.ledger.Outdated;
import io.rowtide.sink.write.RowWriter;
import io.rowtide.sink.write.RunTable;
import java.sql.SQLException;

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
      claim.define(run.renew(rows.table(), rows.blueprint()));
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
    return session.hasRow(mirror, "TRUE");
  }

  /** Drops the rows of a run that is over, in a transaction of its own. */
  void tidy() throws SQLException, Outdated {
    claim.define(run.drop());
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
