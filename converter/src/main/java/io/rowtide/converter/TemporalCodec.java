package io.rowtide.converter;

import java.util.Date;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverterConfig;

/** Connect's Date, Time and Timestamp: each a bounded count of whole units since the epoch. */
@SuppressWarnings("JavaUtilDate") // Connect's representation of all three.
final class TemporalCodec extends JsonCodec {
  private static final long DAY_MILLIS = 86_400_000;

  private final long unitMillis;
  private final long min;
  private final long max;

  private TemporalCodec(
      Schema schema, JsonConverterConfig config, long unitMillis, long min, long max) {
    super(schema, config);
    this.unitMillis = unitMillis;
    this.min = min;
    this.max = max;
  }

  static JsonCodec date(Schema schema, JsonConverterConfig config) {
    return new TemporalCodec(schema, config, DAY_MILLIS, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  static JsonCodec time(Schema schema, JsonConverterConfig config) {
    return new TemporalCodec(schema, config, 1, 0, DAY_MILLIS);
  }

  static JsonCodec timestamp(Schema schema, JsonConverterConfig config) {
    return new TemporalCodec(schema, config, 1, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  @Override
  void writePresent(JsonOutput out, Object value) {
    long millis = ((Date) value).getTime();
    long units = millis / unitMillis;
    FallbackException.unless(units * unitMillis == millis && units >= min && units <= max);
    out.integer(units);
  }

  @Override
  Object readPresent(JsonInput in) {
    long units = in.integer();
    FallbackException.unless(units >= min && units <= max);
    return new Date(units * unitMillis);
  }
}
