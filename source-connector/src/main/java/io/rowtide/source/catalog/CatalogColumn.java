package io.rowtide.source.catalog;

import java.util.List;

/** A column of a table, view or query, as an engine describes it. */
public interface CatalogColumn {
  String name();

  boolean nullable();

  /** The clause of ALTER TABLE that makes this column NOT NULL. */
  String setNotNull(String quotedName);

  static List<String> names(List<? extends CatalogColumn> columns) {
    return columns.stream().map(CatalogColumn::name).toList();
  }
}
