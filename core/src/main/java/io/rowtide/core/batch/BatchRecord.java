package io.rowtide.core.batch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rowtide.core.chain.Position;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.avro.file.DataFileConstants;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The key and value of one Kafka record of a batch. Both are bytes, which every converter carries.
 * Only records with the same changes share a key, so compaction can remove no change.
 */
public final class BatchRecord {
  public static final Schema SCHEMA = SchemaBuilder.bytes().name("io.rowtide.Batch").build();
  public static final Schema KEY_SCHEMA = Schema.OPTIONAL_BYTES_SCHEMA;

  /** How a container begins in base64, as JSON without schemas has it. */
  private static final String MAGIC_TEXT = "T2JqA";

  private final byte[] key;
  private final byte[] value;
  private final @Nullable BatchPart part;

  private BatchRecord(String key, byte[] value, @Nullable BatchPart part) {
    this.key = key.getBytes(US_ASCII);
    this.value = value;
    this.part = part;
  }

  /** Adds the records of a container, given its last change's position and how many it has. */
  static void split(byte[] container, Position last, int changes, List<BatchRecord> records) {
    int size = BatchLimits.PART_BYTES;
    if (container.length <= size) {
      records.add(new BatchRecord(last + " " + changes, container, null));
      return;
    }
    CRC32C checksum = new CRC32C();
    checksum.update(container);
    int count = (container.length + size - 1) / size;
    for (int i = 0; i < count; i++) {
      BatchPart part = new BatchPart(last, checksum.getValue(), i + 1, count);
      int end = Math.min(container.length, (i + 1) * size);
      records.add(new BatchRecord(part.text(), Arrays.copyOfRange(container, i * size, end), part));
    }
  }

  public byte[] key() {
    return key;
  }

  public byte[] value() {
    return value;
  }

  /** Gives the record its header, if it is one of several parts. */
  public void addTo(Headers headers) {
    if (part != null) {
      part.addTo(headers);
    }
  }

  /** Whether a record holds a batch, or part of one, as any converter gives it. */
  public static boolean isBatch(ConnectRecord<?> record) {
    if (record.valueSchema() != null && record.valueSchema().type() == Schema.Type.STRUCT) {
      // Asking for the value would build a lazy one.
      return false;
    }
    Object value = record.value();
    return value instanceof TransformedBatch
        || hasMagic(value)
        || (value != null && BatchPart.isIn(record));
  }

  /** Whether a source's task has just made the record, and so has applied its transforms. */
  public static boolean isOwn(ConnectRecord<?> record) {
    return record instanceof SourceRecord && SCHEMA.equals(record.valueSchema());
  }

  private static boolean hasMagic(@Nullable Object value) {
    if (value instanceof String text) {
      return text.startsWith(MAGIC_TEXT);
    }
    ByteBuffer magic = ByteBuffer.wrap(DataFileConstants.MAGIC);
    Object bytes = value instanceof byte[] array ? ByteBuffer.wrap(array) : value;
    return bytes instanceof ByteBuffer buffer
        && buffer.remaining() >= magic.remaining()
        && buffer.slice(buffer.position(), magic.remaining()).equals(magic);
  }

  /** The bytes of a record that {@link #isBatch}. */
  static byte[] bytesOf(@Nullable Object value) {
    if (value instanceof TransformedBatch transformed) {
      return bytesOf(transformed.value());
    } else if (value instanceof byte[] bytes) {
      return bytes;
    } else if (value instanceof ByteBuffer buffer) {
      return Utils.toArray(buffer);
    }
    try {
      return Base64.getDecoder().decode(String.valueOf(value));
    } catch (IllegalArgumentException malformed) {
      throw BatchReader.damaged();
    }
  }
}
