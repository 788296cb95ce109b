package io.rowtide.lake.index;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Keys as 96-bit hashes, each with its row's position and {@code _seq}, in three longs. */
public final class KeyList {
  static final int LONGS = 3;
  static final long POSITION_BITS = 0xffff_ffffL;

  private final HashStream128 hash = Hashing.xxh3_128().hashStream();
  private long[] entries = new long[LONGS * 64];
  private int size;

  /** Adds the key that a row has in some places. */
  public void add(StructLike row, int[] key, int position, long seq) {
    hash.reset();
    for (int at : key) {
      put(row.get(at, Object.class));
    }
    HashValue128 value = hash.get();
    if (size * LONGS == entries.length) {
      entries = Arrays.copyOf(entries, entries.length * 2);
    }
    int at = size++ * LONGS;
    entries[at] = value.getMostSignificantBits();
    entries[at + 1] = (value.getLeastSignificantBits() & ~POSITION_BITS) | position;
    entries[at + 2] = seq;
  }

  public int size() {
    return size;
  }

  long get(int entry, int part) {
    return entries[entry * LONGS + part];
  }

  void clear() {
    size = 0;
  }

  /** A value has the same hash once Iceberg has promoted its column's type. */
  private void put(@Nullable Object value) {
    hash.putBoolean(value == null);
    if (value instanceof Long || value instanceof Integer) {
      hash.putLong(((Number) value).longValue());
    } else if (value instanceof Double || value instanceof Float) {
      hash.putLong(Double.doubleToLongBits(((Number) value).doubleValue()));
    } else if (value instanceof ByteBuffer bytes) {
      hash.putByteArray(ByteBuffers.toByteArray(bytes));
    } else if (value instanceof List<?> list) {
      list.forEach(this::put);
      hash.putInt(list.size());
    } else if (value != null) {
      hash.putString(value.toString());
    }
  }
}
