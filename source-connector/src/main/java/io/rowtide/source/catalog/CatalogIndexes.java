package io.rowtide.source.catalog;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table's indexes, with its primary key first. */
public record CatalogIndexes(List<List<Part>> all) {
  /**
   * An index's column, or with no name, its expression.
   *
   * @param prefix whether the index holds only the start of each value
   */
  public record Part(
      String index, boolean unique, String column, boolean prefix, boolean descending) {}

  /** From a catalog's rows, which are in order within each index. */
  public static CatalogIndexes of(List<Part> parts) {
    return new CatalogIndexes(
        List.copyOf(
            parts.stream()
                .collect(groupingBy(Part::index, LinkedHashMap::new, toList()))
                .values()));
  }

  /** The sets of columns in which no two rows have the same values, NULLs aside. */
  public Stream<List<String>> uniqueKeys() {
    return all.stream()
        .filter(index -> index.get(0).unique())
        .map(index -> index.stream().map(Part::column).toList())
        .filter(columns -> !columns.contains(""));
  }

  /** Whether rows can be read in the order of a key, or of the key's first columns. */
  public boolean order(List<String> key) {
    return ordering(key).findAny().isPresent();
  }

  /** The columns that the index for a key holds in descending order. */
  public List<String> descending(List<String> key) {
    return ordering(key)
        .limit(1)
        .flatMap(List::stream)
        .filter(Part::descending)
        .map(Part::column)
        .toList();
  }

  private Stream<List<Part>> ordering(List<String> key) {
    return all.stream()
        .filter(
            index ->
                IntStream.range(0, Math.min(key.size(), index.size()))
                    .allMatch(
                        i -> index.get(i).column().equals(key.get(i)) && !index.get(i).prefix()));
  }
}
