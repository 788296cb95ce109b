package io.rowtide.source.engine.postgres;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.function.LongSupplier;

/**
 * What arrives on a replication connection. The server sends each change by itself, and a reader
 * that keeps up with a backlog is woken for each, which costs both sides more than the change does.
 * So such a reader pauses, and takes what has gathered in one read. It does not pause for a trickle
 * of changes, nor while it is the slower side, since its reads are then large.
 */
final class PostgresPacedInput extends InputStream {
  /** Lets changes gather. */
  interface Pause {
    void take() throws InterruptedException;
  }

  private static final long PAUSE_MS = 10;

  /** So many bytes within so long are a backlog: about 30,000 small rows a second. */
  private static final int BUSY_BYTES = 128 << 10;

  private static final long BUSY_NANOS = 40_000_000;

  /** So many small reads in a row show that the server has nothing more waiting to be sent. */
  private static final int SMALL_READS = 8;

  private static final int SMALL_BYTES = 4096;

  private final InputStream socket;
  private final LongSupplier nanos;
  private final Pause pause;

  /** Under TLS, each change would otherwise cost two reads of the socket. */
  private final byte[] buffer = new byte[64 << 10];

  private int at;
  private int end;
  private long windowBegan;
  private long windowBytes;
  private int smallReads;

  PostgresPacedInput(InputStream socket) {
    this(socket, System::nanoTime, () -> Thread.sleep(PAUSE_MS));
  }

  PostgresPacedInput(InputStream socket, LongSupplier nanos, Pause pause) {
    this.socket = socket;
    this.nanos = nanos;
    this.pause = pause;
    windowBegan = nanos.getAsLong();
  }

  @Override
  public int read() throws IOException {
    return at < end || fill() ? buffer[at++] & 0xff : -1;
  }

  @Override
  public int read(byte[] into, int from, int most) throws IOException {
    if (most > 0 && at == end && !fill()) {
      return -1;
    }
    int length = Math.min(most, end - at);
    System.arraycopy(buffer, at, into, from, length);
    at += length;
    return length;
  }

  @Override
  public int available() throws IOException {
    return at < end ? end - at : socket.available();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  /** Returns false at the stream's end. A timeout loses nothing, and the driver relies on that. */
  private boolean fill() throws IOException {
    pace();
    int length = socket.read(buffer);
    if (length < 0) {
      return false;
    }
    at = 0;
    end = length;
    windowBytes += length;
    smallReads = length < SMALL_BYTES ? Math.min(smallReads + 1, SMALL_READS) : 0;
    return true;
  }

  private void pace() throws InterruptedIOException {
    long now = nanos.getAsLong();
    boolean expired = now - windowBegan > BUSY_NANOS;
    boolean keepsUp = !expired && windowBytes >= BUSY_BYTES && smallReads == SMALL_READS;
    if (expired || keepsUp) {
      windowBegan = now;
      windowBytes = 0;
    }
    try {
      if (keepsUp) {
        pause.take();
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
