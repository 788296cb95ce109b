package io.rowtide.sink.apply;

import io.rowtide.core.envelope.TableRemovalNotice;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.admit.Batch;
import io.rowtide.sink.apply.admit.Misfit;
import io.rowtide.sink.fault.BadValue;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.fault.MissingRow;
import io.rowtide.sink.hide.SinkRules;
import io.rowtide.sink.intake.DeadLetters;
import io.rowtide.sink.intake.Event;
import io.rowtide.sink.ledger.Entry;
import io.rowtide.sink.ledger.Outdated;
import io.rowtide.sink.store.jdbc.dialect.Session;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.util.function.BooleanSupplier;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drains a lane into its mirror, a transaction for each batch, and decides what each failure means.
 * Nothing is blamed on a table or a record until the mirror has been surveyed afresh.
 */
public final class Applier {
  private static final Logger log = LoggerFactory.getLogger(Applier.class);

  /** Tasks race to make schema, ledger, entries, mirror and versions. One can lose each race. */
  private static final int MOST_SETBACKS = 16;

  /** How many batches after a conflict do not rely on their new rows being absent. */
  private static final int WARY_BATCHES = 16;

  private final Lane lane;
  private final Settings settings;
  private final SinkRules rules;
  private final DeadLetters deadLetters;
  private final BooleanSupplier severalPartitions;
  private @Nullable Mirror mirror;
  private boolean surveyedAfresh;
  private int limit = Integer.MAX_VALUE;
  private int waryBatches;
  private long deadLetter = -1;

  public Applier(
      Lane lane,
      Settings settings,
      SinkRules rules,
      DeadLetters deadLetters,
      BooleanSupplier severalPartitions) {
    this.rules = rules;
    this.lane = lane;
    this.settings = settings;
    this.deadLetters = deadLetters;
    this.severalPartitions = severalPartitions;
  }

  public Lane lane() {
    return lane;
  }

  /** Whether an entry has this sink's present transforms. */
  public boolean hasRulesOf(Entry entry) {
    return rules
        .describe(lane.source().table(), lane.source().topic())
        .equals(entry.transforms().rules());
  }

  /** Has the next drain survey the mirror afresh and write its entry, even with no event. */
  public void recheck() {
    mirror = null;
    lane.requireEntry();
  }

  /**
   * Writes all that is waiting.
   *
   * @throws SQLException for an outage, after which the session must not be used again
   * @throws Blocked if the table cannot go on
   */
  public void drain(Session session) throws SQLException {
    surveyedAfresh = false;
    int setbacks = 0;
    while (lane.hasWork()) {
      try {
        writeOrBlock(session, setbacks >= MOST_SETBACKS);
        setbacks = 0;
      } catch (Outdated outdated) {
        session.connection().rollback();
        mirror = null;
        if (++setbacks > 2 * MOST_SETBACKS) {
          throw new SQLTransactionRollbackException(
              "another task keeps changing the ledger entry. Check that only one connector writes to this mirror",
              "40001");
        }
      }
    }
  }

  private void writeOrBlock(Session session, boolean lastTry) throws SQLException, Outdated {
    Blocked blocked;
    try {
      writeBatch(session);
      return;
    } catch (SQLException failure) {
      if (session.database().isTransient(failure)) {
        throw failure;
      } else if (!lastTry) {
        throw new Outdated();
      }
      blocked =
          new Blocked(
              "Cannot write the mirror of %s: %s Fix that, then restart the task; nothing is lost."
                  .formatted(lane.source().table(), session.database().describe(failure)));
    } catch (Blocked obstacle) {
      blocked = obstacle;
    }
    if (!surveyedAfresh) {
      throw new Outdated();
    }
    session.connection().rollback();
    record(session, blocked);
    throw blocked;
  }

  private void writeBatch(Session session) throws SQLException, Outdated {
    Mirror current = mirror(session);
    lane.standAt(current.nextOffset());
    Lane.Notice notice = lane.notice();
    if (!lane.hasWork()) {
      // The ledger has gone back, and the partition must be read again.
      return;
    } else if (notice != null) {
      depart(current, notice);
      return;
    } else if (current.isLost()) {
      lane.loseMirror();
    }
    Batch batch = lane.admit(limit, current.progress());
    if (lane.isNews(batch)) {
      try {
        Attempt attempt =
            new Attempt(
                waryBatches == 0, deadLetter, lane.unreadable(), lane.readOffsetAfter(batch));
        current.write(batch, attempt, lane.troubleOf(batch), lane.origin());
      } catch (BadValue fault) {
        session.connection().rollback();
        narrowDown(batch, fault);
        return;
      } catch (MissingRow missing) {
        session.connection().rollback();
        findMissingRow(batch);
        return;
      }
    }
    lane.settle(batch, current.nextOffset());
    limit = (int) Math.min(Integer.MAX_VALUE, 2L * limit);
    waryBatches = Math.max(0, waryBatches - 1);
  }

  private void depart(Mirror current, Lane.Notice notice) throws SQLException, Outdated {
    TableRemovalNotice departure = notice.departure();
    if (departure.seq() <= current.progress().seq() || lane.hasGapAfter(notice)) {
      lane.dropNotice();
      return;
    }
    boolean complete = lane.allowsGaps() || !current.lacksEventsBefore(departure);
    if (complete) {
      current.orphan(departure);
    }
    lane.settle(notice, complete);
  }

  /** Halves the batch down to the update whose row is missing, and opens a gap there. */
  private void findMissingRow(Batch batch) throws Outdated {
    if (!surveyedAfresh) {
      throw new Outdated();
    } else if (batch.admitted().size() > 1) {
      limit = batch.admitted().size() / 2;
    } else {
      lane.reject(batch.admitted().get(0).event(), Misfit.ROW_MISSING);
    }
  }

  private Mirror mirror(Session session) throws SQLException, Outdated {
    if (mirror == null || !mirror.isSeenThrough(session)) {
      mirror = null;
      surveyedAfresh = true;
      mirror =
          new Mirror(
              session,
              lane.source(),
              settings,
              rules,
              severalPartitions.getAsBoolean(),
              lane.meter());
    }
    return mirror;
  }

  /** Halves the batch until it succeeds, as one does whose rows only clash with each other. */
  private void narrowDown(Batch batch, BadValue fault) throws Outdated {
    boolean wasTrusting = waryBatches == 0;
    waryBatches = WARY_BATCHES;
    if (wasTrusting || !surveyedAfresh) {
      throw new Outdated();
    } else if (batch.admitted().size() > 1) {
      limit = batch.admitted().size() / 2;
      return;
    }
    Event event = batch.admitted().get(0).event();
    String reason =
        "Cannot write the row of %s at %s: %s"
            .formatted(lane.source().table(), lane.source().at(event.offset()), fault.getMessage());
    SinkRecord original = event.original();
    if (original == null) {
      throw new Blocked(reason + " Then restart the task; nothing is lost. " + DeadLetters.ADVICE);
    }
    deadLetters.send(original, reason);
    log.warn("Sent a record to the dead-letter queue. {}", reason);
    deadLetter = event.offset();
    limit = 1;
  }

  /** The ledger itself may be what is wrong, and that must not hide the first cause. */
  private void record(Session session, Blocked blocked) throws SQLException, Outdated {
    if (mirror == null) {
      return;
    }
    try {
      mirror.block(String.valueOf(blocked.getMessage()));
    } catch (SQLException failure) {
      if (session.database().isTransient(failure)) {
        throw failure;
      }
      session.connection().rollback();
      throw new Blocked(
          "%s Nor could the ledger record this: %s"
              .formatted(blocked.getMessage(), session.database().describe(failure)));
    }
  }
}
