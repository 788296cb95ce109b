package io.rowtide.sink.store.jdbc.engine.postgres;

import static io.rowtide.core.type.CellText.MICROS_PER_DAY;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.UnsupportedValueException;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.type.ExactTimes;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows in COPY's binary format, which the server reads in half the time that text takes. It
 * has the common types and their ordinary values. All else, and so every refusal, is left to {@link
 * PostgresTextRows}.
 */
final class PostgresBinaryRows {
  /** Writes a value without its length. Returns false if it has to go as text. */
  private interface Encoder {
    boolean write(Object value, PostgresCopyBuffer out);
  }

  private static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(ISO_8859_1);
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  // The server counts from 2000. The ends of its ranges stand for infinity.
  private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();

  private static final int LONG_DIGITS = 18;
  private static final int NUMERIC_BASE = 10_000;
  private static final int NUMERIC_NEGATIVE = 0x4000;
  private static final int[] POWERS = {1, 10, 100, 1000, NUMERIC_BASE};

  private final int[] cells;
  private final Encoder[] encoders;

  private PostgresBinaryRows(List<LoadField> fields, List<Encoder> encoders) {
    cells = fields.stream().mapToInt(LoadField::cell).toArray();
    this.encoders = encoders.toArray(Encoder[]::new);
  }

  /** Empty if any field is of a type that only text has. */
  static Optional<PostgresBinaryRows> of(List<LoadField> fields) {
    List<Encoder> encoders =
        fields.stream().map(PostgresBinaryRows::encoder).flatMap(Optional::stream).toList();
    return encoders.size() == fields.size()
        ? Optional.of(new PostgresBinaryRows(fields, encoders))
        : Optional.empty();
  }

  /** The signature, no flags and no extension. */
  static void header(PostgresCopyBuffer out) {
    out.raw(SIGNATURE);
    out.int64(0);
  }

  static void trailer(PostgresCopyBuffer out) {
    out.int16(-1);
  }

  /** Returns false, with nothing written, if the row has to go as text. */
  boolean row(Rows rows, int row, PostgresCopyBuffer out) {
    int start = out.size();
    out.int16(cells.length);
    for (int i = 0; i < cells.length; i++) {
      Object cell = rows.cell(row, cells[i]);
      int lengthAt = out.size();
      out.int32(-1);
      if (cell == null) {
        continue;
      } else if (cell instanceof Literal || !encoders[i].write(cell, out)) {
        out.cutTo(start);
        return false;
      }
      out.setInt32(lengthAt, out.size() - lengthAt - Integer.BYTES);
    }
    return true;
  }

  private static Optional<Encoder> encoder(LoadField field) {
    Kind kind = field.type().kind();
    boolean whole = kind == Kind.INT16 || kind == Kind.INT32 || kind == Kind.INT64;
    boolean text = kind == Kind.STRING || kind == Kind.JSON;
    return switch (PostgresExtensionTypes.unqualified(field.stagedAs())) {
      case "boolean" -> when(kind == Kind.BOOLEAN, PostgresBinaryRows::flag);
      case "smallint" -> when(kind == Kind.INT16, PostgresBinaryRows::int16);
      case "integer" -> when(whole && kind != Kind.INT64, PostgresBinaryRows::int32);
      case "bigint" -> when(whole, PostgresBinaryRows::int64);
      case "real" -> when(kind == Kind.FLOAT32, PostgresBinaryRows::float32);
      case "double precision" -> when(kind == Kind.FLOAT64, PostgresBinaryRows::float64);
      case "numeric" ->
          when(kind == Kind.DECIMAL || kind == Kind.VARIABLE_DECIMAL, PostgresBinaryRows::numeric);
      case "text", "character varying", "bpchar", "citext", "json" ->
          when(text, PostgresBinaryRows::text);
      case "jsonb" -> when(text, PostgresBinaryRows::jsonb);
      case "uuid" -> when(kind == Kind.UUID, PostgresBinaryRows::uuid);
      case "bytea" -> when(kind == Kind.BYTES, PostgresBinaryRows::bytes);
      case "date" -> when(kind == Kind.DATE, PostgresBinaryRows::date);
      case "timestamp without time zone" ->
          when(kind == Kind.TIMESTAMP, (value, out) -> timestamp((Long) value, out));
      case "timestamp with time zone" -> when(kind == Kind.ZONED_TIMESTAMP, new Instants());
      default -> Optional.empty();
    };
  }

  private static Optional<Encoder> when(boolean fits, Encoder encoder) {
    return fits ? Optional.of(encoder) : Optional.empty();
  }

  private static boolean flag(Object value, PostgresCopyBuffer out) {
    out.ascii((Boolean) value ? '\1' : '\0');
    return true;
  }

  private static boolean int16(Object value, PostgresCopyBuffer out) {
    out.int16(((Number) value).intValue());
    return true;
  }

  private static boolean int32(Object value, PostgresCopyBuffer out) {
    out.int32(((Number) value).intValue());
    return true;
  }

  private static boolean int64(Object value, PostgresCopyBuffer out) {
    out.int64(((Number) value).longValue());
    return true;
  }

  private static boolean float32(Object value, PostgresCopyBuffer out) {
    out.int32(Float.floatToIntBits(((Number) value).floatValue()));
    return true;
  }

  private static boolean float64(Object value, PostgresCopyBuffer out) {
    out.int64(Double.doubleToLongBits(((Number) value).doubleValue()));
    return true;
  }

  /** Digits of base 10,000, which begin at the decimal point and go both ways. */
  private static boolean numeric(Object value, PostgresCopyBuffer out) {
    BigDecimal decimal = (BigDecimal) value;
    int scale = decimal.scale();
    if (scale < 0 || scale > LONG_DIGITS || decimal.precision() > LONG_DIGITS) {
      return false;
    }
    long rest = Math.abs(decimal.scaleByPowerOfTen(scale).longValue());
    int[] digits = new int[LONG_DIGITS / 4 + 2];
    int count = 0;
    if (scale % 4 != 0) {
      digits[count++] = (int) (rest % POWERS[scale % 4]) * POWERS[4 - scale % 4];
      rest /= POWERS[scale % 4];
    }
    for (; rest > 0; rest /= NUMERIC_BASE) {
      digits[count++] = (int) (rest % NUMERIC_BASE);
    }
    out.int16(count);
    out.int16(count - (scale + 3) / 4 - 1);
    out.int16(decimal.signum() < 0 ? NUMERIC_NEGATIVE : 0);
    out.int16(scale);
    while (count > 0) {
      out.int16(digits[--count]);
    }
    return true;
  }

  private static boolean text(Object value, PostgresCopyBuffer out) {
    String text = (String) value;
    out.raw(text.getBytes(UTF_8));
    return text.indexOf('\0') < 0 && CellText.isUnicode(text);
  }

  /** A version, and then text. */
  private static boolean jsonb(Object value, PostgresCopyBuffer out) {
    out.ascii('\1');
    return text(value, out);
  }

  private static boolean uuid(Object value, PostgresCopyBuffer out) {
    if (!UUID_TEXT.matcher((String) value).matches()) {
      return false;
    }
    UUID uuid = UUID.fromString((String) value);
    out.int64(uuid.getMostSignificantBits());
    out.int64(uuid.getLeastSignificantBits());
    return true;
  }

  private static boolean bytes(Object value, PostgresCopyBuffer out) {
    out.raw((byte[]) value);
    return true;
  }

  private static boolean date(Object value, PostgresCopyBuffer out) {
    int day = (Integer) value;
    out.int32((int) (day - EPOCH_DAY));
    return day >= ExactTimes.FIRST_DAY && day <= ExactTimes.LAST_DAY;
  }

  private static boolean timestamp(long micros, PostgresCopyBuffer out) {
    out.int64(micros - EPOCH_DAY * MICROS_PER_DAY);
    return micros >= ExactTimes.FIRST_DAY * MICROS_PER_DAY
        && micros <= ExactTimes.LAST_DAY * MICROS_PER_DAY;
  }

  /** Keeps the last that it read, since all rows of a batch have one {@code _synced_at}. */
  private static final class Instants implements Encoder {
    private @Nullable Object last;
    private long micros;

    @Override
    public boolean write(Object value, PostgresCopyBuffer out) {
      if (!value.equals(last)) {
        try {
          micros = ExactTimes.instant((String) value);
        } catch (UnsupportedValueException unusual) {
          return false;
        }
        last = value;
      }
      return timestamp(micros, out);
    }
  }
}
