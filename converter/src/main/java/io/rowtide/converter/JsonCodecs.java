package io.rowtide.converter;

import java.util.Objects;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.json.JsonConverterConfig;

/** Picks the codec for a schema. */
final class JsonCodecs {
  private JsonCodecs() {}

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
      case MAP ->
          schema.keySchema().type() == Schema.Type.STRING
              ? new ObjectMapCodec(schema, config)
              : new PairMapCodec(schema, config);
      case STRUCT -> new StructCodec(schema, config);
    };
  }

  private static Schema typed(Schema schema, Schema.Type expected) {
    FallbackException.unless(schema.type() == expected);
    return schema;
  }
}
