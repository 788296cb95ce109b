package io.rowtide.core.envelope;

import io.rowtide.core.change.Shape;

/** How a record holds its change. A transform writes the form that it read. */
public sealed interface Form {
  /** Keep the writer for as long as form, shape and topic are equal. */
  RecordWriter writer(Shape shape, String topic);

  /** Debezium's are written back as Rowtide's, with no chain. */
  record Envelope(Origin origin) implements Form {
    @Override
    public RecordWriter writer(Shape shape, String topic) {
      EnvelopeWriter envelopes = new EnvelopeWriter(origin, shape, topic);
      return new RecordWriter(
          new RowWriter(shape, topic), (change, nowMs, headers) -> envelopes.value(change, nowMs));
    }
  }

  /** A row and three more fields, with the rest of the event in a header. */
  record Flat(Origin origin, FlatNames names) implements Form {
    @Override
    public RecordWriter writer(Shape shape, String topic) {
      RowWriter rows = new RowWriter(shape, topic);
      return new RecordWriter(rows, new FlatWriter(this, shape, topic, rows));
    }
  }

  /** Just a row, which replaces that of its key. A tombstone deletes it. */
  record Plain() implements Form {
    @Override
    public RecordWriter writer(Shape shape, String topic) {
      RowWriter rows = new RowWriter(shape, topic);
      return new RecordWriter(rows, new PlainWriter(rows));
    }
  }
}
