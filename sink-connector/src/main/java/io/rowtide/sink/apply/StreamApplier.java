package io.rowtide.sink.apply;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.TableRemovalNotice;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.admit.AdmittedBatch;
import io.rowtide.sink.apply.admit.Gap;
import io.rowtide.sink.apply.admit.GapCause;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.intake.DeadLetters;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.masking.SinkRules;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.StoreException;
import java.util.function.BooleanSupplier;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drains a stream's buffer into its mirror, a commit for each batch, and decides what each outcome
 * means. Nothing is blamed on a table or a record until the mirror's state has been read afresh.
 */
public final class StreamApplier {
  private static final Logger log = LoggerFactory.getLogger(StreamApplier.class);

  /** Tasks race to make schema, ledger, entries, mirror and versions. One can lose each race. */
  private static final int MOST_SETBACKS = 16;

  /** How many batches after a rejection do not rely on their new rows being absent. */
  private static final int WARY_BATCHES = 16;

  /** What follows a try at the next batch. */
  private enum Next {
    GO_ON,
    READ_STATE_AGAIN
  }

  private final StreamBuffer buffer;
  private final StreamPartition stream;
  private final String routedTopic;
  private final Settings settings;
  private final SinkRules rules;
  private final DeadLetters deadLetters;
  private final BooleanSupplier severalPartitions;

  private @Nullable MirrorWriter writer;
  private boolean readAfresh;
  private int limit = Integer.MAX_VALUE;
  private int waryBatches;
  private long deadLetter = -1;

  /** Takes the topic's name after transforms, of which the mirror's name may be made. */
  public StreamApplier(
      StreamBuffer buffer,
      String routedTopic,
      Settings settings,
      SinkRules rules,
      DeadLetters deadLetters,
      BooleanSupplier severalPartitions) {
    this.buffer = buffer;
    this.routedTopic = routedTopic;
    this.settings = settings;
    this.rules = rules;
    this.deadLetters = deadLetters;
    this.severalPartitions = severalPartitions;
    stream = buffer.stream();
  }

  public StreamBuffer buffer() {
    return buffer;
  }

  public String routedTopic() {
    return routedTopic;
  }

  /** Whether an entry has this sink's present transforms. */
  public boolean hasRulesOf(LedgerEntry entry) {
    return rules.describe(stream.table(), stream.topic()).equals(entry.transforms().rules());
  }

  /** Has the next drain read the mirror's state afresh and write its entry, even with no event. */
  public void recheck() {
    writer = null;
    buffer.requireEntry();
  }

  /**
   * Writes all that is waiting.
   *
   * @throws StoreException for an outage, after which the store must not be used again
   * @throws TableBlockedException if the table cannot go on
   */
  public void drain(MirrorStore store) throws StoreException {
    readAfresh = false;
    int setbacks = 0;
    while (buffer.hasWork()) {
      if (writeOrBlock(store, setbacks >= MOST_SETBACKS) == Next.GO_ON) {
        setbacks = 0;
        continue;
      }
      writer = null;
      if (++setbacks > 2 * MOST_SETBACKS) {
        throw new StoreException(
            StoreException.Reason.OUTAGE,
            "another task keeps changing the ledger entry. Check that only one connector writes to this mirror.");
      }
    }
  }

  private Next writeOrBlock(MirrorStore store, boolean lastTry) throws StoreException {
    TableBlockedException blocked;
    try {
      return writeBatch(store);
    } catch (StoreException failure) {
      if (failure.isTransient()) {
        throw failure;
      } else if (!lastTry) {
        return Next.READ_STATE_AGAIN;
      }
      blocked =
          new TableBlockedException(
              "Cannot write the mirror of %s: %s Fix that, then restart the task; nothing is lost."
                  .formatted(stream.table(), failure.getMessage()));
    } catch (TableBlockedException obstacle) {
      blocked = obstacle;
    }
    if (!readAfresh || !record(blocked)) {
      return Next.READ_STATE_AGAIN;
    }
    throw blocked;
  }

  private Next writeBatch(MirrorStore store) throws StoreException {
    MirrorWriter current = writer(store);
    if (current == null) {
      return Next.READ_STATE_AGAIN;
    }
    buffer.standAt(current.entry().nextOffset());
    StreamBuffer.Notice notice = buffer.notice();
    if (!buffer.hasWork()) {
      // The ledger has gone back, and the partition must be read again.
      return Next.GO_ON;
    } else if (notice != null) {
      return depart(current, notice);
    } else if (current.isLost()) {
      buffer.loseMirror();
    }
    AdmittedBatch batch = buffer.admit(limit, current.entry().progress());
    if (buffer.isNews(batch)) {
      Gap gap = batch.gap();
      Outcome outcome =
          current.write(
              batch,
              new WriteAttempt(
                  waryBatches == 0,
                  batch.size() > 0 && batch.events().offset(0) == deadLetter,
                  buffer.unreadable(),
                  buffer.readOffsetAfter(batch),
                  gap == null ? null : LedgerStatus.gap(gap.fault(stream))),
              buffer.origin());
      if (outcome instanceof Outcome.Rejected rejected) {
        return findBadRow(batch, rejected.fault());
      } else if (outcome instanceof Outcome.RowMissing) {
        return findMissingRow(batch);
      } else if (!outcome.isCommitted()) {
        return Next.READ_STATE_AGAIN;
      }
    }
    buffer.settle(batch, current.entry().nextOffset());
    limit = (int) Math.min(Integer.MAX_VALUE, 2L * limit);
    waryBatches = Math.max(0, waryBatches - 1);
    return Next.GO_ON;
  }

  /** Null if the state changed while it was being read. */
  private @Nullable MirrorWriter writer(MirrorStore store) throws StoreException {
    if (writer == null || !writer.uses(store)) {
      writer = null;
      readAfresh = true;
      TableId mirror = MirrorOwnership.mirrorOf(store, settings, stream.table(), routedTopic);
      MirrorHandle handle = MirrorHandle.open(store, mirror, stream, buffer.metrics());
      if (handle != null) {
        MirrorWriter opened =
            new MirrorWriter(handle, settings, rules, severalPartitions.getAsBoolean());
        writer = opened.followRules().isCommitted() ? opened : null;
      }
    }
    return writer;
  }

  private Next depart(MirrorWriter current, StreamBuffer.Notice notice) throws StoreException {
    TableRemovalNotice departure = notice.departure();
    if (departure.seq() <= current.entry().progress().seq()
        || buffer.gaps().holdsEventAfter(notice.offset())) {
      buffer.dropNotice();
      return Next.GO_ON;
    }
    boolean complete = buffer.gaps().areAllowed() || !current.lacksEventsBefore(departure);
    if (complete && !current.orphan(departure).isCommitted()) {
      return Next.READ_STATE_AGAIN;
    }
    buffer.settle(notice, complete);
    return Next.GO_ON;
  }

  /** Halves the batch down to the update whose row is missing, and opens a gap there. */
  private Next findMissingRow(AdmittedBatch batch) {
    if (!readAfresh) {
      return Next.READ_STATE_AGAIN;
    } else if (batch.size() > 1) {
      limit = batch.size() / 2;
    } else {
      buffer.reject(batch.events().offset(0), GapCause.ROW_MISSING);
    }
    return Next.GO_ON;
  }

  /** Halves the batch until it succeeds, as one does whose rows only clash with each other. */
  private Next findBadRow(AdmittedBatch batch, BadValueException fault) {
    boolean wasTrusting = waryBatches == 0;
    waryBatches = WARY_BATCHES;
    if (wasTrusting || !readAfresh) {
      return Next.READ_STATE_AGAIN;
    } else if (batch.size() > 1) {
      limit = batch.size() / 2;
      return Next.GO_ON;
    }
    long offset = batch.events().offset(0);
    String reason =
        "Cannot write the row of %s at %s: %s"
            .formatted(stream.table(), stream.at(offset), fault.getMessage());
    SinkRecord original = batch.events().original(0);
    if (original == null) {
      throw new TableBlockedException(
          reason + " Then restart the task; nothing is lost. " + DeadLetters.ADVICE);
    }
    deadLetters.send(original, reason);
    log.warn("Sent a record to the dead-letter queue. {}", reason);
    deadLetter = offset;
    limit = 1;
    return Next.GO_ON;
  }

  /**
   * Puts a block in the ledger, and returns false if the state that it rests on is out of date. The
   * ledger itself may be what is wrong, and that must not hide the first cause.
   */
  private boolean record(TableBlockedException blocked) throws StoreException {
    try {
      return writer == null || writer.block(blocked.fault()).isCommitted();
    } catch (StoreException failure) {
      if (failure.isTransient()) {
        throw failure;
      }
      throw new TableBlockedException(
          "%s Nor could the ledger record this: %s"
              .formatted(blocked.getMessage(), failure.getMessage()));
    }
  }
}
