package io.rowtide.lake.index;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A hash table of a {@link KeyList}, in one buffer, which a file can hold as it is. Of the entries
 * of one key it has that with the highest {@code _seq}.
 *
 * <p>The buffer has the number of entries, the number of bits in a slot's index, the slots, and the
 * entries. A slot has an entry's number, and above that more bits of its hash, so that most misses
 * read nothing else.
 */
final class KeyTable {
  private static final int HEADER = 2 * Integer.BYTES;
  private static final int ENTRY = KeyList.LONGS * Long.BYTES;

  private final ByteBuffer bytes;
  private final int mask;
  private final int entriesAt;

  /** Takes a buffer that begins with what {@link #bytes} gave. */
  KeyTable(ByteBuffer buffer) {
    bytes = buffer.slice().order(ByteOrder.LITTLE_ENDIAN);
    mask = (1 << bytes.getInt(Integer.BYTES)) - 1;
    entriesAt = HEADER + (mask + 1) * Integer.BYTES;
  }

  static KeyTable of(KeyList keys) {
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(keys.size() + keys.size() / 2 + 2);
    ByteBuffer buffer = ByteBuffer.allocate(HEADER + (Integer.BYTES << bits) + keys.size() * ENTRY);
    KeyTable table =
        new KeyTable(buffer.order(ByteOrder.LITTLE_ENDIAN).putInt(Integer.BYTES, bits));
    for (int entry = 0; entry < keys.size(); entry++) {
      table.put(keys.get(entry, 0), keys.get(entry, 1), keys.get(entry, 2));
    }
    return table;
  }

  ByteBuffer bytes() {
    return bytes.slice(0, entriesAt + size() * ENTRY);
  }

  int size() {
    return bytes.getInt(0);
  }

  int position(int entry) {
    return (int) get(entry, 1);
  }

  long seq(int entry) {
    return get(entry, 2);
  }

  /** The entry that has the key of another table's entry, or -1. */
  int find(KeyTable other, int entry) {
    return find(other.get(entry, 0), other.get(entry, 1));
  }

  int find(long high, long low) {
    return (bytes.getInt(slotOf(high, low)) & mask) - 1;
  }

  private void put(long high, long low, long seq) {
    int slot = slotOf(high, low);
    int entry = (bytes.getInt(slot) & mask) - 1;
    if (entry < 0) {
      entry = size();
      bytes.putInt(0, entry + 1).putInt(slot, ((int) high & ~mask) | (entry + 1));
    } else if (seq < seq(entry)) {
      return;
    }
    int at = entriesAt + entry * ENTRY;
    bytes.putLong(at, high).putLong(at + Long.BYTES, low).putLong(at + 2 * Long.BYTES, seq);
  }

  /** Where the key's slot lies, or the empty one that it would take. */
  private int slotOf(long high, long low) {
    for (int index = (int) high & mask; ; index = (index + 1) & mask) {
      int at = HEADER + index * Integer.BYTES;
      int slot = bytes.getInt(at);
      int entry = (slot & mask) - 1;
      if (slot == 0
          || (((slot ^ (int) high) & ~mask) == 0
              && get(entry, 0) == high
              && ((get(entry, 1) ^ low) & ~KeyList.POSITION_BITS) == 0)) {
        return at;
      }
    }
  }

  private long get(int entry, int part) {
    return bytes.getLong(entriesAt + entry * ENTRY + part * Long.BYTES);
  }
}
