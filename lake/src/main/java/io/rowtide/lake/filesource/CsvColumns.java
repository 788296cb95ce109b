package io.rowtide.lake.filesource;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.method.extract.spool.ExtractException;
import io.rowtide.source.method.extract.spool.RecordCollector;
import io.rowtide.source.method.extract.spool.RecordSettings;
import io.rowtide.source.method.extract.type.ValueForm;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns of one CSV file, and how their fields become values. */
final class CsvColumns {
  /** Of a field after the last name, which a delimiter at the end of each line makes. */
  private static final int UNNAMED = -1;

  private final RecordCollector collector;
  private final @Nullable CsvLine header;
  private final int[] columns;
  private final List<String> nulls;
  private final boolean emptyAsNull;

  /** A writer that quotes every field has no way to tell NULL from empty text. */
  private final boolean quotesAll;

  // Spaces are padding on the side of a field where its name has them too.
  private final BitSet paddedBefore = new BitSet();
  private final BitSet paddedAfter = new BitSet();

  /** Takes the file's header, or its first record if it has none. */
  CsvColumns(Settings settings, TableId table, RecordCollector collector, CsvLine first)
      throws ExtractException {
    this.collector = collector;
    header = settings.get(FileSourceSettings.HEADER, table) ? first : null;
    nulls = settings.get(FileSourceSettings.NULL_IF, table);
    emptyAsNull = settings.get(FileSourceSettings.EMPTY_AS_NULL, table);
    columns = new int[first.fields.size()];
    quotesAll = first.quoted.cardinality() == columns.length;
    List<String> names =
        header == null
            ? declaredNames(settings.get(RecordSettings.COLUMNS, table).keySet())
            : first.fields;
    if (header != null) {
      requireKnownName(names);
    }
    int named = names.size();
    while (header != null && named > 0 && names.get(named - 1).isBlank()) {
      named--;
    }
    for (int field = 0; field < columns.length; field++) {
      String name = names.get(field);
      if (!first.quoted.get(field) && !name.isBlank()) {
        paddedBefore.set(field, !name.equals(name.stripLeading()));
        paddedAfter.set(field, !name.equals(name.stripTrailing()));
      }
      columns[field] =
          field >= named
              ? UNNAMED
              : collector.headerColumn(name.isBlank() ? numbered(field) : name.strip());
    }
    collector.endHeader();
  }

  /** A record that was taken for the header would put its values into messages, as names. */
  private void requireKnownName(List<String> names) throws ExtractException {
    List<String> known = collector.knownColumns();
    if (collector.hasColumns()
        && names.stream()
            .map(String::strip)
            .noneMatch(name -> known.stream().anyMatch(name::equalsIgnoreCase))) {
      throw collector.refusal(
          "the first line names none of the table's columns, so the file seems to have no header.",
          ExtractException.manual("give the file its header"),
          Remedy.when(
              "If all the columns have been renamed",
              RemedyStep.sourceSetting(RecordSettings.COLUMNS, "<name:type, for a new name>")));
    }
  }

  private List<String> declaredNames(Set<String> declared) {
    return declared.size() == columns.length
        ? List.copyOf(declared)
        : IntStream.range(0, columns.length).mapToObj(CsvColumns::numbered).toList();
  }

  private static String numbered(int field) {
    return "column_" + (field + 1);
  }

  void collect(CsvLine line) throws ExtractException {
    if (line.fields.size() != columns.length) {
      throw collector.refusal(
          "a record has %s fields, where the %s has %s."
              .formatted(line.fields.size(), header == null ? "first" : "header", columns.length),
          collector.correct(),
          Remedy.when(
              "If the fields are parted by something else",
              RemedyStep.sourceSetting(FileSourceSettings.DELIMITER, "<the delimiter>")),
          Remedy.when(
              "If the header is further down",
              RemedyStep.sourceSetting(
                  FileSourceSettings.SKIP_LINES, "<the number of lines above it>")));
    } else if (repeatsHeader(line)) {
      throw collector.refusal(
          "the header comes again, as if files had been joined.", collector.correct());
    } else if (quotesAll && line.filled() == 0 && columns.length > 1) {
      return;
    }
    for (int field = 0; field < columns.length; field++) {
      String text = line.fields.get(field);
      boolean quoted = line.quoted.get(field);
      if (!quoted) {
        text = paddedBefore.get(field) ? text.stripLeading() : text;
        text = paddedAfter.get(field) ? text.stripTrailing() : text;
      }
      if (columns[field] == UNNAMED) {
        if (!text.isBlank()) {
          throw collector.refusal(
              "field %s has a value, but the header has no name for it.".formatted(field + 1),
              collector.correct());
        }
      } else if (text.isEmpty()) {
        if (quoted && !emptyAsNull) {
          collector.set(columns[field], text, quotesAll ? ValueForm.BLANK : ValueForm.FIELD);
        }
      } else if ((quoted && !quotesAll) || !nulls.contains(text)) {
        collector.set(columns[field], text, ValueForm.FIELD);
      }
    }
    collector.endRecord();
  }

  /** A second file brings its byte order mark along. */
  private boolean repeatsHeader(CsvLine line) {
    if (header == null || columns.length < 2) {
      return false;
    }
    for (int field = columns.length - 1; field > 0; field--) {
      if (!line.fields.get(field).equalsIgnoreCase(header.fields.get(field))) {
        return false;
      }
    }
    return line.fields.get(0).startsWith("\uFEFF")
        || line.fields.get(0).equalsIgnoreCase(header.fields.get(0));
  }
}
