package io.rowtide.core.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.type.ColumnSchemas;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.avro.io.BinaryDecoder;

/** Avro's decoder, which would itself allocate whatever length a damaged record claims. */
final class BoundedDecoder {
  private final BinaryDecoder avro;
  private final byte[] scratch = new byte[4096];
  private long left;

  BoundedDecoder(BinaryDecoder avro) {
    this.avro = avro;
  }

  BinaryDecoder avro() {
    return avro;
  }

  /** Sets how many more bytes may be read. */
  void allow(long bytes) {
    left = bytes;
  }

  long left() {
    return left;
  }

  void spend(long bytes) {
    if (bytes < 0 || bytes > left) {
      throw new IllegalArgumentException("past the limit");
    }
    left -= bytes;
  }

  String readString() throws IOException {
    int length = readLength();
    if (length > scratch.length) {
      return new String(readFixed(length), UTF_8);
    }
    avro.readFixed(scratch, 0, length);
    return new String(scratch, 0, length, UTF_8);
  }

  byte[] readBytes() throws IOException {
    return readFixed(readLength());
  }

  /** Reads a decimal's unscaled value. */
  BigDecimal readDecimal(int scale, String label) throws IOException {
    int length = readLength();
    if (length == 0 || length > Long.BYTES) {
      // A byte holds at least two digits.
      ColumnSchemas.digits(2 * length, label);
      return new BigDecimal(new BigInteger(readFixed(length)), scale);
    }
    avro.readFixed(scratch, 0, length);
    long unscaled = scratch[0];
    for (int i = 1; i < length; i++) {
      unscaled = (unscaled << 8) | (scratch[i] & 0xff);
    }
    return BigDecimal.valueOf(unscaled, scale);
  }

  private int readLength() throws IOException {
    long length = avro.readLong();
    spend(length);
    return (int) length;
  }

  /** A long value takes room only as its bytes turn out to be there. */
  private byte[] readFixed(int length) throws IOException {
    byte[] bytes = new byte[Math.min(length, BatchLimits.PART_BYTES)];
    avro.readFixed(bytes);
    while (bytes.length < length) {
      int read = bytes.length;
      bytes = Arrays.copyOf(bytes, (int) Math.min(length, 8L * read));
      avro.readFixed(bytes, read, bytes.length - read);
    }
    return bytes;
  }
}
