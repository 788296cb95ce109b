package io.rowtide.sink.apply;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.ledger.Counts;
import io.rowtide.sink.ledger.Entry;
import io.rowtide.sink.ledger.Ledger;
import io.rowtide.sink.ledger.Outdated;
import io.rowtide.sink.metrics.PartitionMeter;
import io.rowtide.sink.store.jdbc.dialect.Session;
import java.sql.SQLException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One partition's hold on a mirror. Every commit has a compare-and-set of its ledger entry, so none
 * rests on a view that is out of date.
 */
final class Claim {
  private static final Logger log = LoggerFactory.getLogger(Claim.class);

  private final Session session;
  private final Survey survey;
  private final Ledger ledger;
  private final PartitionMeter meter;
  private Entry entry;

  Claim(Session session, Survey survey, int partition, PartitionMeter meter) {
    this.meter = meter;
    this.session = session;
    this.survey = survey;
    ledger = new Ledger(session, survey.id());
    entry = survey.entryOf(partition);
  }

  /** As last committed. */
  Entry entry() {
    return entry;
  }

  void commit(Entry next, Counts counts) throws SQLException, Outdated {
    ledger.compareAndSet(entry, next, counts, survey.fingerprint());
    session.connection().commit();
    entry = next;
    meter.committed(next.status(), counts);
  }

  /** Hooks come last, so that they see the new entry, and may change the mirror's definition. */
  void commit(Entry next, Counts counts, Hooks hooks, boolean endsSnapshot)
      throws SQLException, Outdated {
    ledger.compareAndSet(entry, next, counts, survey.fingerprint());
    hooks.afterMerge(endsSnapshot);
    Entry last = next;
    if (hooks.exist() && next.contents().hasRows() && !session.hasRow(survey.id())) {
      // Rows that a hook has removed are not lost.
      last =
          next.next(
              next.progress(),
              next.contents().withRows(false),
              next.schemaVersion(),
              next.status());
      ledger.compareAndSet(next, last, Counts.NONE, session.fingerprint(survey.id()));
    }
    session.connection().commit();
    entry = last;
    meter.committed(last.status(), counts);
  }

  /** Runs DDL, which commits by itself as some engines demand. */
  void define(List<String> statements) throws SQLException, Outdated {
    if (!statements.isEmpty()) {
      // The entry stays as it is, since some engines commit this even if the DDL then fails.
      ledger.compareAndSet(entry, entry, Counts.NONE, survey.fingerprint());
    }
    for (String statement : statements) {
      log.info("Running {}", statement);
      Sql.execute(session.connection(), statement);
    }
    session.connection().commit();
  }
}
