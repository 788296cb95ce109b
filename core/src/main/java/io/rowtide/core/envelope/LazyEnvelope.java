package io.rowtide.core.envelope;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import java.util.Objects;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record's value that is built only when something asks for it. Until then nothing can have
 * changed it, so the next of Rowtide's transforms takes the {@link Change} as it is, and a chain of
 * them reads and writes the envelope once. Any other transform, predicate or converter calls {@code
 * value()} and gets an ordinary struct, which from then on is all that counts. Connect's {@code
 * toString()} reads a private field, and so shows the value as null. For one thread.
 */
final class LazyEnvelope {
  private final RecordWriter.Envelopes envelopes;
  private final Change change;
  private @Nullable Struct value;

  LazyEnvelope(RecordWriter.Envelopes envelopes, Change change) {
    this.envelopes = envelopes;
    this.change = change;
  }

  /**
   * Whether the envelope is sure to be built without failure, and to read back as this change. A
   * record of another class than Connect's own may hold more than can be copied here.
   */
  static boolean suits(ConnectRecord<?> record, Change change) {
    Row before = change.before();
    Class<?> type = record.getClass();
    return (type == SourceRecord.class || type == SinkRecord.class || in(record) != null)
        && change.op() != Op.TRUNCATE
        && StructWriter.isPlain(change.after())
        && (before == null || (StructWriter.isPlain(before) && before.hasKey(change.shape())));
  }

  /** Null unless the record has a lazy value that nothing has asked for. */
  static @Nullable LazyEnvelope unbuiltIn(ConnectRecord<?> record) {
    LazyEnvelope lazy = in(record);
    return lazy != null && lazy.value == null ? lazy : null;
  }

  private static @Nullable LazyEnvelope in(ConnectRecord<?> record) {
    if (record instanceof LazySourceRecord source) {
      return source.lazy;
    }
    return record instanceof LazySinkRecord sink ? sink.lazy : null;
  }

  Change change() {
    return change;
  }

  RecordFormat format() {
    return envelopes.format();
  }

  /** A copy of a record that {@link #suits}, with this value. */
  @SuppressWarnings("unchecked") // R is SourceRecord or SinkRecord, as the record is.
  <R extends ConnectRecord<R>> R into(R record, @Nullable Struct key, Headers headers) {
    Schema schema = envelopes.writer().valueSchema();
    return (R)
        (record instanceof SourceRecord source
            ? new LazySourceRecord(source, key, schema, this, headers)
            : new LazySinkRecord((SinkRecord) record, key, schema, this, headers));
  }

  private Struct value() {
    if (value == null) {
      value = envelopes.writer().value(change, System.currentTimeMillis());
    }
    return value;
  }

  private static final class LazySourceRecord extends SourceRecord {
    private final LazyEnvelope lazy;

    LazySourceRecord(
        SourceRecord from,
        @Nullable Struct key,
        Schema schema,
        LazyEnvelope lazy,
        Headers headers) {
      super(
          from.sourcePartition(),
          from.sourceOffset(),
          from.topic(),
          from.kafkaPartition(),
          key == null ? null : key.schema(),
          key,
          schema,
          null,
          from.timestamp(),
          headers);
      this.lazy = lazy;
    }

    @Override
    public Object value() {
      return lazy.value();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof LazySourceRecord that
          && super.equals(that)
          && value().equals(that.value());
    }

    @Override
    public int hashCode() {
      return Objects.hash(super.hashCode(), value());
    }
  }

  private static final class LazySinkRecord extends SinkRecord {
    private final LazyEnvelope lazy;

    LazySinkRecord(
        SinkRecord from, @Nullable Struct key, Schema schema, LazyEnvelope lazy, Headers headers) {
      super(
          from.topic(),
          from.kafkaPartition(),
          key == null ? null : key.schema(),
          key,
          schema,
          null,
          from.kafkaOffset(),
          from.timestamp(),
          from.timestampType(),
          headers,
          from.originalTopic(),
          from.originalKafkaPartition(),
          from.originalKafkaOffset());
      this.lazy = lazy;
    }

    @Override
    public Object value() {
      return lazy.value();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof LazySinkRecord that
          && super.equals(that)
          && value().equals(that.value());
    }

    @Override
    public int hashCode() {
      return Objects.hash(super.hashCode(), value());
    }
  }
}
