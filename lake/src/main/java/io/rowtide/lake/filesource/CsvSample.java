package io.rowtide.lake.filesource;

import de.siegmar.fastcsv.reader.CsvParseException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The first records of a CSV file, as one delimiter parts them.
 *
 * @param width the number of fields that most have
 * @param header the place of the first that can be the header, after any title
 * @param isRegular whether all from there on are well formed and of that width
 */
record CsvSample(
    char delimiter, boolean padded, List<CsvLine> lines, int width, int header, boolean isRegular) {
  private static final int MOST_LINES = 200;
  private static final Pattern NUMBER_OR_DATE = Pattern.compile("[-+]?\\d[-\\d.,:/ TZ+]*");

  /** Takes the start of a text, whose last record may be cut short unless that is all of it. */
  static CsvSample of(String start, boolean isWhole, char delimiter, char quote) {
    // Only a header shows spaces beside quotes to be padding, since a value can have them too.
    String firstLine = start.strip().lines().findFirst().orElse("");
    boolean padded =
        delimiter > ' '
            && (firstLine.contains(delimiter + " ")
                || start.stripLeading().startsWith(firstLine.strip() + " ")
                || firstLine.contains(quote + " " + delimiter));
    CsvLine.Parser parser = new CsvLine.Parser(new StringReader(start), delimiter, quote, padded);
    List<CsvLine> lines = new ArrayList<>();
    boolean wellFormed = true;
    try {
      for (CsvLine line; lines.size() < MOST_LINES && (line = parser.next()) != null; ) {
        lines.add(line);
      }
      if (!isWhole && lines.size() > 1) {
        lines.remove(lines.size() - 1);
      }
    } catch (CsvParseException malformed) {
      wellFormed = !isWhole && !lines.isEmpty();
    }
    int width = usualWidth(lines);
    boolean hasFullRows = lines.stream().anyMatch(line -> line.filled() > 1);
    int header = 0;
    while (header < lines.size() - 1 && isTitle(lines.get(header), width, hasFullRows)) {
      header++;
    }
    return new CsvSample(
        delimiter,
        padded,
        lines,
        width,
        header,
        wellFormed && lines.stream().skip(header).allMatch(line -> line.fields.size() == width));
  }

  private static int usualWidth(List<CsvLine> lines) {
    return lines.stream()
        .collect(Collectors.groupingBy(line -> line.fields.size(), Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  /** A spreadsheet pads a title with delimiters, to the width of its table. */
  private static boolean isTitle(CsvLine line, int width, boolean hasFullRows) {
    return line.fields.size() < width
        || (hasFullRows && line.filled() == 1 && !line.fields.get(0).isBlank());
  }

  /** Whether its delimiter is in its records at all. */
  boolean splits() {
    return width > 1 || (!lines.isEmpty() && lines.get(0).fields.size() > 1);
  }

  /**
   * Whether what comes before the header is surely a title. It could also be the header of a file
   * with one column, or a header that lacks a name.
   */
  boolean hasPlainTitle(Collection<String> knownColumns) {
    CsvLine names = lines.get(header);
    if (names.fields.stream().anyMatch(CsvSample::isNumberOrDate) || names.filled() < 2) {
      return false;
    }
    CsvLine title = lines.get(header - 1);
    List<CsvLine> rows = lines.subList(header + 1, lines.size());
    return (names.number > title.number + 1 && title.filled() == 1)
        || title.fields.get(0).startsWith("#")
        || names.fields.stream()
            .anyMatch(name -> knownColumns.stream().anyMatch(name.strip()::equalsIgnoreCase))
        || (isRegular
            && !rows.isEmpty()
            && IntStream.range(0, width)
                .anyMatch(
                    column ->
                        !names.fields.get(column).isBlank()
                            && rows.stream()
                                .allMatch(row -> isNumberOrDate(row.fields.get(column)))));
  }

  private static boolean isNumberOrDate(String field) {
    return NUMBER_OR_DATE.matcher(field.strip()).matches();
  }
}
