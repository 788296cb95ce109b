package io.rowtide.source.engine.mysql.binlog;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StreamCorruptedException;
import org.jspecify.annotations.Nullable;

/** The events inside one of MySQL's compressed transactions, unpacked one at a time. */
public final class BinlogCompressedTransaction implements AutoCloseable {
  private static final int COMPRESSION_FIELD = 2;
  private static final int ZSTD = 0;

  private final BinlogEvent envelope;
  private final InputStream events;

  public BinlogCompressedTransaction(BinlogEvent envelope) throws IOException {
    this.envelope = envelope;
    BinlogBuffer body = envelope.body();
    boolean zstd = false;
    for (long field = body.packed(); field != 0; field = body.packed()) {
      BinlogBuffer value = body.slice(body.count());
      zstd |= field == COMPRESSION_FIELD && value.packed() == ZSTD;
    }
    InputStream payload = new ByteArrayInputStream(body.array(), body.position(), body.remaining());
    // Every worker has zstd, for Kafka's own use.
    events = zstd ? new BufferedInputStream(new ZstdInputStreamNoFinalizer(payload)) : payload;
  }

  public BinlogEvent envelope() {
    return envelope;
  }

  /** The next event, or null after the last. */
  public @Nullable BinlogEvent next() throws IOException {
    BinlogEvent event = BinlogEvent.read(events);
    if (event != null && event.kind() == BinlogEventKind.COMPRESSED_TRANSACTION) {
      throw new StreamCorruptedException("a compressed transaction holds another");
    }
    return event;
  }

  @Override
  public void close() throws IOException {
    events.close();
  }
}
