package io.rowtide.converter;

import java.util.Arrays;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/** A schema, its codec, and the bytes that the stock converter puts around its payloads. */
final class RecordCodec {
  static final byte[] NO_PREFIX = {};

  private final Schema schema;
  private final JsonCodec codec;
  private final byte[] prefix;

  /** The prefix ends where the payload starts, so it is empty where records have no envelope. */
  RecordCodec(Schema schema, JsonCodec codec, byte[] prefix) {
    this.schema = schema;
    this.codec = codec;
    this.prefix = prefix;
  }

  Schema schema() {
    return schema;
  }

  byte[] prefix() {
    return prefix;
  }

  RecordCodec withEqualSchema(Schema equal) {
    return new RecordCodec(equal, codec, prefix);
  }

  boolean matches(byte[] record) {
    return record.length >= prefix.length
        && Arrays.equals(prefix, 0, prefix.length, record, 0, prefix.length);
  }

  byte[] write(JsonOutput out, @Nullable Object value) {
    out.clear();
    codec.write(out, value);
    if (prefix.length > 0) {
      out.put('}');
    }
    return out.after(prefix);
  }

  /** Reads a record that {@link #matches}. */
  SchemaAndValue read(byte[] record) {
    JsonInput in = new JsonInput(record, prefix.length);
    Object value = codec.read(in);
    if (prefix.length > 0) {
      in.expect('}');
    }
    in.expectEnd();
    return new SchemaAndValue(schema, value);
  }
}
