package io.rowtide.core.change;

import java.util.List;

/**
 * One version of a table. Changes share the instance, so what is derived from it can be cached.
 *
 * @param key indexes into {@code columns}, in the key's order; empty for a table with no key
 */
public record Shape(TableId table, List<Column> columns, List<Integer> key) {
  public Shape {
    columns = List.copyOf(columns);
    key = List.copyOf(key);
  }

  /** A shape whose key is given by names, each of which must be among the columns. */
  public static Shape keyedBy(TableId table, List<Column> columns, List<String> keyNames) {
    List<String> names = columns.stream().map(Column::name).toList();
    if (!names.containsAll(keyNames)) {
      throw new IllegalArgumentException(table + " lacks a column of its key " + keyNames);
    }
    return new Shape(table, columns, keyNames.stream().map(names::indexOf).toList());
  }

  public List<String> keyNames() {
    return key.stream().map(index -> columns.get(index).name()).toList();
  }
}
