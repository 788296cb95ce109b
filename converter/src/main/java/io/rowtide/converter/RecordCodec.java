package io.rowtide.converter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/**
 * A schema, its codec, and the bytes that the stock converter puts around its payloads, as in
 * {@code {"schema":...,"payload":...}}.
 *
 * @param prefix ends where the payload starts, so it is empty where records have no envelope
 */
@SuppressWarnings(
    "ArrayRecordComponent") // The prefix is never changed, and is compared by matches().
record RecordCodec(Schema schema, JsonCodec codec, byte[] prefix) {
  static final byte[] NO_PREFIX = {};
  private static final byte[] SCHEMA = "{\"schema\":{".getBytes(UTF_8);
  private static final byte[] PAYLOAD = ",\"payload\":".getBytes(UTF_8);

  /** All that precedes the payload, in a record that is known to be valid JSON. */
  static byte[] prefixOf(byte[] record) {
    JsonInput in = new JsonInput(record, 0);
    in.expect(SCHEMA);
    in.skipRestOfObject();
    in.expect(PAYLOAD);
    return Arrays.copyOf(record, in.position());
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
