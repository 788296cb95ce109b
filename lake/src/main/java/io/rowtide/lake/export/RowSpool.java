package io.rowtide.lake.export;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one width in a temporary file, which is written once and closed, and then read often. A
 * reader pays little for the cells that it leaves out, whatever format they came from.
 */
final class RowSpool implements Closeable {
  /** Takes a row that it may keep, and returns whether to go on. */
  interface CellsVisitor {
    boolean visit(int position, @Nullable Object[] cells) throws IOException;
  }

  private static final int NULL = 0;
  private static final int TEXT = 1;
  private static final int LONG = 2;
  private static final int INTEGER = 3;
  private static final int BOOLEAN = 4;
  private static final int FLOAT = 5;
  private static final int DOUBLE = 6;
  private static final int DECIMAL = 7;
  private static final int BYTES = 8;
  private static final int LIST = 9;

  private static final int BUFFER_BYTES = 64 << 10;
  private static final EncoderFactory ENCODERS =
      new EncoderFactory().configureBufferSize(BUFFER_BYTES);
  private static final DecoderFactory DECODERS =
      new DecoderFactory().configureDecoderBufferSize(BUFFER_BYTES);

  private final Path file;
  private final int width;
  private final OutputStream stream;
  private final BinaryEncoder out;
  private int size;

  RowSpool(Path file, int width) throws IOException {
    this.file = file;
    this.width = width;
    stream = Files.newOutputStream(file);
    out = ENCODERS.binaryEncoder(stream, null);
  }

  /** Returns the row's position. */
  int add(@Nullable Object[] cells) throws IOException {
    for (Object cell : cells) {
      write(out, cell);
    }
    size = Math.incrementExact(size);
    return size - 1;
  }

  int size() {
    return size;
  }

  /** Visits some cells of the rows at the chosen positions. Returns false if it was stopped. */
  boolean read(int[] wanted, IntPredicate chosen, CellsVisitor visitor) throws IOException {
    boolean[] needed = new boolean[width];
    for (int cell : wanted) {
      needed[cell] = true;
    }
    @Nullable Object[] row = new Object[width];
    try (InputStream bytes = Files.newInputStream(file)) {
      Decoder in = DECODERS.binaryDecoder(bytes, null);
      for (int position = 0; position < size; position++) {
        boolean isChosen = chosen.test(position);
        for (int cell = 0; cell < width; cell++) {
          row[cell] = read(in, isChosen && needed[cell]);
        }
        if (isChosen && !visitor.visit(position, pick(row, wanted))) {
          return false;
        }
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    try (stream) {
      out.flush();
    }
  }

  static @Nullable Object[] pick(@Nullable Object[] row, int[] wanted) {
    @Nullable Object[] cells = new Object[wanted.length];
    for (int at = 0; at < cells.length; at++) {
      cells[at] = row[wanted[at]];
    }
    return cells;
  }

  static byte[] bytesOf(@Nullable Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    write(ENCODERS.directBinaryEncoder(bytes, null), value);
    return bytes.toByteArray();
  }

  static @Nullable Object valueOf(byte[] bytes) throws IOException {
    return read(DECODERS.binaryDecoder(bytes, null), true);
  }

  private static void write(Encoder out, @Nullable Object value) throws IOException {
    if (value == null) {
      out.writeInt(NULL);
    } else if (value instanceof String text) {
      out.writeInt(TEXT);
      out.writeString(text);
    } else if (value instanceof Long number) {
      out.writeInt(LONG);
      out.writeLong(number);
    } else if (value instanceof Integer number) {
      out.writeInt(INTEGER);
      out.writeInt(number);
    } else if (value instanceof Boolean flag) {
      out.writeInt(BOOLEAN);
      out.writeBoolean(flag);
    } else if (value instanceof Float number) {
      out.writeInt(FLOAT);
      out.writeFloat(number);
    } else if (value instanceof Double number) {
      out.writeInt(DOUBLE);
      out.writeDouble(number);
    } else if (value instanceof BigDecimal number) {
      out.writeInt(DECIMAL);
      out.writeInt(number.scale());
      out.writeBytes(number.unscaledValue().toByteArray());
    } else if (value instanceof ByteBuffer bytes) {
      out.writeInt(BYTES);
      out.writeBytes(ByteBuffers.toByteArray(bytes));
    } else {
      List<?> elements = (List<?>) value;
      out.writeInt(LIST);
      out.writeInt(elements.size());
      for (Object element : elements) {
        write(out, element);
      }
    }
  }

  /** A value that is not needed may come back as null. */
  private static @Nullable Object read(Decoder in, boolean needed) throws IOException {
    int kind = in.readInt();
    int scale = kind == DECIMAL ? in.readInt() : 0;
    if (!needed && (kind == TEXT || kind == DECIMAL || kind == BYTES)) {
      in.skipBytes();
      return null;
    }
    return switch (kind) {
      case NULL -> null;
      case TEXT -> in.readString();
      case LONG -> in.readLong();
      case INTEGER -> in.readInt();
      case BOOLEAN -> in.readBoolean();
      case FLOAT -> in.readFloat();
      case DOUBLE -> in.readDouble();
      case DECIMAL -> new BigDecimal(new BigInteger(readBytes(in)), scale);
      case BYTES -> ByteBuffer.wrap(readBytes(in));
      default -> {
        List<@Nullable Object> elements = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
          elements.add(read(in, needed));
        }
        yield elements;
      }
    };
  }

  private static byte[] readBytes(Decoder in) throws IOException {
    return ByteBuffers.toByteArray(in.readBytes(null));
  }
}
