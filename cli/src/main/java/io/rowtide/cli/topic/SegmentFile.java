package io.rowtide.cli.topic;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A file of a partition's records, each behind its length and its checksum. The stored state says
 * where it ends, so what a crash has left beyond that is never read.
 */
final class SegmentFile {
  static final long FULL_BYTES = 16 << 20;
  private static final int FRAME_BYTES = 2 * Integer.BYTES;
  private static final int BUFFER_BYTES = 1 << 16;

  private final Path path;
  private final long name;
  private long first;
  private long end;

  /** Where to append. Only a file that this process has begun takes more. */
  private long size;

  // The last reading stopped here, before any record from that offset on.
  private long readOffset;
  private long readPosition;

  /** A new one, whose records will be from this offset on. */
  SegmentFile(Path folder, long name) {
    path = folder.resolve("%020d.records".formatted(name));
    this.name = name;
    first = name;
    end = name;
  }

  SegmentFile(Path folder, StoredPartition.Segment stored) {
    this(folder, stored.name());
    end = stored.end();
    size = FULL_BYTES;
  }

  StoredPartition.Segment stored() {
    return new StoredPartition.Segment(name, end);
  }

  Path path() {
    return path;
  }

  /** The offset after its last record. */
  long end() {
    return end;
  }

  boolean isFull() {
    return size >= FULL_BYTES;
  }

  /** Returns once they are on the disk. */
  void append(List<LocalRecord> records) throws IOException {
    byte[] frames = frames(records);
    DurableFiles.write(path, size, frames);
    size += frames.length;
    end = records.get(records.size() - 1).offset() + 1;
  }

  /** At least one record from an offset below the end; or none, if the file is damaged or gone. */
  List<LocalRecord> read(long from, long mostBytes) throws IOException {
    List<LocalRecord> records = new ArrayList<>();
    long position = from >= readOffset ? readPosition : 0;
    try (FileChannel channel = FileChannel.open(path)) {
      long length = channel.size();
      DataInputStream in =
          new DataInputStream(
              new BufferedInputStream(
                  Channels.newInputStream(channel.position(position)), BUFFER_BYTES));
      for (long next = 0, bytes = 0; next < end && bytes < mostBytes; ) {
        byte[] frame = readFrame(in, length - position - FRAME_BYTES);
        if (frame == null) {
          break;
        }
        LocalRecord record = LocalRecord.deserialize(frame);
        position += FRAME_BYTES + frame.length;
        next = record.offset() + 1;
        readOffset = next;
        readPosition = position;
        if (next > from) {
          records.add(record);
          bytes += record.bytes();
        }
      }
    } catch (NoSuchFileException gone) {
      return List.of();
    }
    return records;
  }

  /** Writes the file anew without the records below an offset, which is below the end. */
  void dropBelow(long offset) throws IOException {
    if (offset > first) {
      List<LocalRecord> kept = read(offset, Long.MAX_VALUE);
      byte[] frames = frames(kept);
      DurableFiles.replace(path, frames);
      first = offset;
      size = isFull() ? size : frames.length;
      readOffset = 0;
      readPosition = 0;
    }
  }

  private static byte @Nullable [] readFrame(DataInputStream in, long room) throws IOException {
    int length = room > 0 ? in.readInt() : 0;
    if (length <= 0 || length > room) {
      return null;
    }
    int checksum = in.readInt();
    byte[] frame = new byte[length];
    in.readFully(frame);
    return checksum(frame) == checksum ? frame : null;
  }

  private static byte[] frames(List<LocalRecord> records) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    for (LocalRecord record : records) {
      byte[] frame = record.serialize();
      out.writeInt(frame.length);
      out.writeInt(checksum(frame));
      out.write(frame);
    }
    return bytes.toByteArray();
  }

  private static int checksum(byte[] frame) {
    CRC32C checksum = new CRC32C();
    checksum.update(frame);
    return (int) checksum.getValue();
  }
}
