package io.rowtide.lake.format;

import io.rowtide.core.type.ColumnType;
import io.rowtide.sink.fault.BadValueException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads files of one layout. A row has a <em>value</em> or null for each field. What a
 * value is depends on the format, but that of a {@code string} is always a {@link String}.
 */
public interface FileCodec {
  /** A file that is being written. */
  interface Writer extends Closeable {
    /** The row may be changed once this returns. */
    void write(@Nullable Object[] row) throws IOException;

    /** About how large the file is so far. */
    long bytes();
  }

  /** A file that is being read. A failure's message may quote a value. */
  interface Reader extends Closeable {
    /** Null after the last row. */
    @Nullable Object @Nullable [] next() throws IOException;
  }

  /** A file that is being made of others of the same layout. */
  interface Joiner extends Closeable {
    void append(Path part) throws IOException;
  }

  /** What makes a cell a value of a type. It throws {@link BadValueException} if it cannot. */
  UnaryOperator<Object> encoder(ColumnType from, String type);

  /** What makes a value one of a wider type. */
  UnaryOperator<Object> widener(String type);

  /** A value as the text that a CSV file has for it. */
  String text(Object value, String type);

  Writer write(Path file) throws IOException;

  Reader read(Path file) throws IOException;

  Joiner join(Path file) throws IOException;
}
