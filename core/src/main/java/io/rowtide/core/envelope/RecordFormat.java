package io.rowtide.core.envelope;

import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import java.util.List;
import org.apache.kafka.connect.data.Schema;

/** How a record holds its change. A transform writes the format that it read. */
public sealed interface RecordFormat {
  /** Keep the writer for as long as format, shape and topic are equal. */
  RecordWriter writer(Shape shape, String topic);

  /** Debezium's are written back as Rowtide's, with no chain. */
  record Envelope(SourceInfo origin) implements RecordFormat {
    @Override
    public RecordWriter writer(Shape shape, String topic) {
      return new RecordWriter(
          new StructWriter(shape, topic),
          new RecordWriter.Envelopes(this, new EnvelopeWriter(origin, shape, topic)));
    }
  }

  /** A row and three more fields, with the rest of the event in a header. */
  record Flat(SourceInfo origin, FlatColumnNames names) implements RecordFormat {
    @Override
    public RecordWriter writer(Shape shape, String topic) {
      StructWriter rows = new StructWriter(shape, topic);
      return new RecordWriter(rows, new FlatWriter(this, shape, topic, rows));
    }
  }

  /** Just a row, which replaces that of its key. A tombstone deletes it. */
  record Plain() implements RecordFormat {
    /** The topic's last two parts. One that has no two is a table of the schema {@code topic}. */
    public static TableId tableOf(String topic) {
      List<String> parts = List.of(topic.split("\\.", -1));
      int last = parts.size() - 1;
      return last == 0 || parts.get(last).isEmpty() || parts.get(last - 1).isEmpty()
          ? new TableId("topic", topic)
          : new TableId(parts.get(last - 1), parts.get(last));
    }

    @Override
    public RecordWriter writer(Shape shape, String topic) {
      StructWriter rows = new StructWriter(shape, topic);
      Schema schema = rows.rowSchema().build();
      return new RecordWriter(
          rows,
          (change, nowMs, headers) ->
              change.after() == null ? null : rows.row(schema, change.row()));
    }
  }
}
