package io.rowtide.sink.apply;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.TableRemovalNotice;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.admit.AdmittedBatch;
import io.rowtide.sink.apply.admit.Gap;
import io.rowtide.sink.apply.admit.GapCause;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.intake.DeadLetters;
import io.rowtide.sink.intake.RecordPlace;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.masking.SinkRules;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.StoreException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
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
  private @Nullable Change deadLetter;

  /** The first event of the last batch. Those before it need no writing. */
  private @Nullable Change firstAdmitted;

  /** If that batch is refused, what a later snapshot may take the place of. */
  private @Nullable Position skippable;

  /** Whether the next drain is another try at what has failed before. */
  private boolean triesAgain;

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

  /** The name that the settings give its mirror. */
  public TableId mirror(MirrorStore store) throws StoreException {
    return MirrorOwnership.named(store, settings, stream.table(), routedTopic);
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

  /** Holds the stream up, and frees most of its buffer. */
  public void block(Fault fault) {
    buffer.events().block(new StreamBlock(fault, null));
    buffer.metrics().failed();
  }

  /** Has the next drain try a blocked stream again. Returns what puts the block back. */
  public Runnable unblock() {
    StreamBlock block = buffer.events().unblock();
    triesAgain = true;
    recheck();
    return () -> buffer.events().block(block);
  }

  /**
   * Writes all that is waiting, or else blocks the stream.
   *
   * @throws StoreException for an outage
   */
  public void drain(MirrorStore store) throws StoreException {
    readAfresh = false;
    int setbacks = triesAgain ? MOST_SETBACKS : 0;
    triesAgain = false;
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
    Fault fault;
    skippable = null;
    firstAdmitted = null;
    try {
      return writeBatch(store);
    } catch (StoreException failure) {
      if (failure.isTransient()) {
        throw failure;
      } else if (!lastTry) {
        return Next.READ_STATE_AGAIN;
      }
      fault = ApplyFaults.refused(stream.table(), failure);
    } catch (RuntimeException obstacle) {
      fault = store.reword(ApplyFaults.of(stream.table(), obstacle));
    }
    return block(new StreamBlock(fault, skippable));
  }

  private Next writeBatch(MirrorStore store) throws StoreException {
    MirrorWriter current = writer(store);
    if (current == null) {
      return Next.READ_STATE_AGAIN;
    }
    buffer.standAt(current.entry());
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
    firstAdmitted = batch.size() > 0 ? batch.first() : null;
    skippable = StreamBlock.skippable(batch, settings.get(SinkSettings.WRITE_MODE, stream.table()));
    if (buffer.isNews(batch)) {
      Gap gap = batch.gap();
      Outcome outcome =
          current.write(
              batch,
              new WriteAttempt(
                  waryBatches == 0,
                  firstAdmitted != null && firstAdmitted.equals(deadLetter),
                  buffer.unreadable(),
                  buffer.readOffsetAfter(batch),
                  gap == null ? null : LedgerStatus.gap(gap.fault(stream))),
              buffer.origin());
      if (outcome instanceof Outcome.Rejected rejected) {
        return findBadRow(batch, rejected.fault());
      } else if (outcome instanceof Outcome.RowMissing) {
        return findGap(batch, GapCause.ROW_MISSING);
      } else if (outcome instanceof Outcome.RangeUnknown) {
        return findGap(batch, GapCause.RANGE_UNKNOWN);
      } else if (!outcome.isCommitted()) {
        return Next.READ_STATE_AGAIN;
      }
    }
    buffer.settle(batch, current.entry());
    deadLetter = null;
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
      MirrorHandle handle = MirrorHandle.open(store, settings, mirror, stream, buffer.metrics());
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

  /** Halves the batch down to the event that cannot take effect, and opens a gap there. */
  private Next findGap(AdmittedBatch batch, GapCause cause) {
    if (!readAfresh) {
      return Next.READ_STATE_AGAIN;
    } else if (batch.size() > 1) {
      limit = batch.size() / 2;
    } else {
      buffer.reject(batch.events(), cause);
    }
    return Next.GO_ON;
  }

  /** Halves the batch until it succeeds, as one does whose rows only clash with each other. */
  private Next findBadRow(AdmittedBatch batch, BadValueException fault) throws StoreException {
    boolean wasTrusting = waryBatches == 0;
    waryBatches = WARY_BATCHES;
    if (wasTrusting || !readAfresh) {
      return Next.READ_STATE_AGAIN;
    } else if (batch.size() > 1) {
      limit = batch.size() / 2;
      return Next.GO_ON;
    }
    long offset = batch.events().offset(0);
    RecordPlace.Letter letter = batch.events().place(0).letter();
    if (letter == null) {
      return block(
          ApplyFaults.rejected(
              stream, batch, fault, settings.get(SinkSettings.WRITE_MODE, stream.table())));
    }
    String reason = ApplyFaults.deadLetter(stream, offset, fault);
    deadLetters.send(letter.of(batch.first()), reason);
    log.warn("Sent a record to the dead-letter queue. {}", reason);
    deadLetter = batch.first();
    limit = 1;
    return Next.GO_ON;
  }

  /** Blocks the stream, unless the state that the fault rests on is out of date. */
  private Next block(StreamBlock block) throws StoreException {
    if (!readAfresh || (writer != null && !ApplyFaults.record(writer, block.fault()))) {
      return Next.READ_STATE_AGAIN;
    }
    Optional.ofNullable(firstAdmitted).ifPresent(buffer.events().queue()::dropBefore);
    buffer.events().block(block);
    buffer.metrics().failed();
    return Next.GO_ON;
  }
}
