package io.rowtide.source.engine.generic;

import io.rowtide.source.catalog.CatalogColumn;
import io.rowtide.source.catalog.CatalogIndexes;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a catalog says of a table's keys. Some databases enforce none, so each read checks them.
 *
 * @param candidates the primary key, then the unique keys of columns that are NOT NULL
 */
record RelationKeys(List<List<String>> candidates, CatalogIndexes indexes) {
  static final RelationKeys NONE = new RelationKeys(List.of(), new CatalogIndexes(List.of()));

  static RelationKeys of(
      List<String> primary, List<CatalogIndexes.Part> parts, List<GenericColumn> columns) {
    CatalogIndexes indexes = CatalogIndexes.of(parts);
    List<String> notNull =
        CatalogColumn.names(columns.stream().filter(GenericColumn::notNull).toList());
    return new RelationKeys(
        Stream.concat(Stream.of(primary), indexes.uniqueKeys().filter(notNull::containsAll))
            .filter(key -> !key.isEmpty())
            .toList(),
        indexes);
  }
}
