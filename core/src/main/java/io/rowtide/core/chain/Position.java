package io.rowtide.core.chain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HexFormat;

/**
 * An event's id within its table. Positions rise along a chain, and their texts sort the same way.
 *
 * @param lineage the source's clock, in microseconds, when this history of the log began
 * @param log where the event's transaction stands in the log
 * @param ordinal the event's place in its transaction
 * @param read zero for a logged change, which has the same position on every replay. For a row that
 *     was read, a rising number: a second reading is a new event, never taken for a duplicate.
 */
public record Position(long lineage, long log, long ordinal, long read)
    implements Comparable<Position> {

  /** Comes before every event: the {@code prev} of a chain's first. */
  public static final Position START = new Position(0, 0, 0, 0);

  private static final int LOG_AT = 15;
  private static final int ORDINAL_AT = LOG_AT + 17;
  private static final int READ_AT = ORDINAL_AT + 13;
  private static final int LENGTH = READ_AT + 14;
  private static final byte[] DIGITS = "0123456789abcdef".getBytes(ISO_8859_1);

  /** Reads what {@link #toString} wrote, or throws {@link IllegalArgumentException}. */
  public static Position parse(String text) {
    if (text.length() != LENGTH
        || text.charAt(LOG_AT - 1) != '-'
        || text.charAt(ORDINAL_AT - 1) != '-'
        || text.charAt(READ_AT - 1) != '-') {
      throw new IllegalArgumentException("not a Rowtide position");
    }
    return new Position(
        HexFormat.fromHexDigitsToLong(text, 0, LOG_AT - 1),
        HexFormat.fromHexDigitsToLong(text, LOG_AT, ORDINAL_AT - 1),
        HexFormat.fromHexDigitsToLong(text, ORDINAL_AT, READ_AT - 1),
        HexFormat.fromHexDigitsToLong(text, READ_AT, LENGTH));
  }

  public boolean isRead() {
    return read != 0;
  }

  public boolean isAfter(Position other) {
    return compareTo(other) > 0;
  }

  @Override
  public int compareTo(Position other) {
    if (lineage != other.lineage) {
      return Long.compare(lineage, other.lineage);
    } else if (log != other.log) {
      return Long.compareUnsigned(log, other.log);
    } else if (ordinal != other.ordinal) {
      return Long.compare(ordinal, other.ordinal);
    }
    return Long.compare(read, other.read);
  }

  /** The four parts in fixed-width hexadecimal. */
  @Override
  public String toString() {
    byte[] text = new byte[LENGTH];
    write(lineage, text, 0, LOG_AT - 1);
    write(log, text, LOG_AT, ORDINAL_AT - 1);
    write(ordinal, text, ORDINAL_AT, READ_AT - 1);
    write(read, text, READ_AT, LENGTH);
    text[LOG_AT - 1] = '-';
    text[ORDINAL_AT - 1] = '-';
    text[READ_AT - 1] = '-';
    return new String(text, ISO_8859_1);
  }

  private static void write(long value, byte[] text, int from, int to) {
    for (int i = to - 1; i >= from; i--, value >>>= 4) {
      text[i] = DIGITS[(int) (value & 15)];
    }
  }
}
