package io.rowtide.source.catalog;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides which of the chosen tables can be captured, on any engine, and by which key. */
public record CaptureEligibility<T extends CatalogTable>(
    Database database, TableSelection selection, Requirements<T> requirements) {
  /** What an engine needs of a table besides. */
  public interface Requirements<T> {
    List<TableRefusal> faults(T table);

    /** This is asked only of a key that is sound on any engine. */
    default Optional<TableRefusal> keyFault(T table, List<String> key) {
      return Optional.empty();
    }

    /** Whether every column that is not excluded can be read. The problems name any other. */
    default boolean checkColumns(T table, ColumnChoice choice, Problems problems) {
      return true;
    }
  }

  /**
   * The tables that can be captured, in their order. The problems say why the others cannot.
   *
   * @param existing all the tables that the user can see
   */
  public Map<T, ColumnChoice> check(
      Collection<TableId> existing, Collection<T> chosen, Problems problems) {
    Map<T, ColumnChoice> sound = new LinkedHashMap<>();
    for (T table : chosen) {
      selection
          .chooseColumns(
              table.id(),
              CatalogColumn.names(table.columns()),
              naturalKey(table),
              key -> keyFault(table, key).or(() -> requirements.keyFault(table, key)),
              requirements.faults(table),
              problems)
          .filter(choice -> requirements.checkColumns(table, choice, problems))
          .ifPresent(choice -> sound.put(table, choice));
    }
    Set<TableId> clashing =
        selection.check(existing, sound.keySet().stream().map(T::id).toList(), problems);
    sound.keySet().removeIf(table -> clashing.contains(table.id()));
    return sound;
  }

  /**
   * Reports what only validation does: names in the settings that match nothing, and a key with no
   * index, for which each chunk of a snapshot would sort the whole table.
   */
  public void validate(
      Collection<TableId> existing,
      Collection<T> chosen,
      Map<T, ColumnChoice> sound,
      Problems problems)
      throws SQLException {
    for (Map.Entry<T, ColumnChoice> found : sound.entrySet()) {
      T table = found.getKey();
      List<String> key = found.getValue().key();
      if (key.isEmpty() && selection.captureKind() != CaptureKind.QUERY) {
        problems.advise(
            SourceSettings.TABLES,
            "%s has no primary key, and no unique index on NOT NULL columns. So it is read in full when it has changed, and its mirror's rows are replaced in one transaction. With a key, it would send only its changes, and sooner."
                .formatted(table.id()));
      } else if (!key.isEmpty() && !table.isIndexed(key) && table.isLarge()) {
        TableRefusal.mendedBy(
                "it is large, and no index holds the whole columns of its key in order, which a snapshot needs.",
                table.createKeyIndex(database, key))
            .or(SourceSettings.KEY_COLUMNS, "<other columns>")
            .addTo(problems, selection.keySetting(table.id()), table.id());
      }
    }
    Map<TableId, List<String>> columns = new LinkedHashMap<>();
    chosen.forEach(table -> columns.put(table.id(), CatalogColumn.names(table.columns())));
    selection.checkNames(existing, columns, problems);
  }

  private List<String> naturalKey(T table) {
    return table
        .uniqueKeys()
        .filter(key -> nullableAmong(table, key).isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private Optional<TableRefusal> keyFault(T table, List<String> key) {
    String name = database.quote(table.id());
    // What a catalog says of a view's NULLs is a guess, so reading the view must tell.
    return nullableAmong(table, key)
        .filter(column -> !table.isView())
        .map(
            column ->
                TableRefusal.mendedBy(
                    "its key column %s allows NULL.".formatted(column.name()),
                    "ALTER TABLE %s %s"
                        .formatted(name, column.setNotNull(database.quote(column.name())))));
  }

  private Optional<? extends CatalogColumn> nullableAmong(T table, List<String> key) {
    return table.columns().stream()
        .filter(column -> column.nullable() && key.contains(column.name()))
        .findFirst();
  }
}
