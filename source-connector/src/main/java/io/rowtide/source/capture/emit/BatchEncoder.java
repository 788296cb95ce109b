package io.rowtide.source.capture.emit;

import io.rowtide.core.batch.BatchEnvelope;
import io.rowtide.core.batch.BatchLimits;
import io.rowtide.core.batch.BatchRecord;
import io.rowtide.core.batch.BatchWriter;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.read.TableFaultException;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.Optional;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/** Gathers a table's changes, and makes as few records of them as will fit in Kafka. */
final class BatchEncoder implements RecordEncoder {
  /** A record's bytes are also held as its converter wrote them, and in the producer's buffer. */
  private static final int COPIES = 4;

  private final String topic;
  private final PendingRecords pending;
  private final SourceTransforms transforms;
  private final BatchWriter writer = new BatchWriter();
  private @Nullable BatchEnvelope open;

  BatchEncoder(Settings settings, TableId table, String topic, PendingRecords pending) {
    Optional<TableRefusal> refusal = BatchRequirements.refusal(settings, table);
    if (refusal.isPresent()) {
      throw TableFaultException.of(table, refusal.get());
    }
    this.topic = topic;
    this.pending = pending;
    transforms = new SourceTransforms(settings, topic);
  }

  @Override
  public long add(BatchEnvelope changes, long nowMs) {
    BatchEnvelope next = transforms.apply(changes);
    long bytes = 0;
    for (Change change : next.changes()) {
      check(next.shape(), change);
      bytes += change.bytes();
    }
    if (open != null && open.isLike(next)) {
      open.changes().addAll(next.changes());
    } else {
      seal(nowMs);
      open = next.with(new ArrayList<>(next.changes()));
    }
    return bytes;
  }

  private static void check(Shape shape, Change change) {
    if (change.op() != Op.TRUNCATE && !change.row().hasKey(shape)) {
      throw TableFaultException.of(
          shape.table(),
          "a row has no value in its key %s.".formatted(shape.keyNames()),
          Remedy.of(
              RemedyStep.sourceSetting(
                  SourceSettings.KEY_COLUMNS, "<columns that are never NULL>")));
    } else if (BatchLimits.isTooLarge(change.before()) || BatchLimits.isTooLarge(change.after())) {
      throw TableFaultException.of(
          shape.table(),
          "a row is past the limit of %d MiB.".formatted(BatchLimits.ROW_BYTES >> 20),
          Remedy.of(RemedyStep.manual("make that row smaller")),
          Remedy.of(
              RemedyStep.sourceSetting(SourceSettings.COLUMNS_EXCLUDE, "<the large column>")));
    }
  }

  @Override
  public void seal(long nowMs) {
    BatchEnvelope changes = open;
    if (changes == null) {
      return;
    }
    open = null;
    for (BatchRecord batch : writer.write(changes, nowMs)) {
      EventRecord record =
          pending.add(
              topic,
              0,
              new SchemaAndValue(BatchRecord.KEY_SCHEMA, batch.key()),
              new SchemaAndValue(BatchRecord.SCHEMA, batch.value()),
              (long) COPIES * batch.value().length);
      batch.addTo(record.headers());
      MaskHeader.add(record, changes.hidden());
    }
  }
}
