package io.rowtide.core.batch;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Row;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Turns changes into the keys and values of batch records. It keeps the last schema. The container
 * is framed here, since Avro's own file writer would print the schema anew for each batch, and hold
 * a large row several times over. For one thread.
 */
public final class BatchWriter {
  /** Zstandard's fastest level that still codes letters by their frequency. */
  private static final int LEVEL = 1;

  private static final EncoderFactory ENCODERS = new EncoderFactory().configureBufferSize(32 << 10);

  private record Layout(BatchSchema schema, String text, RowCodec rows) {}

  private @Nullable Layout layout;

  /** The records, in order, of changes that are in a chain. */
  public List<BatchRecord> write(BatchEnvelope envelope, long nowMs) {
    BatchSchema schema = BatchSchema.of(envelope);
    if (layout == null || !layout.schema().equals(schema)) {
      layout = new Layout(schema, schema.toAvro().toString(), new RowCodec(schema.shape()));
    }
    List<BatchRecord> records = new ArrayList<>();
    try {
      for (List<Change> rest = envelope.changes(); !rest.isEmpty(); ) {
        rest = rest.subList(writeContainer(layout, rest, nowMs, records), rest.size());
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return records;
  }

  /** Returns how many of the changes the container holds. */
  private static int writeContainer(
      Layout layout, List<Change> changes, long nowMs, List<BatchRecord> records)
      throws IOException {
    ByteArrayOutputStream block = new ByteArrayOutputStream();
    int count;
    try (ZstdOutputStreamNoFinalizer zstd =
        new ZstdOutputStreamNoFinalizer(block, RecyclingBufferPool.INSTANCE, LEVEL)) {
      count = writeBlock(layout, changes, nowMs, new Counter(zstd.setChecksum(true)));
    }
    Change last = changes.get(count - 1);
    int room = block.size() + layout.text().length() + 512;
    ByteArrayOutputStream container = new ByteArrayOutputStream(room);
    BinaryEncoder out = ENCODERS.directBinaryEncoder(container, null);
    BatchHeader.of(layout.text(), changes.get(0), last).write(out);
    out.writeLong(count);
    out.writeLong(block.size());
    block.writeTo(container);
    BatchHeader.writeSync(out);
    BatchRecord.split(container.toByteArray(), BatchHeader.linkOf(last).position(), count, records);
    return count;
  }

  private static int writeBlock(Layout layout, List<Change> changes, long nowMs, Counter block)
      throws IOException {
    BinaryEncoder out = ENCODERS.binaryEncoder(block, null);
    long heap = 0;
    int count = 0;
    Change last = null;
    for (Change change : changes) {
      if (last != null
          && (heap >= BatchLimits.HEAP_BYTES
              || block.bytes >= BatchLimits.ENCODED_BYTES
              || !BatchHeader.joins(last, change))) {
        break;
      }
      writeChange(layout, change, nowMs, out);
      heap += change.bytes();
      count++;
      last = change;
    }
    out.flush();
    return count;
  }

  private static void writeChange(Layout layout, Change change, long nowMs, BinaryEncoder out)
      throws IOException {
    Link link = BatchHeader.linkOf(change);
    Position prev = BatchHeader.prevOf(change);
    out.writeEnum(BatchSchema.OPS.indexOf(change.op()));
    writeRow(layout, change.before(), change, nowMs, out);
    writeRow(layout, change.after(), change, nowMs, out);
    out.writeLong(change.sourceTimeMs());
    out.writeLong(link.seq());
    out.writeLong(link.position().log() - prev.log());
    out.writeLong(link.position().ordinal());
    out.writeLong(link.position().read() - prev.read());
  }

  private static void writeRow(
      Layout layout, @Nullable Row row, Change change, long nowMs, BinaryEncoder out)
      throws IOException {
    out.writeIndex(row == null ? BatchSchema.NULL : BatchSchema.VALUE);
    if (row != null) {
      layout.rows().write(row, out);
      if (layout.schema().flat() != null) {
        out.writeString(change.op().letter());
        out.writeLong(BatchHeader.linkOf(change).seq());
        out.writeLong(nowMs);
      }
    }
  }

  /** Counts what goes to the compressor, and spares it a flush before its end. */
  private static final class Counter extends FilterOutputStream {
    private long bytes;

    Counter(OutputStream compressor) {
      super(compressor);
    }

    @Override
    public void write(byte[] from, int offset, int length) throws IOException {
      out.write(from, offset, length);
      bytes += length;
    }

    @Override
    public void flush() {}
  }
}
