package io.rowtide.converter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Finds the payload in {@code {"schema":...,"payload":...}}. */
final class SchemaPrefix {
  private static final byte[] SCHEMA = "{\"schema\":{".getBytes(UTF_8);
  private static final byte[] PAYLOAD = ",\"payload\":".getBytes(UTF_8);

  private SchemaPrefix() {}

  /** All that precedes the payload, in a record that is known to be valid JSON. */
  static byte[] prefixOf(byte[] record) {
    JsonInput in = new JsonInput(record, 0);
    in.expect(SCHEMA);
    in.skipRestOfObject();
    in.expect(PAYLOAD);
    return Arrays.copyOf(record, in.position());
  }
}
