package io.rowtide.lake.filesource;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.rowtide.source.method.extract.spool.RecordCollector;
import io.rowtide.source.method.extract.type.JsonTexts;
import java.io.Reader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One record of a CSV file, which a quoted line break can make several lines long. */
final class CsvLine {
  final long number;
  final List<String> fields = new ArrayList<>();
  final BitSet quoted = new BitSet();

  private CsvLine(long number) {
    this.number = number;
  }

  /** A spreadsheet saves an empty row as its delimiters. */
  boolean isBlank() {
    return quoted.isEmpty() && fields.get(0).isBlank() && filled() == 0;
  }

  /** How many fields hold more than spaces. */
  int filled() {
    int count = 0;
    for (String field : fields) {
      count += field.isBlank() ? 0 : 1;
    }
    return count;
  }

  /** Parses a text. It throws CsvParseException, whose message may quote the data. */
  static final class Parser extends AbstractBaseCsvCallbackHandler<CsvLine> {
    private final Iterator<CsvLine> lines;
    private CsvLine line = new CsvLine(1);
    private long chars;

    /** Takes whether spaces may stand between a delimiter and a quote. */
    Parser(Reader text, char delimiter, char quote, boolean padded) {
      lines =
          CsvReader.builder()
              .fieldSeparator(delimiter)
              .quoteCharacter(quote)
              .commentCharacter('\uFFFE')
              .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
              .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
              .allowUnclosedQuote(false)
              .trimWhitespacesAroundQuotes(padded)
              .maxBufferSize(JsonTexts.MOST_CHARS + 4)
              .build(this, text)
              .iterator();
    }

    /** The next that is not blank; null at the end. */
    @Nullable CsvLine next() {
      while (lines.hasNext()) {
        CsvLine next = lines.next();
        if (!next.isBlank()) {
          return next;
        }
      }
      return null;
    }

    /** Where the record that is being parsed begins. */
    long lineNumber() {
      return line.number;
    }

    boolean isPastLimit() {
      return chars > JsonTexts.MOST_CHARS || line.fields.size() > RecordCollector.MOST_FIELDS;
    }

    @Override
    protected void handleBegin(long number) {
      line = new CsvLine(number);
      chars = 0;
    }

    @Override
    protected void handleField(int field, char[] text, int from, int length, boolean quoted) {
      chars += length;
      if (isPastLimit()) {
        throw new IllegalStateException("The record is too large");
      }
      line.fields.add(length == 0 ? "" : new String(text, from, length));
      if (quoted) {
        line.quoted.set(field);
      }
    }

    @Override
    protected CsvLine buildRecord() {
      return line;
    }
  }
}
