package io.rowtide.converter;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverterConfig;
import org.jspecify.annotations.Nullable;

/** Writes and reads the values of one schema. Not safe for concurrent use. */
abstract class JsonCodec {
  private static final byte[] NULL = "null".getBytes(UTF_8);

  private final boolean optional;
  private final @Nullable Object replacementForNull;

  JsonCodec(Schema schema, JsonConverterConfig config) {
    this.optional = schema.isOptional();
    this.replacementForNull = config.replaceNullWithDefault() ? schema.defaultValue() : null;
  }

  abstract void writePresent(JsonOutput out, Object value);

  abstract Object readPresent(JsonInput in);

  final void write(JsonOutput out, @Nullable Object value) {
    Object written = value == null ? replacementForNull : value;
    if (written != null) {
      writePresent(out, written);
    } else {
      FallbackException.unless(optional);
      out.put(NULL);
    }
  }

  final @Nullable Object read(JsonInput in) {
    if (in.peek() != 'n') {
      return readPresent(in);
    }
    in.expect(NULL);
    FallbackException.unless(optional || replacementForNull != null);
    return replacementForNull;
  }
}
