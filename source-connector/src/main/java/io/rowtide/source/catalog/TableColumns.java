package io.rowtide.source.catalog;

import io.rowtide.core.change.TableId;
import java.util.List;

/**
 * All the columns of a table, the excluded ones too, with what lets them be followed through a
 * rename.
 *
 * @param identity the database's own id for the table; empty if it has none
 */
public record TableColumns(TableId table, String identity, List<Entry> columns, List<String> key) {
  /**
   * One column.
   *
   * @param trait what a rename leaves as it is: the column's number, or else its type, or nothing
   * @param number the catalog's own, which no other column of the table ever has; zero if none
   */
  public record Entry(String name, String trait, int number) {
    public Entry(String name, String trait) {
      this(name, trait, 0);
    }
  }

  /** For a table or query of which only the columns' names are known. */
  public static TableColumns named(TableId table, List<String> names, List<String> key) {
    return new TableColumns(
        table, "", names.stream().map(name -> new Entry(name, "")).toList(), key);
  }

  public List<String> names() {
    return columns.stream().map(Entry::name).toList();
  }

  public boolean isNumbered() {
    return columns.stream().anyMatch(column -> column.number() > 0);
  }
}
