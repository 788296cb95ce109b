package io.rowtide.source.method.extract.spool;

import com.dynatrace.hash4j.hashing.HashValue128;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.index.IndexFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;

/**
 * The hashes of the keys that records have, in a table that is mapped from disk and takes no heap.
 */
final class SeenKeys implements AutoCloseable {
  static final int NEW = -1;

  private static final int SEGMENT_BITS = 24;
  private static final int SLOT_BYTES = 2 * Long.BYTES;

  private final FileChannel file;
  private final LongBuffer[] segments;
  private final long slots;

  SeenKeys(Settings settings, int records) throws IOException {
    file = IndexFile.scratch(settings);
    slots = records * 3L / 2 + 1;
    segments = new LongBuffer[(int) (slots >> SEGMENT_BITS) + 1];
    // On a full disk a write fails with an exception, and a store to a hole would with a signal.
    ByteBuffer zeros = ByteBuffer.allocate((int) Math.min(1 << 20, slots * SLOT_BYTES));
    try {
      while (file.position() < slots * SLOT_BYTES) {
        file.write(zeros.clear());
      }
      for (int at = 0; at < segments.length; at++) {
        long first = (long) at << SEGMENT_BITS;
        long bytes = Math.min(slots - first, 1 << SEGMENT_BITS) * SLOT_BYTES;
        segments[at] =
            file.map(FileChannel.MapMode.READ_WRITE, first * SLOT_BYTES, bytes).asLongBuffer();
      }
    } catch (IOException failure) {
      file.close();
      throw failure;
    }
  }

  /** Notes a record's number for its key. Returns the one that the key had, or {@link #NEW}. */
  int put(HashValue128 key, int record) {
    long high = key.getMostSignificantBits();
    long low = key.getLeastSignificantBits() >>> Integer.SIZE;
    for (long slot = Math.floorMod(key.getLeastSignificantBits(), slots);
        ;
        slot = (slot + 1) % slots) {
      LongBuffer segment = segments[(int) (slot >> SEGMENT_BITS)];
      int at = 2 * (int) (slot & ((1 << SEGMENT_BITS) - 1));
      long rest = segment.get(at + 1);
      if (rest == 0 || (segment.get(at) == high && rest >>> Integer.SIZE == low)) {
        segment.put(at, high).put(at + 1, low << Integer.SIZE | (record + 1));
        return (int) rest - 1;
      }
    }
  }

  /** The mapping lasts until it is collected, but the disk is free at once. */
  @Override
  public void close() throws IOException {
    try (file) {
      file.truncate(0);
    }
  }
}
