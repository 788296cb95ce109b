package io.rowtide.source.engine.sqlserver.log;

import io.rowtide.source.capture.offset.LogOffset;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A place in the transaction log: ten bytes, which compare unsigned. */
record Lsn(long block, int slot) implements Comparable<Lsn> {
  static final Lsn ZERO = new Lsn(0, 0);

  /** An event's ordinal holds its commit's slot, and then its number in its table's transaction. */
  static final long MOST_EVENTS = 0xffff_ffffL;

  private static final int BYTES = 10;
  private static final int LAST_SLOT = 0xffff;

  /** NULL, which stands for "none yet", is below all others. */
  static Lsn of(byte @Nullable [] bytes) {
    if (bytes == null) {
      return ZERO;
    }
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    return new Lsn(buffer.getLong(), Short.toUnsignedInt(buffer.getShort()));
  }

  /** Hexadecimal, with or without the colons that the server writes. */
  static Optional<Lsn> parse(String text) {
    String hex = text.replace(":", "");
    return hex.matches("\\p{XDigit}{20}")
        ? Optional.of(of(HexFormat.of().parseHex(hex)))
        : Optional.empty();
  }

  static Lsn of(LogOffset offset) {
    return new Lsn(offset.log(), (int) (offset.ordinal() >>> Integer.SIZE));
  }

  long ordinal(long event) {
    return (long) slot << Integer.SIZE | event;
  }

  byte[] bytes() {
    return ByteBuffer.allocate(BYTES).putLong(block).putShort((short) slot).array();
  }

  Lsn next() {
    return slot == LAST_SLOT ? new Lsn(block + 1, 0) : new Lsn(block, slot + 1);
  }

  Lsn previous() {
    return equals(ZERO)
        ? ZERO
        : slot == 0 ? new Lsn(block - 1, LAST_SLOT) : new Lsn(block, slot - 1);
  }

  boolean isAfter(Lsn other) {
    return compareTo(other) > 0;
  }

  Lsn atLeast(Lsn other) {
    return isAfter(other) ? this : other;
  }

  Lsn atMost(Lsn other) {
    return isAfter(other) ? other : this;
  }

  @Override
  public int compareTo(Lsn other) {
    return block != other.block ? Long.compareUnsigned(block, other.block) : slot - other.slot;
  }

  @Override
  public String toString() {
    return HexFormat.of().formatHex(bytes());
  }
}
