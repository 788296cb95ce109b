package io.rowtide.source.engine.mysql.binlog;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StreamCorruptedException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** One event as the server sent it. */
public final class BinlogEvent {
  private static final int HEADER = 19;
  private static final int CHECKSUM = 4;
  private static final int IGNORABLE = 0x80;

  /** The servers' own limit on an event. */
  private static final int MOST_BYTES = 1 << 30;

  /** A longer event must bring some of its bytes before its header is believed. */
  private static final int TRUSTED_BYTES = 1 << 20;

  private final byte[] bytes;
  private final int end;

  private BinlogEvent(byte[] bytes, int end) {
    this.bytes = bytes;
    this.end = end;
  }

  /** The next event of a stream, or null at its end. */
  static @Nullable BinlogEvent read(InputStream in) throws IOException {
    byte[] header = in.readNBytes(HEADER);
    if (header.length == 0) {
      return null;
    }
    long length = header.length < HEADER ? 0 : new BinlogBuffer(header, 9, HEADER).little(4);
    if (length < HEADER) {
      throw new StreamCorruptedException("an event's header is damaged");
    } else if (length > MOST_BYTES) {
      throw new StreamCorruptedException("an event's header claims more than the limit of 1 GiB");
    }
    byte[] bytes = fill(header, (int) length, in);
    return new BinlogEvent(bytes, bytes.length);
  }

  private static byte[] fill(byte[] header, int length, InputStream in) throws IOException {
    byte[] start = length > TRUSTED_BYTES ? fill(header, length / 8, in) : header;
    byte[] bytes = Arrays.copyOf(start, length);
    if (in.readNBytes(bytes, start.length, length - start.length) < length - start.length) {
      throw new EOFException("the stream ended within an event");
    }
    return bytes;
  }

  boolean endsInItsChecksum() {
    CRC32 checksum = new CRC32();
    checksum.update(bytes, 0, end - CHECKSUM);
    return checksum.getValue() == new BinlogBuffer(bytes, end - CHECKSUM, end).little(CHECKSUM);
  }

  BinlogEvent withoutChecksum() {
    return new BinlogEvent(bytes, end - CHECKSUM);
  }

  /** For a {@link BinlogEventKind#FORMAT} event: whether the events of its file have checksums. */
  boolean announcesChecksums() {
    return bytes[end - CHECKSUM - 1] == 1;
  }

  public int code() {
    return bytes[4] & 0xff;
  }

  public BinlogEventKind kind() {
    BinlogEventKind kind = BinlogEventKind.of(code());
    return kind == BinlogEventKind.UNKNOWN && (bytes[17] & IGNORABLE) != 0
        ? BinlogEventKind.IGNORED
        : kind;
  }

  public long seconds() {
    return new BinlogBuffer(bytes, 0, HEADER).little(4);
  }

  public long serverId() {
    return new BinlogBuffer(bytes, 5, HEADER).little(4);
  }

  /** Where it ends in its file, modulo 4 GiB; or zero, if the server does not say. */
  public long endPosition() {
    return new BinlogBuffer(bytes, 13, HEADER).little(4);
  }

  public int size() {
    return bytes.length;
  }

  public BinlogBuffer body() {
    return new BinlogBuffer(bytes, HEADER, end);
  }

  /** The rest of the body, which MariaDB's {@code log_bin_compress} may have deflated. */
  BinlogBuffer tail(BinlogBuffer body) {
    if (code() < 165) {
      return body;
    }
    long claimed = body.big(body.u8() & 7);
    BinlogBuffer.require(claimed <= MOST_BYTES);
    int length = (int) claimed;
    try (InputStream in =
        new InflaterInputStream(
            new ByteArrayInputStream(bytes, body.position(), body.remaining()))) {
      return new BinlogBuffer(in.readNBytes(length), 0, length);
    } catch (IOException damaged) {
      throw new UncheckedIOException(damaged);
    }
  }
}
