package io.rowtide.source.method.extract.spool;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.index.KeyHasher;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.method.extract.type.ColumnTyping;
import io.rowtide.source.method.extract.type.TextType;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.settings.SourceSettings;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The records of one extraction, with the columns that hold them all. */
public final class Extract implements AutoCloseable {
  private final Settings settings;
  private final TableId table;
  private final RecordColumns columns;
  private final @Nullable SpoolFile spool;
  private final int records;
  private final NavigableMap<Integer, String> parts;

  /** The columns that the table has, by their places in a spooled record. */
  private final List<Integer> kept;

  /** The records that were sent before. */
  private final BitSet repeated;

  /** The records that a later one with the same key replaces, or that need not be sent again. */
  private final BitSet replaced = new BitSet();

  Extract(
      Settings settings,
      TableId table,
      RecordColumns columns,
      boolean keepsAbsent,
      @Nullable SpoolFile spool,
      int records,
      BitSet repeated,
      NavigableMap<Integer, String> parts)
      throws ExtractException {
    this.settings = settings;
    this.table = table;
    this.columns = columns;
    this.spool = spool;
    this.records = records;
    this.parts = parts;
    this.repeated = repeated;
    kept =
        IntStream.range(0, columns.size())
            .filter(column -> keepsAbsent || columns.get(column).present)
            .boxed()
            .toList();
    if (kept.isEmpty()) {
      throw new ExtractException(
          ExtractException.Cause.NO_DATA,
          "it has no header and no record yet, so its columns are not known.",
          ExtractException.set(RecordSettings.COLUMNS, "<name:type, for each column>"));
    }
    for (int column : kept) {
      refuseAmbiguity(columns.get(column));
    }
  }

  private void refuseAmbiguity(RecordColumns.Entry column) throws ExtractException {
    ColumnTyping.Ambiguity ambiguity = column.typing.ambiguity();
    if (ambiguity == null) {
      return;
    }
    boolean dates = ambiguity == ColumnTyping.Ambiguity.DATE_ORDER;
    throw ExtractException.refused(
        "%s, column %s has %s, and the settings do not say how to read it."
            .formatted(
                column.ambiguousAt,
                column.name,
                dates
                    ? "a date such as 03/04/2025, which could be in March or in April"
                    : "a number such as 1,234, whose comma could mark thousands or a fraction"),
        dates
            ? ExtractException.set(
                RecordSettings.DATETIME_FORMAT, "<DD/MM/YYYY, MM/DD/YYYY, DD.MM.YYYY or the like>")
            : ExtractException.set(
                RecordSettings.DECIMAL_SEPARATOR, "<point for 1,234.5, or comma for 1.234,5>"),
        Remedy.when(
            "To keep it as it is written",
            RemedyStep.sourceSetting(
                RecordSettings.COLUMNS, columns.declaring(column.name, "text"))));
  }

  /** Stored columns that only say which type a column of that name has, should there be one. */
  public static List<String> hints(Map<String, String> kinds) {
    return kinds.entrySet().stream()
        .flatMap(
            column ->
                TextType.ofKind(column.getValue())
                    .map(type -> RecordColumns.HINT + type.name() + ":" + column.getKey())
                    .stream())
        .toList();
  }

  /** With the excluded ones. */
  public List<String> names() {
    return kept.stream().map(column -> columns.get(column).name).toList();
  }

  /**
   * The same, as a check for renamed columns must see them. Records that name their own fields do
   * not show that one is gone. So once a new field comes, any that none of them has counts as gone.
   */
  public List<String> namesForRenames() {
    boolean adds =
        kept.stream().anyMatch(column -> !columns.isStored(column) && columns.get(column).present);
    return kept.stream()
        .filter(column -> !adds || columns.get(column).present || !columns.isStored(column))
        .map(column -> columns.get(column).name)
        .toList();
  }

  /** As an offset stores them. */
  public List<String> storedColumns() {
    return kept.stream().map(column -> RecordColumns.store(columns.get(column))).toList();
  }

  public int size() {
    return records - replaced.cardinality();
  }

  /** Checks that each record has a key, and finds those that share one. */
  public void checkKey(List<String> key, boolean lastWins) throws ExtractException {
    if (spool == null || key.isEmpty()) {
      return;
    }
    SpooledRows keys = new SpooledRows(shape(key, key), columns, spool, records, new BitSet());
    try (SeenKeys seen = new SeenKeys(settings, records)) {
      SpooledRows.Cursor cursor = keys.cursor(0);
      KeyHasher hasher = new KeyHasher(keys.shape());
      for (int record = 0; record < records; record++) {
        Row row = Objects.requireNonNull(cursor.read());
        if (!row.hasKey(keys.shape())) {
          throw unfitKey(
              "%s, a record has no value in its key %s.".formatted(place(keys, record), key));
        }
        int earlier = seen.put(hasher.hash(row), record);
        if (repeated.get(record) && (earlier == SeenKeys.NEW || replaced.get(earlier))) {
          replaced.set(record);
        } else if (earlier != SeenKeys.NEW && !lastWins) {
          throw unfitKey(
              "%s, a record has the same key %s as one %s."
                  .formatted(place(keys, record), key, place(keys, earlier)));
        } else if (earlier != SeenKeys.NEW) {
          replaced.set(earlier);
        }
      }
    } catch (IOException failure) {
      throw diskFailure(failure);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException unfit) {
      throw ExtractException.refused(
          "a record's key %s is outside the range of its column's type.".formatted(key),
          ExtractException.set(RecordSettings.COLUMNS, "<that column>:text"));
    }
  }

  private String place(SpooledRows rows, int record) throws IOException {
    SpooledRows.Cursor cursor = rows.cursor(record);
    cursor.read();
    return RecordCollector.place(
        Objects.requireNonNull(parts.floorEntry(record)).getValue(), cursor.line());
  }

  private static ExtractException unfitKey(String reason) {
    return ExtractException.refused(
        reason,
        ExtractException.manual("correct the data, or take away a file that another has replaced"),
        ExtractException.set(SourceSettings.KEY_COLUMNS, "<columns that identify a record>"));
  }

  /** Its rows, in the order in which they came, whatever order is asked for. */
  public ReadableTable rows(ColumnChoice choice) {
    List<String> sent = names().stream().filter(name -> !choice.excluded().contains(name)).toList();
    return new SpooledRows(
        shape(sent, choice.key()), columns, spool, spool == null ? 0 : records, replaced);
  }

  private Shape shape(List<String> names, List<String> key) {
    return Shape.keyedBy(
        table,
        names.stream()
            .map(
                name ->
                    new Column(
                        name, columns.get(columns.find(name, any -> false)).typing.type().type()))
            .toList(),
        key);
  }

  static ExtractException diskFailure(IOException failure) {
    return ExtractException.refused(
        "its records cannot be copied to the worker's disk: %s.".formatted(failure),
        ExtractException.set(SourceSettings.INDEX_DIR, "<a folder with room for them>"));
  }

  /** Frees its disk. Its columns stay known. */
  @Override
  public void close() {
    Optional.ofNullable(spool).ifPresent(SpoolFile::close);
  }
}
