package io.rowtide.sink.intake;

import io.rowtide.core.batch.BatchEnvelope;
import io.rowtide.core.batch.BatchRecord;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.envelope.ConverterFault;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.envelope.RecordFormat;
import io.rowtide.core.envelope.RecordReader;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.rule.RefusedEvents;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.fault.TableBlockedException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns one partition's records into events. */
public final class RecordDecoder {
  private static final Logger log = LoggerFactory.getLogger(RecordDecoder.class);

  /** Stands for a partition's form until one of its batches has been read. */
  private static final RecordFormat BATCHES =
      new RecordFormat.Envelope(new SourceInfo("", "", null));

  private final RecordReader reader = new RecordReader();
  private final TombstoneTracker tombstones = new TombstoneTracker();
  private final DeadLetters deadLetters;
  private final NullDefaultGuard defaults;
  private final BatchDecoder batches;
  private @Nullable RecordFormat form;

  /** What the last record held, if it was a batch, without its changes. */
  private @Nullable BatchEnvelope batch;

  private boolean chained;
  private @Nullable RowLookback lookback;
  private boolean warned;

  // Of the last row. A tombstone has no header.
  private String hiddenText = "";
  private Map<String, String> hidden = Map.of();

  public RecordDecoder(Settings settings, DeadLetters deadLetters) {
    this.deadLetters = deadLetters;
    batches = new BatchDecoder(settings);
    defaults = new NullDefaultGuard(settings);
  }

  /**
   * Whether the record is to be decoded. A notice is not, nor a tombstone that only repeats the
   * delete before it. Must see each record, in order.
   */
  public boolean wants(SinkRecord record) {
    if (reader.isNotice(record)) {
      return false;
    }
    if (lookback == null && form == null && needsRow(record)) {
      lookback = new RowLookback(record.originalKafkaOffset());
    }
    if (lookback != null && !resumes(lookback, record)) {
      return false;
    }
    requireNotRefused(record);
    return record.value() != null
        || form instanceof RecordFormat.Plain
        || (!chained && tombstones.hasLostItsDelete(record));
  }

  /**
   * The changes in a record. There are none in a part that completes no batch. Null if the record
   * went to the dead-letter queue.
   */
  public @Nullable List<Change> decode(SinkRecord record) {
    batch = null;
    try {
      if (BatchRecord.isBatch(record)) {
        return readBatch(record);
      }
      return List.of(record.value() == null ? readTombstone(record) : read(record));
    } catch (DataException fault) {
      deadLetters.send(List.of(record), reasonToSetAside(record, fault));
      return null;
    }
  }

  /** Puts the changes that were last decoded in a queue, with what their record says of them. */
  public void enqueue(List<Change> changes, SinkRecord record, EventQueue queue) {
    int last = changes.size() - 1;
    long sentMs = Objects.requireNonNullElse(record.timestamp(), changes.get(last).sourceTimeMs());
    long own = record.originalKafkaOffset();
    long offset = batch == null ? Math.min(own, batches.firstUnfinished()) : batches.firstOffset();
    batches.pass(changes.get(last));
    RecordPlace.Letter letter = deadLetters.isEnabled() ? letterOf(record, sentMs) : null;
    if (last > 0) {
      RecordPlace shared = new RecordPlace(offset, offset - 1, sentMs, letter);
      queue.add(changes.subList(0, last), hidden, shared);
    }
    long settled = Math.min(own, batches.firstUnfinished() - 1);
    queue.add(
        changes.subList(last, last + 1), hidden, new RecordPlace(offset, settled, sentMs, letter));
  }

  private RecordPlace.Letter letterOf(SinkRecord record, long sentMs) {
    return batch == null
        ? new RecordPlace.Original(record)
        : BatchDecoder.letterOf(record, batch, sentMs);
  }

  /** Where the partition must be read from after this batch, if not from its end. */
  public OptionalLong takeSeek() {
    return lookback == null ? OptionalLong.empty() : lookback.takeSeek();
  }

  /** Where the last event came from; null for a plain row, which does not say. */
  public @Nullable SourceInfo origin() {
    if (form instanceof RecordFormat.Envelope envelope) {
      return envelope.origin();
    }
    return form instanceof RecordFormat.Flat flat ? flat.origin() : null;
  }

  /** The bytes of the parts whose batches are unfinished. */
  public long unfinishedBytes() {
    return batches.unfinishedBytes();
  }

  /** Whether the partition is being searched for a row, and so is not read in order. */
  public boolean isLookingBack() {
    return lookback != null;
  }

  /** The first offset that was passed over and will come again, or else the greatest there is. */
  public long firstDeferred() {
    return lookback == null ? batches.firstUnfinished() : lookback.start();
  }

  private static void requireNotRefused(SinkRecord record) {
    Optional<String> refusal = RefusedEvents.reasonIn(record);
    if (refusal.isPresent()) {
      throw BatchDecoder.refusal(record, null, refusal.get());
    }
  }

  private Change readTombstone(SinkRecord record) {
    Change delete = reader.readTombstone(record);
    return form instanceof RecordFormat.Plain ? delete : tombstones.widen(delete);
  }

  private List<Change> readBatch(SinkRecord record) {
    noteBatches();
    BatchEnvelope whole = batches.decode(record).orElse(null);
    if (whole == null) {
      return List.of();
    }
    follow(whole.hidden());
    form = new RecordFormat.Envelope(whole.origin());
    batch = whole.with(List.of());
    return whole.changes();
  }

  private void noteBatches() {
    form = form instanceof RecordFormat.Envelope ? form : BATCHES;
    chained = true;
  }

  private void follow(String maskHeader) {
    if (!maskHeader.equals(hiddenText)) {
      hidden = MaskHeader.parse(maskHeader);
      hiddenText = maskHeader;
    }
  }

  private Change read(SinkRecord record) {
    Change change = reader.read(record);
    if (chained && reader.format() instanceof RecordFormat.Plain) {
      throw new DataException(
          "The record is a plain row, among a table's change events. Give its producer another topic.");
    }
    follow(MaskHeader.textOf(record));
    form = reader.format();
    chained = change.link() != null;
    if (!chained) {
      tombstones.follow(record, change);
    }
    if (!chained && change.after() != null) {
      Struct value = (Struct) record.value();
      defaults.check(
          form instanceof RecordFormat.Envelope ? value.getStruct("after") : value, change);
    }
    return change;
  }

  /**
   * Debezium's truncate does not give the key, and as a topic's first record it makes the mirror.
   */
  private boolean needsRow(SinkRecord record) {
    if (record.value() == null) {
      return record.key() != null;
    }
    return record.originalKafkaPartition() == 0
        && record.originalKafkaOffset() == 0
        && isBareTruncate(record);
  }

  private boolean isBareTruncate(SinkRecord record) {
    if (record.key() != null) {
      return false;
    }
    try {
      Change change = reader.read(record);
      return change.op() == Op.TRUNCATE && change.link() == null;
    } catch (DataException reportedWhenDecoded) {
      return false;
    }
  }

  private boolean resumes(RowLookback search, SinkRecord record) {
    RowLookback.Step step = search.next(record.originalKafkaOffset(), form != null);
    if (step == RowLookback.Step.RESUME) {
      lookback = null;
      if (form instanceof RecordFormat.Plain && record.originalKafkaOffset() > search.start()) {
        throw new TableBlockedException(
            Fault.of(
                FaultKind.GAP,
                null,
                "Tombstones of topic %s, partition %s, from offset %s, were removed from Kafka while they waited for a row. The mirror may still have their rows."
                    .formatted(
                        record.originalTopic(), record.originalKafkaPartition(), search.start()),
                Remedy.of(
                    RemedyStep.manual("delete those rows"),
                    RemedyStep.manual("move the sink's offset to " + record.originalKafkaOffset())),
                Remedy.of(RemedyStep.manual("mirror the topic anew"))));
      }
    } else if (step == RowLookback.Step.PEEK) {
      peek(search, record);
    }
    return step == RowLookback.Step.RESUME;
  }

  private void peek(RowLookback search, SinkRecord record) {
    boolean later = record.originalKafkaOffset() >= search.start();
    if (later) {
      requireNotRefused(record);
    }
    if (record.value() != null && !isBareTruncate(record)) {
      try {
        if (BatchRecord.isBatch(record)) {
          noteBatches();
        } else {
          read(record);
        }
      } catch (DataException fault) {
        if (later) {
          log.warn("Will set a record aside. {}", reasonToSetAside(record, fault));
        }
      }
      if (later && form != null) {
        search.foundLater();
      }
    } else if (record.value() == null && later && !warned) {
      warned = true;
      log.warn(
          "Topic {}, partition {}, has no row before its tombstone at offset {}. If its tombstones are deletes, they wait for its next row, which gives the table's columns.",
          record.originalTopic(),
          record.originalKafkaPartition(),
          record.originalKafkaOffset());
    }
  }

  /** Throws the reason instead, unless the record may go to the dead-letter queue. */
  private String reasonToSetAside(SinkRecord record, DataException fault) {
    String reason =
        "Cannot read offset %s of topic %s, partition %s. %s"
            .formatted(
                record.originalKafkaOffset(),
                record.originalTopic(),
                record.originalKafkaPartition(),
                fault.getMessage());
    if (fault instanceof ConverterFault) {
      throw new TableBlockedException(Fault.of(FaultKind.UNREADABLE_RECORD, null, reason));
    } else if (!deadLetters.isEnabled()) {
      throw new TableBlockedException(
          Fault.of(FaultKind.UNREADABLE_RECORD, null, reason, DeadLetters.REMEDY));
    }
    return reason;
  }
}
