package io.rowtide.core.type;

import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema.Type;
import org.jspecify.annotations.Nullable;

/** The types that an event can carry. A cell's value has the Java class of the Connect type. */
public enum Kind {
  BOOLEAN(Type.BOOLEAN, null),
  INT16(Type.INT16, null),
  INT32(Type.INT32, null),
  INT64(Type.INT64, null),
  FLOAT32(Type.FLOAT32, null),
  FLOAT64(Type.FLOAT64, null),
  /** A {@code BigDecimal} of the column's scale. */
  DECIMAL(Type.BYTES, Decimal.LOGICAL_NAME),
  /** A {@code BigDecimal} of any scale. It is a struct only on the wire. */
  VARIABLE_DECIMAL(Type.STRUCT, "io.debezium.data.VariableScaleDecimal"),
  STRING(Type.STRING, null),
  /** Always a {@code byte[]}. */
  BYTES(Type.BYTES, null),
  JSON(Type.STRING, "io.debezium.data.Json"),
  UUID(Type.STRING, "io.debezium.data.Uuid"),
  XML(Type.STRING, "io.debezium.data.Xml"),
  /** Days since 1970-01-01 in the proleptic Gregorian calendar. */
  DATE(Type.INT32, "io.debezium.time.Date"),
  /** Microseconds since midnight. From MySQL it can be negative, or more than a day. */
  TIME(Type.INT64, "io.debezium.time.MicroTime"),
  /** Microseconds since 1970-01-01T00:00, with no zone. */
  TIMESTAMP(Type.INT64, "io.debezium.time.MicroTimestamp"),
  /** Nanoseconds since midnight, for a type that is finer than a microsecond. */
  NANO_TIME(Type.INT64, "io.debezium.time.NanoTime"),
  /** The same since 1970-01-01T00:00, with no zone. See {@link NanoTimestamps}. */
  NANO_TIMESTAMP(Type.INT64, "io.debezium.time.NanoTimestamp"),
  /** ISO 8601 with an offset. Years past 9999 or before 0 are signed, and year 0 is 1 BC. */
  ZONED_TIMESTAMP(Type.STRING, "io.debezium.time.ZonedTimestamp"),
  /** ISO 8601 with the value's own offset. */
  ZONED_TIME(Type.STRING, "io.debezium.time.ZonedTime"),
  /** An ISO 8601 duration whose parts each have their own sign. */
  INTERVAL(Type.STRING, "io.debezium.time.Interval"),
  /** A {@code List} of values or nulls. */
  ARRAY(Type.ARRAY, null);

  private final Type connectType;
  private final @Nullable String logicalName;

  Kind(Type connectType, @Nullable String logicalName) {
    this.connectType = connectType;
    this.logicalName = logicalName;
  }

  public Type connectType() {
    return connectType;
  }

  public @Nullable String logicalName() {
    return logicalName;
  }
}
