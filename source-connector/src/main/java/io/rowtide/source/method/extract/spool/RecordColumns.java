package io.rowtide.source.method.extract.spool;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.method.extract.type.ColumnTyping;
import io.rowtide.source.method.extract.type.LocalFormats;
import io.rowtide.source.method.extract.type.TextType;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table's records. A name keeps the letter case and the place that it first had.
 */
final class RecordColumns {
  static final int MOST = 1600;
  static final String HINT = "?";

  /** One of them. */
  static final class Entry {
    final String name;
    final ColumnTyping typing;
    final boolean excluded;

    /** Whether some header or record of this extraction has named it. */
    boolean present;

    /** Where its first ambiguous value is. */
    @Nullable String ambiguousAt;

    private Entry(String name, ColumnTyping typing, boolean excluded) {
      this.name = name;
      this.typing = typing;
      this.excluded = excluded;
    }
  }

  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, Integer> bySpelling = new HashMap<>();
  private final Map<String, Integer> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, TextType> declared;
  private final List<String> excluded = new ArrayList<>();
  private final LocalFormats formats;
  private final Map<String, TextType> hinted = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final int storedCount;

  /** Takes the columns that the table has been sent with, as {@link #store} wrote them. */
  RecordColumns(Settings settings, TableId table, List<String> stored) {
    declared = settings.get(RecordSettings.COLUMNS, table);
    excluded.addAll(settings.get(SourceSettings.COLUMNS_EXCLUDE));
    excluded.addAll(settings.get(SourceSettings.COLUMNS_EXCLUDE, table));
    formats =
        new LocalFormats(
            settings.get(RecordSettings.DATETIME_FORMAT, table),
            settings.get(RecordSettings.DECIMAL_SEPARATOR, table));
    for (String column : stored) {
      int colon = column.indexOf(':');
      String name = column.substring(colon + 1);
      if (column.startsWith(HINT)) {
        hinted.put(name, TextType.parse(column.substring(HINT.length(), colon)));
      } else {
        add(name, colon == 0 ? null : TextType.parse(column.substring(0, colon)));
      }
    }
    storedCount = entries.size();
  }

  /** An excluded column has not been read, so it has no type. */
  static String store(Entry column) {
    return (column.excluded ? "" : column.typing.type().name()) + ":" + column.name;
  }

  /** The column so spelt, else one in another letter case that is not taken, else a new one. */
  int find(String name, IntPredicate taken) {
    Integer exact = bySpelling.get(name);
    if (exact != null) {
      return exact;
    }
    Integer alike = byName.get(name);
    return alike != null && !taken.test(alike) ? alike : add(name, hinted.get(name));
  }

  private int add(String name, @Nullable TextType earlier) {
    TextType type = ColumnChoice.find(name, declaredNames()).map(declared::get).orElse(null);
    entries.add(
        new Entry(
            name,
            new ColumnTyping(formats, type, earlier),
            excluded.stream().anyMatch(name::equalsIgnoreCase)));
    bySpelling.put(name, entries.size() - 1);
    byName.putIfAbsent(name, entries.size() - 1);
    return entries.size() - 1;
  }

  List<String> declaredNames() {
    return List.copyOf(declared.keySet());
  }

  /** The setting's value with one column's type changed. */
  String declaring(String name, String type) {
    Map<String, String> all = new LinkedHashMap<>();
    declared.forEach((column, own) -> all.put(column, own.name()));
    all.put(ColumnChoice.find(name, declaredNames()).orElse(name), type);
    return all.entrySet().stream()
        .map(column -> column.getKey() + ":" + column.getValue())
        .collect(Collectors.joining(", "));
  }

  Entry get(int column) {
    return entries.get(column);
  }

  int size() {
    return entries.size();
  }

  boolean isStored(int column) {
    return column < storedCount;
  }
}
