package io.rowtide.sink.drift;

import static io.rowtide.sink.settings.SinkSettings.COLUMN_TYPES;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.dialect.Blocked;
import io.rowtide.sink.dialect.MirrorColumn;
import io.rowtide.sink.dialect.Names;
import io.rowtide.sink.dialect.Table;
import io.rowtide.sink.dialect.Types;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.type.Mapping;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The mirror that a shape calls for.
 *
 * @param columns the shape's columns under their names in the mirror, then the sink's own
 * @param version the shape as the ledger records it
 */
public record Blueprint(
    Shape shape, List<MirrorColumn> columns, List<String> key, List<SchemaColumn> version) {
  public static final String SEQ = "_seq";

  /** The columns that the sink adds to every row. */
  public static final List<Column> OWN =
      List.of(
          new Column("_op", ColumnType.of(Kind.STRING).declaredAs(new SourceType("", "char(1)"))),
          new Column(SEQ, ColumnType.of(Kind.INT64)),
          new Column("_synced_at", ColumnType.of(Kind.ZONED_TIMESTAMP)));

  /** Takes the types that the user has chosen, by the source's column names. */
  public static Blueprint of(Shape shape, Map<String, Mapping> mappings, Names names, Types types) {

    List<Column> named = new ArrayList<>();
    Map<String, String> taken = new HashMap<>();
    for (Column column : shape.columns()) {
      String name = mirrorName(column.name(), names);
      String rival = taken.put(names.columnIdentity(name), column.name());
      if (rival != null) {
        throw new Blocked(
            "Cannot mirror %s: its columns %s and %s would both be named %s in the target. Rename or leave out one of them."
                .formatted(shape.table(), rival, column.name(), name));
      }
      named.add(new Column(name, mappedType(shape, column, mappings.get(column.name()))));
    }
    named.addAll(OWN);
    List<String> declared = types.declare(named.stream().map(Column::type).toList(), shape.key());
    List<MirrorColumn> columns = new ArrayList<>();
    List<SchemaColumn> version = new ArrayList<>();
    for (int i = 0; i < named.size(); i++) {
      String name = named.get(i).name();
      boolean inKey = shape.key().contains(i);
      columns.add(new MirrorColumn(name, named.get(i).type(), declared.get(i), inKey));
      if (i < shape.columns().size()) {
        Column source = shape.columns().get(i);
        version.add(
            new SchemaColumn(source.name(), describe(source.type()), name, declared.get(i), inKey));
      }
    }
    List<String> key = shape.key().stream().map(index -> columns.get(index).name()).toList();
    return new Blueprint(shape, columns, key, version);
  }

  /** The table, with its columns spelled as here where the engine ignores the difference. */
  public Table respell(Table table, Names names) {
    Map<String, String> spellings = new HashMap<>();
    columns.forEach(column -> spellings.put(names.columnIdentity(column.name()), column.name()));
    Map<String, String> newNames = new HashMap<>();
    for (String name : table.columns().keySet()) {
      newNames.put(name, spellings.getOrDefault(names.columnIdentity(name), name));
    }
    return new Renames(newNames).applyTo(table);
  }

  boolean isMapped(MirrorColumn column) {
    int index = columns.indexOf(column);
    return index < shape.columns().size()
        && !shape.columns().get(index).type().equals(column.type());
  }

  static boolean isOwn(String name) {
    return OWN.stream().anyMatch(own -> own.name().equals(name));
  }

  private static ColumnType mappedType(Shape shape, Column column, @Nullable Mapping mapping) {
    if (mapping != null && !mapping.takes(column.type().kind())) {
      throw new Blocked(
          "Cannot mirror %s: %s maps column %s to a decimal, but it is %s. Map it to text, or not at all."
              .formatted(
                  shape.table(), COLUMN_TYPES.key(), column.name(), describe(column.type())));
    }
    return mapping == null ? column.type() : mapping.type();
  }

  private static String mirrorName(String name, Names names) {
    String identity = names.columnIdentity(name);
    boolean reserved = names.systemColumns().contains(identity) || isOwn(identity);
    return names.fit(reserved ? "_source" + (name.startsWith("_") ? "" : "_") + name : name);
  }

  private static String describe(ColumnType type) {
    SourceType declared = type.sourceType();
    return declared == null ? type.kind().name().toLowerCase(Locale.ROOT) : declared.declaration();
  }
}
