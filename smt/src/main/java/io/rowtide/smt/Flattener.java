package io.rowtide.smt;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import io.rowtide.core.envelope.FlatColumnNames;
import io.rowtide.core.envelope.RecordFormat;
import io.rowtide.core.envelope.RecordReader;
import io.rowtide.core.envelope.RecordWriter;
import io.rowtide.smt.event.FatalTransformError;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Flattens one topic's records for {@link ChangeColumns}. What a row leaves out of its event goes
 * into a header. For one thread.
 */
final class Flattener {
  /**
   * Rows of one table can alternate between shapes that differ only in where their types came from.
   */
  private static final int MOST_VERSIONS = 8;

  private record Version(Shape shape, RecordFormat format, RecordWriter writer) {}

  private record Deleted(Object key, Change change, RecordWriter writer) {}

  private final FlatColumnNames names;
  private final RecordReader reader = new RecordReader();
  private final Deque<Version> versions = new ArrayDeque<>();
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
    for (Version version : versions) {
      if (version.shape().equals(shape) && version.format().equals(format)) {
        return version.writer();
      }
    }
    if (!(format instanceof RecordFormat.Envelope envelope)) {
      throw new DataException(
          "It is a row already. Remove ChangeColumns, or the transform before it that unwraps events.");
    }
    if (versions.size() == MOST_VERSIONS) {
      versions.removeLast();
    }
    RecordWriter writer = new RecordFormat.Flat(envelope.origin(), names).writer(shape, topic);
    versions.addFirst(new Version(shape, format, writer));
    return writer;
  }
}
