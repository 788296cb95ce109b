package io.rowtide.core.envelope;

import io.rowtide.core.change.Change;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/** Puts changes of one shape into records of one {@link RecordFormat}. For one thread. */
public final class RecordWriter {
  /** A format's value, for which it may add headers. */
  interface Values {
    @Nullable Struct of(Change change, long nowMs, Headers headers);
  }

  record Envelopes(RecordFormat.Envelope format, EnvelopeWriter writer) implements Values {
    @Override
    public Struct of(Change change, long nowMs, Headers headers) {
      return writer.value(change, nowMs);
    }
  }

  private final StructWriter rows;
  private final Values values;

  RecordWriter(StructWriter rows, Values values) {
    this.rows = rows;
    this.values = values;
  }

  /** The record with the change in place of its own, of which no header keeps a value. */
  public <R extends ConnectRecord<R>> R write(R record, Change change) {
    Headers headers = withoutValues(record.headers());
    return with(record, change, values.of(change, System.currentTimeMillis(), headers), headers);
  }

  /** As {@link #write}, but where it can, it leaves the value to a {@link LazyEnvelope}. */
  public <R extends ConnectRecord<R>> R writeLazily(R record, Change change) {
    return values instanceof Envelopes envelopes
            && absentKey(record) == null
            && LazyEnvelope.suits(record, change)
        ? new LazyEnvelope(envelopes, change)
            .into(record, rows.key(change), withoutValues(record.headers()))
        : write(record, change);
  }

  /** The record as a tombstone for the change's key. */
  public <R extends ConnectRecord<R>> R tombstone(R record, Change change) {
    return with(record, change, null, withoutValues(record.headers()));
  }

  private <R extends ConnectRecord<R>> R with(
      R record, Change change, @Nullable Struct value, Headers headers) {
    Struct key = rows.key(change);
    return record.newRecord(
        record.topic(),
        record.kafkaPartition(),
        key == null ? absentKey(record) : key.schema(),
        key,
        value == null ? null : value.schema(),
        value,
        record.timestamp(),
        headers);
  }

  /** A null key keeps any schema that it has, as {@link TableRemovalNotice#KEY_SCHEMA} explains. */
  private static @Nullable Schema absentKey(ConnectRecord<?> record) {
    return record.key() == null && TableRemovalNotice.KEY_SCHEMA.equals(record.keySchema())
        ? record.keySchema()
        : null;
  }

  /** Ours has the text of literals, and Debezium's have the other key of a key change. */
  private static Headers withoutValues(Headers headers) {
    return headers
        .duplicate()
        .remove(ChangeHeader.NAME)
        .remove("__debezium.newkey")
        .remove(UnavailableValues.OLD_KEY);
  }
}
