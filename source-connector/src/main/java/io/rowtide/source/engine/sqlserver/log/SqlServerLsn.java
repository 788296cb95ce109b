package io.rowtide.source.engine.sqlserver.log;

import io.rowtide.source.capture.offset.LogOffset;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A place in the transaction log: ten bytes, which compare unsigned. */
record SqlServerLsn(long block, int slot) implements Comparable<SqlServerLsn> {
  static final SqlServerLsn ZERO = new SqlServerLsn(0, 0);

  /** An event's ordinal holds its commit's slot, and then its number in its table's transaction. */
  static final long MOST_EVENTS = 0xffff_ffffL;

  private static final int BYTES = 10;
  private static final int LAST_SLOT = 0xffff;

  /** NULL, which stands for "none yet", is below all others. */
  static SqlServerLsn of(byte @Nullable [] bytes) {
    if (bytes == null) {
      return ZERO;
    }
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    return new SqlServerLsn(buffer.getLong(), Short.toUnsignedInt(buffer.getShort()));
  }

  /** Hexadecimal, with or without the colons that the server writes. */
  static Optional<SqlServerLsn> parse(String text) {
    String hex = text.replace(":", "");
    return hex.matches("\\p{XDigit}{20}")
        ? Optional.of(of(HexFormat.of().parseHex(hex)))
        : Optional.empty();
  }

  static SqlServerLsn of(LogOffset offset) {
    return new SqlServerLsn(offset.log(), (int) (offset.ordinal() >>> Integer.SIZE));
  }

  long ordinal(long event) {
    return (long) slot << Integer.SIZE | event;
  }

  byte[] bytes() {
    return ByteBuffer.allocate(BYTES).putLong(block).putShort((short) slot).array();
  }

  SqlServerLsn next() {
    return slot == LAST_SLOT ? new SqlServerLsn(block + 1, 0) : new SqlServerLsn(block, slot + 1);
  }

  SqlServerLsn previous() {
    return equals(ZERO)
        ? ZERO
        : slot == 0 ? new SqlServerLsn(block - 1, LAST_SLOT) : new SqlServerLsn(block, slot - 1);
  }

  boolean isAfter(SqlServerLsn other) {
    return compareTo(other) > 0;
  }

  SqlServerLsn atLeast(SqlServerLsn other) {
    return isAfter(other) ? this : other;
  }

  SqlServerLsn atMost(SqlServerLsn other) {
    return isAfter(other) ? other : this;
  }

  @Override
  public int compareTo(SqlServerLsn other) {
    return block != other.block ? Long.compareUnsigned(block, other.block) : slot - other.slot;
  }

  @Override
  public String toString() {
    return HexFormat.of().formatHex(bytes());
  }
}
