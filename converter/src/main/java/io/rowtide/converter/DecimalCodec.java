package io.rowtide.converter;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.DecimalFormat;
import org.apache.kafka.connect.json.JsonConverterConfig;

/** Connect's Decimal. The format setting governs writing only, and a number keeps its own scale. */
final class DecimalCodec extends JsonCodec {
  private final int scale;
  private final boolean numeric;

  DecimalCodec(Schema schema, JsonConverterConfig config) {
    super(schema, config);
    this.scale = Integer.parseInt(schema.parameters().get(Decimal.SCALE_FIELD));
    this.numeric = config.decimalFormat() == DecimalFormat.NUMERIC;
  }

  @Override
  void writePresent(JsonOutput out, Object value) {
    BigDecimal decimal = (BigDecimal) value;
    if (numeric) {
      out.number(decimal.toString());
    } else {
      FallbackException.unless(decimal.scale() == scale);
      out.base64(decimal.unscaledValue().toByteArray());
    }
  }

  @Override
  Object readPresent(JsonInput in) {
    if (in.peek() != '"') {
      return in.number();
    }
    byte[] bytes = in.base64();
    if (bytes.length > Long.BYTES) {
      return new BigDecimal(new BigInteger(bytes), scale);
    }
    long unscaled = bytes[0];
    for (int i = 1; i < bytes.length; i++) {
      unscaled = (unscaled << 8) | (bytes[i] & 0xFF);
    }
    return BigDecimal.valueOf(unscaled, scale);
  }
}
