package io.rowtide.source.engine.mysql.types;

import io.rowtide.source.engine.mysql.binlog.BinlogBuffer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.stream.LongStream;

/** MySQL's packed decimals, dates and times. Bytes that no value packs to make it throw. */
final class MySqlPackedValues {
  /** How many bytes hold so many digits. A decimal is stored in groups of nine. */
  private static final int[] GROUP_BYTES = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};

  private static final int GROUP = 9;
  private static final int LAST_YEAR = 9999;
  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(10).toArray();

  private MySqlPackedValues() {}

  /** The top bit is set for a positive number, and a negative one has every bit inverted. */
  static BigDecimal decimal(BinlogBuffer in, int precision, int scale) {
    boolean negative = in.array()[in.position()] >= 0;
    long small = 0;
    BigInteger large = BigInteger.ZERO;
    for (int left = precision; left > 0; ) {
      int whole = left - scale;
      int digits = whole > 0 ? (whole - 1) % GROUP + 1 : Math.min(GROUP, left);
      int bits = 8 * GROUP_BYTES[digits];
      long group =
          in.big(bits / 8)
              ^ (negative ? (1L << bits) - 1 : 0)
              ^ (left == precision ? 1L << (bits - 1) : 0);
      require(group < POWERS[digits]);
      if (precision <= 18) {
        small = small * POWERS[digits] + group;
      } else {
        large = large.multiply(BigInteger.valueOf(POWERS[digits])).add(BigInteger.valueOf(group));
      }
      left -= digits;
    }
    BigDecimal value =
        precision <= 18 ? BigDecimal.valueOf(small, scale) : new BigDecimal(large, scale);
    return negative ? value.negate() : value;
  }

  static Object date(BinlogBuffer in) {
    int date = (int) in.little(3);
    require(date >> 9 <= LAST_YEAR && ((date >> 5) & 15) <= 12);
    return MySqlCells.date(date >> 9, (date >> 5) & 15, date & 31);
  }

  /** Clock and fraction are one signed number, offset so that it sorts as bytes. */
  static Object time(BinlogBuffer in, int digits) {
    int fractionBits = 8 * fractionBytes(digits);
    long value = in.big(3 + fractionBits / 8) - (0x800000L << fractionBits);
    long magnitude = Math.abs(value);
    long fraction = toMicros(magnitude & ((1L << fractionBits) - 1), digits);
    return Long.signum(value) * clock(magnitude >> fractionBits, fraction);
  }

  static Object dateTime(BinlogBuffer in, int digits) {
    long value = in.big(5) - 0x8000000000L;
    int months = (int) (value >> 22);
    require(value >= 0 && months / 13 <= LAST_YEAR && ((value >> 12) & 31) < 24);
    long time = clock(value & 0x1ffff, fraction(in, digits));
    return MySqlCells.dateTime(months / 13, months % 13, (int) (value >> 17) & 31, time, digits);
  }

  static Object timestamp(BinlogBuffer in, int digits) {
    long micros = MySqlCells.micros(0, 0, in.big(4), fraction(in, digits));
    return micros == 0 ? MySqlCells.dateTime(0, 0, 0, 0, digits) : MySqlCells.instant(micros);
  }

  /** Hours, then six bits each of minutes and seconds. */
  private static long clock(long bits, long fraction) {
    require(((bits >> 6) & 63) < 60 && (bits & 63) < 60);
    return MySqlCells.micros(bits >> 12, (bits >> 6) & 63, bits & 63, fraction);
  }

  private static long fraction(BinlogBuffer in, int digits) {
    return toMicros(in.big(fractionBytes(digits)), digits);
  }

  private static long toMicros(long fraction, int digits) {
    require(fraction < POWERS[2 * fractionBytes(digits)]);
    return fraction * POWERS[6 - 2 * fractionBytes(digits)];
  }

  private static void require(boolean sound) {
    if (!sound) {
      throw new IllegalArgumentException();
    }
  }

  private static int fractionBytes(int digits) {
    return (digits + 1) / 2;
  }
}
