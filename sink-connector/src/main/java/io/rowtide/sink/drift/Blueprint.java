package io.rowtide.sink.drift;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.dialect.Blocked;
import io.rowtide.sink.dialect.Names;
import io.rowtide.sink.dialect.Types;
import io.rowtide.sink.ledger.SchemaColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The mirror that a shape calls for.
 *
 * @param columns the shape's columns under their names in the mirror, then the sink's own
 * @param version the shape as the ledger records it
 */
public record Blueprint(
    Shape shape, List<Column> columns, List<String> key, List<SchemaColumn> version) {

  public static final String SEQ = "_seq";

  /** The columns that the sink adds to every row. */
  public static final List<Column> OWN =
      List.of(
          new Column("_op", ColumnType.of(Kind.STRING)),
          new Column(SEQ, ColumnType.of(Kind.INT64)),
          new Column("_synced_at", ColumnType.of(Kind.ZONED_TIMESTAMP)));

  public static Blueprint of(Shape shape, Names names, Types types) {
    if (shape.key().isEmpty()) {
      throw new Blocked(
          "Cannot mirror %s: its events have no key. Give the source table a primary key."
              .formatted(shape.table()));
    }
    List<Column> columns = new ArrayList<>();
    List<SchemaColumn> version = new ArrayList<>();
    Map<String, String> taken = new HashMap<>();
    for (Column column : shape.columns()) {
      String name = mirrorName(column.name(), names);
      String rival = taken.put(name, column.name());
      if (rival != null) {
        throw new Blocked(
            "Cannot mirror %s: its columns %s and %s would both be named %s. Rename or leave out one of them."
                .formatted(shape.table(), rival, column.name(), name));
      }
      boolean inKey = shape.key().contains(columns.size());
      ColumnType type = column.type();
      columns.add(new Column(name, type));
      version.add(
          new SchemaColumn(column.name(), describe(type), name, types.declare(type), inKey));
    }
    columns.addAll(OWN);
    List<String> key = shape.key().stream().map(index -> columns.get(index).name()).toList();
    return new Blueprint(shape, columns, key, version);
  }

  private static String mirrorName(String name, Names names) {
    boolean reserved =
        names.systemColumns().contains(name)
            || OWN.stream().anyMatch(own -> own.name().equals(name));
    return names.fit(reserved ? "_source" + (name.startsWith("_") ? "" : "_") + name : name);
  }

  private static String describe(ColumnType type) {
    SourceType declared = type.sourceType();
    return declared == null ? type.kind().name().toLowerCase(Locale.ROOT) : declared.declaration();
  }
}
