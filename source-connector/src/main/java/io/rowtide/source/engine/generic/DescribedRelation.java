package io.rowtide.source.engine.generic;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.source.catalog.CatalogTable;
import io.rowtide.source.catalog.TableColumns;
import java.util.List;
import java.util.stream.Stream;

/** A table, view or query, with what the database said of it. */
record DescribedRelation(
    Relation relation, List<GenericColumn> columns, RelationKeys keys, boolean wantsIndexes)
    implements CatalogTable {
  @Override
  public TableId id() {
    return relation.id();
  }

  @Override
  public boolean isView() {
    return relation.origin() != Relation.Origin.TABLE;
  }

  @Override
  public Stream<List<String>> uniqueKeys() {
    return keys.candidates().stream();
  }

  @Override
  public boolean isIndexed(List<String> names) {
    return !wantsIndexes || keys.indexes().order(names);
  }

  /** Rows that no index orders are read by one statement, so no size rules a table out. */
  @Override
  public boolean isLarge() {
    return false;
  }

  /** SQLite takes no schema before the table here, and others want an index's name unique. */
  @Override
  public String createCursorIndex(Database database, List<String> names) {
    return "CREATE INDEX rowtide_%s ON %s (%s)"
        .formatted(Digest.hex(8, id()), relation.from(), database.quoteAll(names));
  }

  TableColumns allColumns(List<String> key) {
    return new TableColumns(
        id(),
        "",
        columns.stream()
            .map(column -> new TableColumns.Entry(column.name(), column.typeName()))
            .toList(),
        key);
  }
}
