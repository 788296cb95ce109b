package io.rowtide.source.method.extract.spool;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.CellText;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.method.extract.type.JsonTexts;
import io.rowtide.source.method.extract.type.TextType;
import io.rowtide.source.method.extract.type.ValueForm;
import io.rowtide.source.settings.SourceSettings;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the records of one extraction, checks them, and spools them. For one thread. */
public final class RecordCollector implements AutoCloseable {
  /** Of a record, with those that have no column. */
  public static final int MOST_FIELDS = 10 * RecordColumns.MOST;

  private static final int SAMPLE_RECORDS = 10_000;
  private static final int MOST_RECORDS = 1_000_000_000;

  private final Settings settings;
  private final TableId table;
  private final RecordColumns columns;
  private final boolean changesOnly;
  private final @Nullable String[] texts = new String[RecordColumns.MOST];
  private final ValueForm[] forms = new ValueForm[RecordColumns.MOST];
  private final BitSet named = new BitSet();
  private final BitSet repeated = new BitSet();
  private final boolean isSample;

  /** The name of each part, by the number of its first record. */
  private final NavigableMap<Integer, String> parts = new TreeMap<>();

  private @Nullable SpoolFile spool;
  private String part = "";
  private @Nullable String partColumn;
  private boolean repeating;
  private boolean hasHeaders;
  private boolean hasNamedFields;
  private int records;
  private long line;
  private long chars;

  /** A sample's records are not kept. */
  public RecordCollector(
      Settings settings,
      TableId table,
      List<String> stored,
      boolean isSample,
      boolean changesOnly) {
    this.settings = settings;
    this.table = table;
    this.isSample = isSample;
    this.changesOnly = changesOnly;
    columns = new RecordColumns(settings, table, stored);
  }

  /** Whether the table has been sent with columns, or some record has named one. */
  public boolean hasColumns() {
    return columns.size() > 0;
  }

  /** The names that the settings or earlier records have given the table's columns. */
  public List<String> knownColumns() {
    return Stream.of(
            columns.declaredNames().stream(),
            settings.get(SourceSettings.KEY_COLUMNS, table).stream(),
            IntStream.range(0, columns.size()).mapToObj(column -> columns.get(column).name))
        .flatMap(names -> names)
        .toList();
  }

  /** Adds a column that has the name of each record's part. */
  public void namePartsIn(String column) {
    partColumn = column;
  }

  /** Names the file or the page that the next records are in, for messages. */
  public void beginPart(String name) {
    part = name;
    line = 0;
    parts.put(records, name);
  }

  /**
   * Says whether the next records were sent before, and count only where they replace a new one.
   */
  public void setRepeating(boolean sentBefore) {
    repeating = sentBefore;
  }

  /** Begins a header or a record, and says which line of its part it is on. */
  public void beginRecord(long at) {
    line = at;
    chars = 0;
    named.clear();
    Arrays.fill(texts, 0, columns.size(), null);
  }

  /** The column of a name in a header. */
  public int headerColumn(String name) throws ExtractException {
    int column = columns.find(name, named::get);
    if (!CellText.isUnicode(name) || name.indexOf('\0') >= 0) {
      throw notUnicode("a column's name");
    } else if (named.get(column)) {
      throw refusal("two columns have the name %s.".formatted(name), correct());
    } else if (column >= RecordColumns.MOST) {
      throw refusal(
          "there are over %,d columns, which is the most that a table can have."
              .formatted(RecordColumns.MOST),
          correct());
    }
    named.set(column);
    columns.get(column).present = true;
    return column;
  }

  /** The same for a column to which the file gives a type. */
  public int headerColumn(String name, TextType type) throws ExtractException {
    int column = headerColumn(name);
    columns.get(column).typing.observe(type);
    return column;
  }

  /** A column that a header lacks would be NULL, though it may only have been renamed. */
  public void endHeader() throws ExtractException {
    hasHeaders = true;
    if (partColumn != null) {
      headerColumn(partColumn);
    }
    requireColumns(column -> !named.get(column) && (columns.get(column).present || changesOnly));
  }

  private void requireColumns(IntPredicate isMissing) throws ExtractException {
    List<String> optional = settings.get(RecordSettings.COLUMNS_OPTIONAL, table);
    for (int column = 0; column < columns.size(); column++) {
      String name = columns.get(column).name;
      if (isMissing.test(column) && ColumnChoice.find(name, optional).isEmpty()) {
        throw refusal(
            "there is no column %s, which an earlier file has.".formatted(name),
            correct(),
            Remedy.when(
                "If it is to be NULL there",
                ColumnChoice.adding(settings, RecordSettings.COLUMNS_OPTIONAL, table, name)));
      }
    }
  }

  /** The column of a field in a record that names its own. Other records may lack it. */
  public int fieldColumn(String name) throws ExtractException {
    hasNamedFields = true;
    return headerColumn(name);
  }

  /** A column that is given no value is NULL. */
  public void set(int column, String text, ValueForm form) throws ExtractException {
    RecordColumns.Entry entry = columns.get(column);
    chars += text.length();
    if (entry.excluded) {
      return;
    } else if (chars > JsonTexts.MOST_CHARS) {
      throw tooLarge();
    } else if (!CellText.isUnicode(text)) {
      throw notUnicode("column " + entry.name);
    } else if (!entry.typing.observe(text, form)) {
      throw refusal(
          "column %s has a value that its declared type %s cannot hold exactly."
              .formatted(entry.name, entry.typing.type().name()),
          correct(),
          ExtractException.set(RecordSettings.COLUMNS, columns.declaring(entry.name, "text")));
    } else if (entry.ambiguousAt == null && entry.typing.ambiguity() != null) {
      entry.ambiguousAt = place(part, line);
    }
    texts[column] = text;
    forms[column] = form;
  }

  public void endRecord() throws ExtractException {
    if (partColumn != null) {
      set(headerColumn(partColumn), part, ValueForm.TYPED);
    }
    if (repeating) {
      repeated.set(records);
    }
    if (++records > MOST_RECORDS) {
      throw refusal(
          "there are over %,d records, which is the most that one run loads."
              .formatted(MOST_RECORDS),
          ExtractException.manual("share them among several tables"));
    }
    try {
      if (!isSample) {
        spool = spool == null ? new SpoolFile(settings) : spool;
        spool.write(line, texts, forms, columns.size());
      }
    } catch (IOException failure) {
      throw Extract.diskFailure(failure);
    }
  }

  /** Whether it is a sample, and has records enough. */
  public boolean isFull() {
    return isSample && records >= SAMPLE_RECORDS;
  }

  /** A refusal at the present line. The reason ends with a full stop. */
  public ExtractException refusal(String reason, Remedy... remedies) {
    return ExtractException.refused(place(part, line) + ", " + reason, remedies);
  }

  public ExtractException tooLarge() {
    return refusal(
        "a record has over %,d characters or %,d columns, or is nested over %s deep, which are the most that one can."
            .formatted(JsonTexts.MOST_CHARS, RecordColumns.MOST, JsonTexts.MOST_NESTING),
        correct());
  }

  public Remedy correct() {
    return ExtractException.manual("correct the data");
  }

  private ExtractException notUnicode(String what) {
    return refusal(
        "%s is not valid text in the encoding that it is read in, which is UTF-8 by default."
            .formatted(what),
        correct(),
        Remedy.when(
            "If a file has another encoding",
            RemedyStep.sourceSetting(RecordSettings.ENCODING, "<such as windows-1252>")));
  }

  static String place(String part, long line) {
    return line == 0 ? "in " + part : "in %s, line %s".formatted(part, line);
  }

  /**
   * Ends the extraction, and hands its records over.
   *
   * @param keepsColumns whether a stored column stays though no header has it
   */
  public Extract finish(boolean keepsColumns) throws ExtractException {
    if (hasNamedFields || !hasHeaders) {
      columns.declaredNames().forEach(name -> columns.find(name, any -> false));
      if (records == 0) {
        settings
            .get(SourceSettings.KEY_COLUMNS, table)
            .forEach(key -> columns.find(key, any -> false));
      }
    } else if (keepsColumns) {
      line = 0;
      requireColumns(column -> !columns.get(column).present);
    }
    Extract extract =
        new Extract(
            settings,
            table,
            columns,
            keepsColumns || hasNamedFields || !hasHeaders,
            spool,
            records,
            repeated,
            parts);
    spool = null;
    return extract;
  }

  @Override
  public void close() {
    Optional.ofNullable(spool).ifPresent(SpoolFile::close);
  }
}
