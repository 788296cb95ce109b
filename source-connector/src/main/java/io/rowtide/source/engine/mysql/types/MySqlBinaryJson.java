package io.rowtide.source.engine.mysql.types;

import io.rowtide.source.engine.mysql.binlog.BinlogBuffer;
import io.rowtide.source.engine.mysql.binlog.BinlogReadFailure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** MySQL's binary JSON as exactly the text that a query gives, so that log and snapshot agree. */
final class MySqlBinaryJson {
  /** The server allows 100. */
  private static final int MOST_DEPTH = 200;

  private static final int LITERAL = 4;
  private static final int INT16 = 5;
  private static final int UINT16 = 6;
  private static final int INT32 = 7;
  private static final int UINT32 = 8;

  private final StringBuilder text = new StringBuilder();
  private final long mostLength;

  private MySqlBinaryJson(int bytes) {
    // Only a damaged document, whose values overlap, has much more text than bytes.
    mostLength = 100 + 20L * bytes;
  }

  static String of(BinlogBuffer document) throws SQLException {
    if (document.remaining() == 0) {
      return "null";
    }
    MySqlBinaryJson json = new MySqlBinaryJson(document.remaining());
    json.value(document.u8(), document, 0);
    return json.text.toString();
  }

  private void value(int type, BinlogBuffer in, int depth) throws SQLException {
    if (depth > MOST_DEPTH) {
      throw new BinlogReadFailure(
          "its JSON is nested past the limit of %s levels. Write the value again"
              .formatted(MOST_DEPTH));
    } else if (text.length() > mostLength) {
      throw damaged();
    }
    switch (type) {
      case 0, 1, 2, 3 -> container(in, type < 2, type % 2 == 0 ? 2 : 4, depth);
      case LITERAL -> text.append(List.of("null", "true", "false").get(in.u8()));
      case INT16 -> text.append((short) in.little(2));
      case UINT16 -> text.append(in.little(2));
      case INT32 -> text.append((int) in.little(4));
      case UINT32 -> text.append(in.little(4));
      case 9 -> text.append(in.little(8));
      case 10 -> text.append(Long.toUnsignedString(in.little(8)));
      case 11 -> text.append(number(Double.longBitsToDouble(in.little(8))));
      case 12 -> string(in.slice(length(in)));
      case 15 -> opaque(in.u8(), in.slice(length(in)));
      default -> throw damaged();
    }
  }

  /** A count and a size, an entry for each key, one for each value, and then what they point at. */
  private void container(BinlogBuffer in, boolean object, int width, int depth)
      throws SQLException {
    int start = in.position();
    int end = start + in.remaining();
    int count = Math.toIntExact(in.little(width));
    in.skip(width);
    BinlogBuffer keys = in.slice(object ? Math.multiplyExact(count, width + 2) : 0);
    text.append(object ? '{' : '[');
    for (int i = 0; i < count; i++) {
      text.append(i == 0 ? "" : ", ");
      if (object) {
        string(
            new BinlogBuffer(in.array(), start + (int) keys.little(width), end)
                .slice((int) keys.little(2)));
        text.append(": ");
      }
      int type = in.u8();
      BinlogBuffer entry = in.slice(width);
      boolean inline = type >= LITERAL && type <= (width == 2 ? UINT16 : UINT32);
      value(
          type,
          inline ? entry : new BinlogBuffer(in.array(), start + (int) entry.little(width), end),
          depth + 1);
    }
    text.append(object ? '}' : ']');
  }

  private static int length(BinlogBuffer in) {
    long length = 0;
    for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
      if (shift > Integer.SIZE) {
        throw damaged();
      }
      next = in.u8();
      length |= (next & 0x7fL) << shift;
    }
    return Math.toIntExact(length);
  }

  private void string(BinlogBuffer bytes) throws SQLException {
    quote(MySqlCharsets.UTF8.decode(bytes.array(), bytes.position(), bytes.remaining()));
  }

  private void quote(String value) {
    text.append('"');
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      int escape = c < ' ' || c == '"' || c == '\\' ? "\"\\\b\f\n\r\t".indexOf(c) : -1;
      if (escape >= 0) {
        text.append('\\').append("\"\\bfnrt".charAt(escape));
      } else if (c < ' ') {
        text.append("\\u00").append(HexFormat.of().toHexDigits((byte) c));
      } else {
        text.append(c);
      }
    }
    text.append('"');
  }

  /** The shortest digits that read back, which Java 17's own text is not always. */
  private static String number(double value) {
    if (value == 0) {
      return Double.toString(value);
    }
    BigDecimal shortest = BigDecimal.valueOf(value).stripTrailingZeros();
    if (shortest.precision() > 15 || Math.abs(value) < Double.MIN_NORMAL) {
      BigDecimal exact = new BigDecimal(value);
      int digits = Math.abs(value) < Double.MIN_NORMAL ? 1 : 15;
      while (Double.parseDouble(
              exact.round(new MathContext(digits, RoundingMode.HALF_EVEN)).toString())
          != value) {
        digits++;
      }
      shortest = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN)).stripTrailingZeros();
    }
    int point = shortest.precision() - shortest.scale();
    if (point >= -14 && (point <= 15 || shortest.scale() > 0)) {
      return shortest.toPlainString() + (shortest.scale() > 0 ? "" : ".0");
    }
    return shortest.movePointLeft(point - 1).stripTrailingZeros().toPlainString()
        + "e"
        + (point - 1);
  }

  /** A value of an SQL type that JSON lacks. */
  private void opaque(int sqlType, BinlogBuffer in) {
    switch (sqlType) {
      case 246 -> {
        int precision = in.u8();
        text.append(MySqlPackedValues.decimal(in, precision, in.u8()).toPlainString());
      }
      case 7, 10, 11, 12 -> quote(temporal(sqlType, in.little(8)));
      default -> {
        Base64.Encoder lines = Base64.getMimeEncoder(76, new byte[] {'\n'});
        quote("base64:type" + sqlType + ":" + lines.encodeToString(in.take(in.remaining())));
      }
    }
  }

  private static String temporal(int sqlType, long packed) {
    long whole = Math.abs(packed) >> 24;
    long clock = sqlType == 11 ? whole : whole & 0x1ffff;
    String time =
        String.format(
            Locale.ROOT,
            "%02d:%02d:%02d.%06d",
            clock >> 12,
            (clock >> 6) & 63,
            clock & 63,
            Math.abs(packed) & 0xffffff);
    String date =
        MySqlCells.text(
            (int) (whole >> 22) / 13, (int) (whole >> 22) % 13, (int) (whole >> 17) & 31);
    return sqlType == 11
        ? (packed < 0 ? "-" : "") + time
        : sqlType == 10 ? date : date + " " + time;
  }

  private static BinlogReadFailure damaged() {
    return new BinlogReadFailure("its JSON is damaged. Write the value again");
  }
}
