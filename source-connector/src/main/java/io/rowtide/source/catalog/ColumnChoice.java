package io.rowtide.source.catalog;

import static io.rowtide.source.settings.SourceSettings.COLUMNS_EXCLUDE;
import static io.rowtide.source.settings.SourceSettings.COLUMNS_FUTURE;
import static io.rowtide.source.settings.SourceSettings.KEY_COLUMNS;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Which of a table's columns identify a row, and which are never read, in their own letter case.
 */
public record ColumnChoice(List<String> key, List<String> excluded) {
  static ColumnChoice of(
      Settings settings,
      TableId table,
      List<String> columns,
      List<String> naturalKey,
      Problems problems) {
    List<String> declared = named(settings, KEY_COLUMNS, table, columns, problems);
    List<String> key = declared.isEmpty() ? naturalKey : declared;
    // For one table, a name that matches nothing may be a renamed column, which must not be sent.
    String excluding = settings.keyOf(COLUMNS_EXCLUDE, table);
    boolean general = excluding.equals(COLUMNS_EXCLUDE.key());
    List<String> own =
        named(settings, COLUMNS_EXCLUDE, table, columns, general ? new Problems() : problems);
    List<String> excluded =
        columns.stream()
            .filter(
                column ->
                    own.contains(column)
                        || settings.get(COLUMNS_EXCLUDE).stream()
                            .anyMatch(column::equalsIgnoreCase))
            .toList();
    if (excluded.stream().anyMatch(key::contains)
        || (!columns.isEmpty() && excluded.equals(columns))) {
      TableRefusal.manual(
              "part of its key, or every column, is excluded.", "mask such a column instead")
          .addTo(problems, excluding, table);
    }
    return new ColumnChoice(key, excluded);
  }

  /** The step that adds a column to a table's own list, and keeps those that are in it. */
  public static RemedyStep adding(
      Settings settings, Setting<List<String>> list, TableId table, String column) {
    boolean hasOwn = !settings.keyOf(list, table).equals(list.key());
    List<String> names = new ArrayList<>(hasOwn ? settings.get(list, table) : List.of());
    names.add(column);
    return RemedyStep.sourceSetting(list, String.join(",", names));
  }

  /** The remedy that excludes these columns too. */
  public Remedy leavingOut(List<String> columns) {
    String all = String.join(",", Stream.concat(excluded.stream(), columns.stream()).toList());
    return Remedy.when("To do without the column", RemedyStep.sourceSetting(COLUMNS_EXCLUDE, all));
  }

  /** For code that does not know which columns are excluded already, and so cannot list them. */
  public static Remedy leavingOut(String column) {
    return Remedy.when(
        "To do without the column",
        RemedyStep.sourceSetting(COLUMNS_EXCLUDE, "<any that it has>," + column));
  }

  /** The columns that are not excluded. */
  public <C extends CatalogColumn> List<C> keptOf(List<C> columns) {
    return columns.stream().filter(column -> !excluded.contains(column.name())).toList();
  }

  /** The column that a user means: the one so spelt, else one in another letter case. */
  public static Optional<String> find(String typed, List<String> columns) {
    return columns.contains(typed)
        ? Optional.of(typed)
        : columns.stream().filter(typed::equalsIgnoreCase).findFirst();
  }

  private static TableRefusal misnamed(Setting<?> setting, String typed, List<String> columns) {
    boolean excluded = setting.equals(COLUMNS_EXCLUDE);
    String reason =
        "its %s column '%s' is not among its columns %s."
            .formatted(excluded ? "excluded" : "key", typed, columns);
    return new TableRefusal(
            excluded ? FaultKind.HIDDEN_COLUMN : FaultKind.NOT_CAPTURABLE, reason, List.of())
        .or(setting, "<the columns' present names>");
  }

  private static List<String> named(
      Settings settings,
      Setting<List<String>> setting,
      TableId table,
      List<String> columns,
      Problems problems) {
    String key = settings.keyOf(setting, table);
    List<String> names = new ArrayList<>();
    for (String typed : settings.get(setting, table)) {
      if (setting.equals(COLUMNS_EXCLUDE)
          && find(typed, columns).isEmpty()
          && find(typed, settings.get(COLUMNS_FUTURE)).isPresent()) {
        continue;
      }
      find(typed, columns)
          .ifPresentOrElse(
              names::add, () -> misnamed(setting, typed, columns).addTo(problems, key, table));
    }
    return names.stream().distinct().toList();
  }
}
