package io.rowtide.sink.type;

import io.rowtide.core.type.ColumnType;
import io.rowtide.sink.fault.UnsupportedValueException;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** A decimal type's limits. */
public record DecimalDigits(int precision, int scale) {
  /**
   * The nearest to a decimal kind that an engine has. Each value must still be checked.
   *
   * @param widest what stands for a type that has no limits, or more digits than the engine
   */
  public static DecimalDigits nearest(ColumnType type, DecimalDigits widest) {
    if (type.precision() <= 0) {
      return widest;
    }
    int scale = Math.max(0, type.scale());
    int precision = scale + Math.max(0, type.precision() - type.scale());
    return precision <= widest.precision
        ? new DecimalDigits(precision, scale)
        : new DecimalDigits(widest.precision, Math.min(scale, widest.scale));
  }

  public boolean holds(DecimalDigits other) {
    return scale >= other.scale && precision - scale >= other.precision - other.scale;
  }

  /** The same number at this scale. Databases would round it without a word. */
  public BigDecimal exact(Object number) {
    BigDecimal value =
        number instanceof BigDecimal decimal
            ? decimal
            : BigDecimal.valueOf(((Number) number).longValue());
    if (value.scale() <= scale || value.stripTrailingZeros().scale() <= scale) {
      BigDecimal scaled = value.setScale(scale, RoundingMode.UNNECESSARY);
      if (scaled.precision() <= precision) {
        return scaled;
      }
    }
    throw new UnsupportedValueException("holds a number with more digits than " + this + " keeps");
  }

  @Override
  public String toString() {
    return "decimal(%s,%s)".formatted(precision, scale);
  }
}
