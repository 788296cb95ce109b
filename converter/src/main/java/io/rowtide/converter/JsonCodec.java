package io.rowtide.converter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Objects;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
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

  /** Picks the codec for a schema. */
  static JsonCodec of(Schema schema, JsonConverterConfig config) {
    return switch (Objects.requireNonNullElse(schema.name(), "")) {
      case Decimal.LOGICAL_NAME -> new DecimalCodec(typed(schema, Schema.Type.BYTES), config);
      case Date.LOGICAL_NAME -> TemporalCodec.date(typed(schema, Schema.Type.INT32), config);
      case Time.LOGICAL_NAME -> TemporalCodec.time(typed(schema, Schema.Type.INT32), config);
      case Timestamp.LOGICAL_NAME ->
          TemporalCodec.timestamp(typed(schema, Schema.Type.INT64), config);
      default -> physical(schema, config);
    };
  }

  private static JsonCodec physical(Schema schema, JsonConverterConfig config) {
    return switch (schema.type()) {
      case INT8, INT16, INT32, INT64 -> new IntegerCodec(schema, config);
      case FLOAT32, FLOAT64 -> new FloatCodec(schema, config);
      case BOOLEAN -> new BooleanCodec(schema, config);
      case STRING -> new StringCodec(schema, config);
      case BYTES -> new BytesCodec(schema, config);
      case ARRAY -> new ArrayCodec(schema, config);
      case MAP -> new MapCodec(schema, config);
      case STRUCT -> new StructCodec(schema, config);
    };
  }

  private static Schema typed(Schema schema, Schema.Type expected) {
    FallbackException.unless(schema.type() == expected);
    return schema;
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
