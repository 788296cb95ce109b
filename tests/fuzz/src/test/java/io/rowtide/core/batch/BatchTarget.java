package io.rowtide.core.batch;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.envelope.ConverterFault;
import io.rowtide.core.envelope.RecordTarget;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.fuzz.Cells;
import io.rowtide.fuzz.Choices;
import io.rowtide.fuzz.Refusal;
import io.rowtide.fuzz.Target;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.connect.errors.DataException;

/**
 * A change reads back from its batch. With its schema, its rows or its bytes edited, the batch is
 * refused, or gives cells that fit their columns.
 */
public final class BatchTarget implements Target {
  private static final String[] WORDS = {
    "\"ARRAY\"",
    "\"DECIMAL\"",
    "\"INT16\"",
    "\"long\"",
    "\"k\"",
    "null",
    "[]",
    "{}",
    "[",
    "{\"",
    ",",
    ":",
    "-1",
    "2147483647",
    "1e99",
    "\"Row\"",
    "\"element\":",
    "\"rowtide.flat\":"
  };

  @Override
  public void accept(byte[] input) throws Exception {
    Choices choices = new Choices(input);
    Change change = RecordTarget.change(choices);
    BatchEnvelope batch =
        new BatchEnvelope(
            new SourceInfo("postgresql", "shop", null), TableBatch.of(change), "", null);
    byte[] container = new BatchWriter().write(batch, 0).get(0).value();
    assertThat(new BatchReader().read(container, "")).isEqualTo(batch);

    byte[] edited = choices.below(4) == 0 ? edit(container, choices) : repack(container, choices);
    Refusal.or(() -> new BatchReader().read(edited, ""), DataException.class, ConverterFault.class)
        .ifPresent(read -> read.changes().forEach(Cells::check));
  }

  /** Edits beneath the lengths and the checksum, which would stop nearly every edit above them. */
  private static byte[] repack(byte[] container, Choices choices) throws IOException {
    BinaryDecoder in = DecoderFactory.get().binaryDecoder(container, null);
    BatchHeader old = BatchHeader.read(new BoundedDecoder(in));
    in.readLong();
    byte[] rows = Zstd.decompress(in.readBytes(null).array(), 1 << 16);
    StringBuilder schema = new StringBuilder(old.schema());
    if (choices.flag()) {
      int at = choices.below(schema.length());
      schema.replace(at, at + choices.below(12), choices.spelled(2, WORDS));
    } else {
      rows = edit(rows, choices);
    }

    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(packed, null);
    new BatchHeader(schema.toString(), 1, old.prev(), 1, old.scope(), null, choices.flag())
        .write(out);
    out.writeLong(choices.among(1L, 1L, 1L, choices.number()));
    out.writeBytes(Zstd.compress(rows));
    BatchHeader.writeSync(out);
    return packed.toByteArray();
  }

  private static byte[] edit(byte[] bytes, Choices choices) {
    int at = choices.below(bytes.length);
    int end = Math.min(bytes.length, at + choices.below(4));
    ByteArrayOutputStream edited = new ByteArrayOutputStream();
    edited.write(bytes, 0, at);
    edited.writeBytes(choices.bytes(10));
    edited.write(bytes, end, bytes.length - end);
    return edited.toByteArray();
  }
}
