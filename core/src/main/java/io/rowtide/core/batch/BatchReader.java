package io.rowtide.core.batch;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.envelope.MaskHeader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link BatchWriter} wrote. It keeps the last schema, so consecutive batches share one
 * {@link Shape}. For one thread. No message holds a row's values.
 */
public final class BatchReader {
  private static final DecoderFactory DECODERS =
      new DecoderFactory().configureDecoderBufferSize(32 << 10);

  /** What a change counts besides its cells. */
  private static final int CHANGE_BYTES = 128;

  /** What all of a batch's changes but its last may count. A writer stops at half of this. */
  private static final long EARLIER_BYTES = 2 * BatchLimits.HEAP_BYTES;

  private record Layout(String text, BatchSchema schema, RowCodec rows) {}

  private @Nullable Layout layout;

  /**
   * Reads a whole container.
   *
   * @param hidden the text of its record's {@link MaskHeader}
   * @throws DataException if it is no batch
   */
  public BatchEnvelope read(byte[] container, String hidden) {
    try {
      ByteArrayInputStream bytes = new ByteArrayInputStream(container);
      BinaryDecoder framing = DECODERS.directBinaryDecoder(bytes, null);
      BatchHeader header = BatchHeader.read(new BoundedDecoder(framing));
      Layout known = layoutOf(header.schema());
      long count = framing.readLong();
      long length = framing.readLong();
      if (count < 1 || length < 1 || length != bytes.available() - DataFileConstants.SYNC_SIZE) {
        throw damaged();
      }
      InputStream block =
          new ByteArrayInputStream(container, container.length - bytes.available(), (int) length);
      try (InputStream zstd = new ZstdInputStreamNoFinalizer(block, RecyclingBufferPool.INSTANCE)) {
        BoundedDecoder in = new BoundedDecoder(DECODERS.binaryDecoder(zstd, null));
        BatchSchema schema = known.schema();
        TableBatch batch = new TableBatch(schema.shape(), readBlock(known, header, count, in));
        return new BatchEnvelope(schema.origin(), batch, hidden, schema.flat());
      }
    } catch (IOException
        | AvroRuntimeException
        | IllegalArgumentException
        | UnsupportedOperationException malformed) {
      throw damaged();
    }
  }

  private Layout layoutOf(String text) {
    if (layout == null || !layout.text().equals(text)) {
      BatchSchema schema = BatchSchema.parse(text);
      layout = new Layout(text, schema, new RowCodec(schema.shape()));
    }
    return layout;
  }

  private static List<Change> readBlock(
      Layout layout, BatchHeader header, long count, BoundedDecoder in) throws IOException {
    in.allow(EARLIER_BYTES + BatchLimits.CHANGE_BYTES);
    List<Change> changes = new ArrayList<>((int) Math.min(count, 1 << 14));
    Position prev = header.prev();
    for (long left = count; left > 0; left--) {
      if (in.left() < BatchLimits.CHANGE_BYTES) {
        throw damaged();
      }
      Change change = readChange(layout, header, prev, left == 1 && header.endsSnapshot(), in);
      changes.add(change);
      prev = BatchHeader.linkOf(change).position();
    }
    // This also has the checksum checked.
    if (!in.avro().isEnd()) {
      throw damaged();
    }
    return changes;
  }

  private static Change readChange(
      Layout layout, BatchHeader header, Position prev, boolean endsSnapshot, BoundedDecoder in)
      throws IOException {
    in.spend(CHANGE_BYTES);
    BinaryDecoder avro = in.avro();
    int symbol = avro.readEnum();
    if (symbol < 0 || symbol >= BatchSchema.OPS.size()) {
      throw damaged();
    }
    Op op = BatchSchema.OPS.get(symbol);
    Row before = readRow(layout, in);
    Row after = readRow(layout, in);
    Shape shape = layout.schema().shape();
    Row keyed = op == Op.DELETE ? before : after;
    if ((op != Op.TRUNCATE && (keyed == null || !keyed.hasKey(shape)))
        || (op == Op.DELETE && after != null)) {
      throw damaged();
    }
    long sourceTimeMs = avro.readLong();
    long seq = avro.readLong();
    Position position =
        new Position(
            header.lineage(),
            prev.log() + avro.readLong(),
            avro.readLong(),
            prev.read() + avro.readLong());
    Link link =
        new Link(position, prev, seq, header.generation(), header.scope(), header.resumes());
    return new Change(shape, op, before, after, sourceTimeMs, link, endsSnapshot);
  }

  private static @Nullable Row readRow(Layout layout, BoundedDecoder in) throws IOException {
    if (!RowCodec.isPresent(in)) {
      return null;
    }
    Row row = layout.rows().read(in);
    if (layout.schema().flat() != null) {
      in.readString();
      in.avro().readLong();
      in.avro().readLong();
    }
    return row;
  }

  static DataException damaged() {
    return new DataException(
        "The batch is damaged, or has a row past the limit of %d MiB. Give the source and the sink the same value.converter, and remove any transform that changes the value or drops a header."
            .formatted(BatchLimits.ROW_BYTES >> 20));
  }
}
