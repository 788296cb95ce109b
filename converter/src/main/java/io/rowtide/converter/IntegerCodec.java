package io.rowtide.converter;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverterConfig;

/** Integers of every width. As in the stock converter, one that is too wide is read truncated. */
final class IntegerCodec extends JsonCodec {
  private final Schema.Type type;

  IntegerCodec(Schema schema, JsonConverterConfig config) {
    super(schema, config);
    this.type = schema.type();
  }

  @Override
  void writePresent(JsonOutput out, Object value) {
    out.integer(
        switch (type) {
          case INT8 -> (Byte) value;
          case INT16 -> (Short) value;
          case INT32 -> (Integer) value;
          default -> (Long) value;
        });
  }

  @Override
  Object readPresent(JsonInput in) {
    long value = in.integer();
    return switch (type) {
      case INT8 -> Byte.valueOf((byte) value);
      case INT16 -> Short.valueOf((short) value);
      case INT32 -> Integer.valueOf((int) value);
      default -> Long.valueOf(value);
    };
  }
}
