package io.rowtide.smt;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import io.rowtide.core.envelope.FlatColumnNames;
import io.rowtide.core.envelope.RecordFormat;
import io.rowtide.core.envelope.RecordReader;
import io.rowtide.core.envelope.RecordWriter;
import io.rowtide.smt.event.FatalTransformError;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Flattens one topic's records for {@link ChangeColumns}. What a row leaves out of its event goes
 * into a header. For one thread.
 */
final class Flattener {
  private record Version(Shape shape, RecordFormat format, RecordWriter writer) {}

  private record Deleted(Object key, Change change, RecordWriter writer) {}

  private final FlatColumnNames names;
  private final RecordReader reader = new RecordReader();
  private @Nullable Version version;
  private @Nullable Deleted deleted;

  Flattener(FlatColumnNames names) {
    this.names = names;
  }

  <R extends ConnectRecord<R>> R apply(R record) {
    try {
      if (reader.isNotice(record)) {
        return record;
      } else if (RecordReader.isTombstone(record)) {
        // Debezium's keys change their schema here, and compaction needs the tombstone's to match.
        return deleted != null && deleted.key().equals(record.key())
            ? deleted.writer().tombstone(record, deleted.change())
            : record;
      }
      Change change = reader.read(record);
      RecordWriter writer = writerOf(change.shape(), reader.format(), record.topic());
      Object key = record.key();
      deleted = change.op() == Op.DELETE && key != null ? new Deleted(key, change, writer) : null;
      return writer.write(record, change);
    } catch (DataException fault) {
      throw new FatalTransformError(
          "ChangeColumns cannot flatten a record of topic %s. %s"
              .formatted(record.topic(), fault.getMessage()));
    } catch (RuntimeException fault) {
      throw FatalTransformError.of(record.topic(), fault);
    }
  }

  private RecordWriter writerOf(Shape shape, RecordFormat format, String topic) {
    if (version == null || !version.shape().equals(shape) || !version.format().equals(format)) {
      if (!(format instanceof RecordFormat.Envelope envelope)) {
        throw new DataException(
            "It is a row already. Remove ChangeColumns, or the transform before it that unwraps events.");
      }
      version =
          new Version(
              shape, format, new RecordFormat.Flat(envelope.origin(), names).writer(shape, topic));
    }
    return version.writer();
  }
}
