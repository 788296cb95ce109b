package io.rowtide.sink.intake;

import io.rowtide.core.batch.BatchAssembler;
import io.rowtide.core.batch.BatchEnvelope;
import io.rowtide.core.batch.BatchReader;
import io.rowtide.core.batch.BatchRecord;
import io.rowtide.core.batch.BatchWriter;
import io.rowtide.core.batch.SourceRecordFormat;
import io.rowtide.core.batch.TransformedBatch;
import io.rowtide.core.chain.Link;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.rule.BatchTransforms;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.fault.TableBlockedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Turns one partition's batch records into changes, and takes them through the transforms. */
final class BatchDecoder {
  private final Settings settings;
  private final BatchAssembler assembler = new BatchAssembler();
  private final BatchReader reader = new BatchReader();
  private boolean transformsChecked;

  /** The offset of the first part of the last batch, or of any that was unfinished before it. */
  private long firstOffset;

  BatchDecoder(Settings settings) {
    this.settings = settings;
  }

  /**
   * Empty for a part that completes no batch.
   *
   * @throws DataException if the record cannot be read
   * @throws TableBlockedException for a transform's fault. A dead letter would be untransformed.
   */
  Optional<BatchEnvelope> decode(SinkRecord record) {
    requireSightedTransforms(record);
    firstOffset = Math.min(record.originalKafkaOffset(), assembler.firstOffset());
    return assembler
        .add(record, record.originalKafkaOffset())
        .map(container -> transform(record, reader.read(container, MaskHeader.textOf(record))));
  }

  private void requireSightedTransforms(SinkRecord record) {
    if (transformsChecked) {
      return;
    }
    Optional<TransformConfig> blind = new BatchTransforms(settings, record.originalTopic()).blind();
    if (blind.isPresent()) {
      throw new TableBlockedException(
          Fault.of(
              FaultKind.UNREADABLE_RECORD,
              null,
              "Topic %s has batches. %s"
                  .formatted(record.originalTopic(), BatchTransforms.explain(blind.get())),
              BatchTransforms.REMEDY,
              Remedy.of(
                  RemedyStep.sourceSetting(SourceRecordFormat.SETTING, "event"),
                  RemedyStep.manual("move the sink's offset to the topic's end"),
                  RemedyStep.RESNAPSHOT)));
    }
    transformsChecked = true;
  }

  private static BatchEnvelope transform(SinkRecord record, BatchEnvelope batch) {
    try {
      return TransformedBatch.apply(record.value(), batch);
    } catch (DataException refusal) {
      throw refusal(record, batch.shape().table(), String.valueOf(refusal.getMessage()));
    }
  }

  /** For a record of either format that a transform refuses. */
  static TableBlockedException refusal(SinkRecord record, @Nullable TableId table, String reason) {
    return new TableBlockedException(
        Fault.of(
            FaultKind.UNREADABLE_RECORD,
            table,
            "A transform refuses offset %s of topic %s. %s"
                .formatted(record.originalKafkaOffset(), record.originalTopic(), reason)));
  }

  /** Takes each record's last change, of either format, once it is decoded. */
  void pass(Change last) {
    Link link = last.link();
    if (link != null) {
      assembler.pass(link.position());
    }
  }

  /** Where to read from, to get the last batch again. */
  long firstOffset() {
    return firstOffset;
  }

  /** The offset of the first part whose batch is unfinished, or else the greatest there is. */
  long firstUnfinished() {
    return assembler.firstOffset();
  }

  long unfinishedBytes() {
    return assembler.bytes();
  }

  /** A row that the target refuses is set aside as a batch of its own. */
  static RecordPlace.Letter letterOf(SinkRecord record, BatchEnvelope facts, long timestampMs) {
    // The letter outlives the record's bytes.
    String topic = record.originalTopic();
    int partition = record.originalKafkaPartition();
    long offset = record.originalKafkaOffset();
    return change -> {
      List<SinkRecord> letters = new ArrayList<>();
      for (BatchRecord part : new BatchWriter().write(facts.with(List.of(change)), timestampMs)) {
        SinkRecord letter =
            new SinkRecord(
                topic,
                partition,
                BatchRecord.KEY_SCHEMA,
                part.key(),
                BatchRecord.SCHEMA,
                part.value(),
                offset,
                timestampMs,
                TimestampType.CREATE_TIME);
        part.addTo(letter.headers());
        MaskHeader.add(letter, facts.hidden());
        letters.add(letter);
      }
      return letters;
    };
  }
}
