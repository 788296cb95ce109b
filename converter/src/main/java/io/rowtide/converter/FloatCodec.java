package io.rowtide.converter;

import java.math.BigDecimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverterConfig;

/**
 * Floats of both widths, with the stock converter's losses: it writes NaN and the infinities as
 * strings and reads any string as zero, and it reads through BigDecimal, which has no -0.0.
 */
final class FloatCodec extends JsonCodec {
  private final boolean single;

  FloatCodec(Schema schema, JsonConverterConfig config) {
    super(schema, config);
    this.single = schema.type() == Schema.Type.FLOAT32;
  }

  @Override
  void writePresent(JsonOutput out, Object value) {
    FallbackException.unless(single ? value instanceof Float : value instanceof Double);
    if (Double.isFinite(((Number) value).doubleValue())) {
      out.number(value.toString());
    } else {
      out.string(value.toString());
    }
  }

  @Override
  Object readPresent(JsonInput in) {
    BigDecimal value = BigDecimal.ZERO;
    if (in.peek() == '"') {
      in.string();
    } else {
      value = in.number();
    }
    if (single) {
      return value.floatValue();
    }
    return value.doubleValue();
  }
}
