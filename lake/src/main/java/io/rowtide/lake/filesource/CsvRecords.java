package io.rowtide.lake.filesource;

import de.siegmar.fastcsv.reader.CsvParseException;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.method.extract.spool.ExtractException;
import io.rowtide.source.method.extract.spool.RecordCollector;
import io.rowtide.source.method.extract.type.JsonTexts;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/**
 * Gives a collector the records of one CSV file, whose start shows its delimiter and its header.
 */
final class CsvRecords {
  private static final int SAMPLE_CHARS = 256 << 10;
  private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');

  /** The line by which Excel is told a file's delimiter. */
  private static final Pattern SEPARATOR_LINE =
      Pattern.compile("(?i)\"?sep=([,;\t|])\"?(?=[\r\n])");

  private final Settings settings;
  private final TableId table;
  private final RecordCollector collector;
  private final char quote;
  private final boolean hasHeader;

  CsvRecords(Settings settings, TableId table, RecordCollector collector) {
    this.settings = settings;
    this.table = table;
    this.collector = collector;
    quote = settings.get(FileSourceSettings.QUOTE, table);
    hasHeader = settings.get(FileSourceSettings.HEADER, table);
  }

  /** Returns false if the file lacks the header that it should have. */
  boolean read(Reader file) throws IOException, ExtractException {
    BufferedReader text = new BufferedReader(file);
    Optional<Character> delimiter = settings.get(FileSourceSettings.DELIMITER, table);
    long skipped = settings.get(FileSourceSettings.SKIP_LINES, table);
    boolean findsTitle = skipped < 0 && hasHeader;
    Matcher separator = SEPARATOR_LINE.matcher(peek(text, "\"sep=;\"\n".length()));
    if (separator.lookingAt()) {
      delimiter = delimiter.or(() -> Optional.of(separator.group(1).charAt(0)));
      skipped = skipped < 0 ? 1 : skipped;
    }
    skipped = Math.max(0, skipped);
    skipLines(text, skipped);
    CsvSample sample = sample(peek(text, SAMPLE_CHARS), delimiter, skipped);
    int titles = findsTitle ? sample.header() : 0;
    if (titles > 0 && !sample.hasPlainTitle(collector.knownColumns())) {
      long header = sample.lines().get(titles).number + skipped;
      collector.beginRecord(sample.lines().get(0).number + skipped);
      throw collector.refusal(
          "there are fewer fields than in line %s, so this could be the header or a title."
              .formatted(header),
          Remedy.when(
              "If it is a title",
              RemedyStep.sourceSetting(FileSourceSettings.SKIP_LINES, Long.toString(header - 1))),
          Remedy.when(
              "If it is the header",
              RemedyStep.sourceSetting(FileSourceSettings.SKIP_LINES, "0"),
              RemedyStep.sourceSetting(
                  FileSourceSettings.DELIMITER,
                  "<the delimiter, or one that a file of one column lacks>")));
    }
    CsvLine.Parser parser = new CsvLine.Parser(text, sample.delimiter(), quote, sample.padded());
    try {
      for (int title = 0; title < titles; title++) {
        parser.next();
      }
      return readRecords(parser, skipped) || !hasHeader;
    } catch (CsvParseException malformed) {
      SourceFile.throwIfOfStore(malformed);
      collector.beginRecord(parser.lineNumber() + skipped);
      throw parser.isPastLimit()
          ? collector.tooLarge()
          : collector.refusal(
              "a quoted field does not end with a quote before its delimiter, within %,d characters. A quote inside one must be doubled."
                  .formatted(JsonTexts.MOST_CHARS),
              collector.correct(),
              Remedy.when(
                  "If quotes are only text in this file",
                  RemedyStep.sourceSetting(FileSourceSettings.QUOTE, "none")));
    }
  }

  private boolean readRecords(CsvLine.Parser parser, long skipped) throws ExtractException {
    CsvLine line = parser.next();
    if (line == null) {
      return false;
    }
    collector.beginRecord(line.number + skipped);
    CsvColumns columns = new CsvColumns(settings, table, collector, line);
    for (line = hasHeader ? parser.next() : line;
        line != null && !collector.isFull();
        line = parser.next()) {
      collector.beginRecord(line.number + skipped);
      columns.collect(line);
    }
    return true;
  }

  /** The sample of the delimiter that gives a regular table soonest. */
  private CsvSample sample(String start, Optional<Character> chosen, long skipped)
      throws ExtractException {
    List<CsvSample> samples =
        chosen.map(List::of).orElse(DELIMITERS).stream()
            .map(delimiter -> CsvSample.of(start, start.length() < SAMPLE_CHARS, delimiter, quote))
            .toList();
    Comparator<CsvSample> better =
        Comparator.comparing((CsvSample each) -> !each.isRegular())
            .thenComparing(CsvSample::header);
    List<CsvSample> likely =
        samples.stream()
            .filter(CsvSample::splits)
            .sorted(better.thenComparing(each -> -each.width()))
            .toList();
    if (likely.size() > 1
        && likely.get(1).isRegular()
        && better.compare(likely.get(0), likely.get(1)) == 0) {
      collector.beginRecord(skipped + 1);
      throw collector.refusal(
          "the delimiter could be %s or %s.".formatted(name(likely.get(0)), name(likely.get(1))),
          ExtractException.set(FileSourceSettings.DELIMITER, "<the delimiter>"));
    }
    return likely.isEmpty() ? samples.get(0) : likely.get(0);
  }

  private static String name(CsvSample sample) {
    return sample.delimiter() == '\t' ? "a tab" : "'" + sample.delimiter() + "'";
  }

  private static String peek(BufferedReader text, int chars) throws IOException {
    char[] start = new char[chars];
    text.mark(chars);
    int length = IOUtils.read(text, start);
    text.reset();
    return new String(start, 0, length);
  }

  /** Unlike readLine, it keeps no line in memory. */
  private static void skipLines(BufferedReader text, long lines) throws IOException {
    int next = 0;
    for (long left = lines; left > 0 && next >= 0; ) {
      next = text.read();
      left -= next == '\n' || (next == '\r' && !peek(text, 1).equals("\n")) ? 1 : 0;
    }
  }
}
