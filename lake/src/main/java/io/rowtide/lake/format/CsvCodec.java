package io.rowtide.lake.format;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** CSV in UTF-8, as PostgreSQL has it: NULL is an empty field, and empty text is in quotes. */
final class CsvCodec extends TextCodec {
  /** Also quotes what some readers would take for NULL, for the end of the data, or would trim. */
  private static final QuoteStrategy QUOTES =
      new QuoteStrategy() {
        @Override
        public boolean quoteEmpty(int line, int field) {
          return true;
        }

        @Override
        public boolean quoteValue(int line, int field, String text) {
          return text.charAt(0) <= ' '
              || text.charAt(0) == '\uFEFF'
              || text.charAt(text.length() - 1) <= ' '
              || (text.length() == 2 && text.charAt(0) == '\\')
              || text.equalsIgnoreCase("NULL");
        }
      };

  CsvCodec(FileLayout layout) {
    super(layout);
  }

  @Override
  int headerBytes() throws IOException {
    ByteArrayOutputStream header = new ByteArrayOutputStream();
    begin(header).close();
    return header.size();
  }

  private CsvWriter begin(OutputStream out) {
    CsvWriter csv =
        CsvWriter.builder()
            .fieldSeparator(layout.delimiter())
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QUOTES)
            .build(out);
    return layout.header() ? csv.writeRecord(layout.names()) : csv;
  }

  @Override
  public Writer write(Path file) throws IOException {
    CsvWriter csv = begin(layout.compression().write(file));
    @Nullable String[] texts = new String[layout.fields().size()];
    return new Writer() {
      private long bytes;

      @Override
      public void write(@Nullable Object[] row) {
        for (int at = 0; at < texts.length; at++) {
          texts[at] = (String) row[at];
          bytes += TextCodec.bytes(row[at]);
        }
        csv.writeRecord(texts);
      }

      @Override
      public long bytes() {
        return bytes;
      }

      @Override
      public void close() throws IOException {
        csv.close();
      }
    };
  }

  @Override
  public Reader read(Path file) throws IOException {
    CsvReader<@Nullable Object[]> csv =
        CsvReader.builder()
            .fieldSeparator(layout.delimiter())
            .maxBufferSize(Integer.MAX_VALUE - 8)
            .build(new NullableFields(layout.fields().size()), layout.compression().read(file));
    Iterator<@Nullable Object[]> rows = csv.stream().skip(layout.header() ? 1 : 0).iterator();
    return new Reader() {
      @Override
      public @Nullable Object @Nullable [] next() {
        return rows.hasNext() ? rows.next() : null;
      }

      @Override
      public void close() throws IOException {
        csv.close();
      }
    };
  }

  private static final class NullableFields
      extends AbstractBaseCsvCallbackHandler<@Nullable Object[]> {
    private @Nullable Object[] row;

    NullableFields(int width) {
      row = new Object[width];
    }

    @Override
    protected void handleBegin(long line) {
      row = new Object[row.length];
    }

    @Override
    protected void handleField(int field, char[] text, int from, int length, boolean quoted) {
      row[field] = length == 0 && !quoted ? null : new String(text, from, length);
    }

    @Override
    protected @Nullable Object[] buildRecord() {
      return row;
    }
  }
}
