package io.rowtide.sink.store;

import static io.rowtide.sink.settings.SinkSettings.COLUMN_TYPES;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.type.MappedType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The mirror that a shape calls for.
 *
 * @param cells the shape's columns under their names in the mirror, then the sink's own
 * @param rescued those of the shape's that have no column, and go into {@code _rescued}
 * @param key the source's, by its names in the mirror
 * @param version the shape as the ledger records it
 */
public record MirrorSchema(
    Shape shape,
    WriteMode mode,
    List<MirrorColumn> cells,
    Set<String> rescued,
    List<String> key,
    List<SchemaColumn> version) {

  /** Takes the types that the user has chosen, by the source's column names. */
  public static MirrorSchema of(
      Shape shape,
      WriteMode mode,
      Map<String, MappedType> mappings,
      NamingRules names,
      TypeRules types) {
    Set<String> own = MetadataColumns.names(mode);
    List<Column> named = new ArrayList<>();
    Map<String, String> taken = new HashMap<>();
    for (Column column : shape.columns()) {
      String name = mirrorName(column.name(), own, names);
      String rival = taken.put(names.columnIdentity(name), column.name());
      if (rival != null) {
        throw new TableBlockedException(
            "Cannot mirror %s: its columns %s and %s would both be named %s in the target. Rename or leave out one of them."
                .formatted(shape.table(), rival, column.name(), name));
      }
      named.add(new Column(name, mappedType(shape, column, MappedType.of(column, mappings))));
    }
    named.addAll(MetadataColumns.of(mode));
    List<Integer> keyCells = new ArrayList<>(shape.key());
    if (mode.keepsVersions() && !keyCells.isEmpty()) {
      keyCells.add(named.stream().map(Column::name).toList().indexOf(MetadataColumns.SEQ));
    }
    List<String> declared = types.declare(named.stream().map(Column::type).toList(), keyCells);
    List<MirrorColumn> columns = new ArrayList<>();
    List<SchemaColumn> version = new ArrayList<>();
    for (int i = 0; i < named.size(); i++) {
      String name = named.get(i).name();
      boolean inKey = keyCells.contains(i);
      columns.add(new MirrorColumn(name, named.get(i).type(), declared.get(i), inKey));
      if (i < shape.columns().size()) {
        Column source = shape.columns().get(i);
        version.add(
            new SchemaColumn(source.name(), describe(source.type()), name, declared.get(i), inKey));
      }
    }
    List<String> key = shape.key().stream().map(index -> columns.get(index).name()).toList();
    return new MirrorSchema(shape, mode, columns, Set.of(), key, version);
  }

  /** All that a truncate needs of a mirror: the key of the shape that was last applied. */
  public static MirrorSchema ofKey(Shape shape, WriteMode mode, List<SchemaColumn> last) {
    List<String> key =
        last.stream().filter(SchemaColumn::inKey).map(SchemaColumn::mirrorName).toList();
    return new MirrorSchema(shape, mode, List.of(), Set.of(), key, List.of());
  }

  public MirrorColumn column(String name) {
    return cells.stream().filter(cell -> cell.name().equals(name)).findAny().orElseThrow();
  }

  /** Whether the last cell is {@code _rescued}. */
  public boolean hasRescuedColumn() {
    return !cells.isEmpty() && cells.get(cells.size() - 1).name().equals(MetadataColumns.RESCUED);
  }

  /** The columns that the mirror needs. */
  public List<MirrorColumn> columns() {
    return cells.stream().filter(cell -> !rescued.contains(cell.name())).toList();
  }

  /** The mirror's key: the source's, and the event's identity where a row has versions. */
  public List<String> tableKey() {
    return mode.keepsVersions() && !key.isEmpty()
        ? Stream.concat(key.stream(), Stream.of(MetadataColumns.SEQ)).toList()
        : key;
  }

  /** This with a {@code _rescued} column, which stands in for those named. */
  public MirrorSchema rescuing(Set<String> names, TypeRules types) {
    ColumnType json = ColumnType.of(Kind.JSON);
    MirrorColumn home = new MirrorColumn(MetadataColumns.RESCUED, json, types.declare(json), false);
    List<SchemaColumn> recorded =
        version.stream()
            .map(
                column ->
                    names.contains(column.mirrorName())
                        ? new SchemaColumn(
                            column.sourceName(),
                            column.sourceType(),
                            home.name(),
                            home.declaration(),
                            false)
                        : column)
            .toList();
    return new MirrorSchema(
        shape, mode, Stream.concat(cells.stream(), Stream.of(home)).toList(), names, key, recorded);
  }

  /** The table, with its columns spelled as here where the engine ignores the difference. */
  public TargetTable respell(TargetTable table, NamingRules names) {
    Map<String, String> spellings = new HashMap<>();
    cells.forEach(column -> spellings.put(names.columnIdentity(column.name()), column.name()));
    Map<String, String> newNames = new HashMap<>();
    for (String name : table.columns().keySet()) {
      newNames.put(name, spellings.getOrDefault(names.columnIdentity(name), name));
    }
    return table.renamed(newNames);
  }

  public boolean isMapped(MirrorColumn column) {
    int index = cells.indexOf(column);
    return index < shape.columns().size()
        && !shape.columns().get(index).type().equals(column.type());
  }

  public boolean isOwn(String name) {
    return MetadataColumns.names(mode).contains(name);
  }

  private static ColumnType mappedType(Shape shape, Column column, @Nullable MappedType mapping) {
    if (mapping != null && !mapping.takes(column.type())) {
      throw new TableBlockedException(
          "Cannot mirror %s: %s maps column %s to %s, but it is %s. Map it to text, or not at all."
              .formatted(
                  shape.table(),
                  COLUMN_TYPES.key(),
                  column.name(),
                  mapping.target(),
                  describe(column.type())));
    }
    return mapping == null ? column.type() : mapping.typeFor(column.type());
  }

  private static String mirrorName(String name, Set<String> own, NamingRules names) {
    String identity = names.columnIdentity(name);
    boolean reserved = names.systemColumns().contains(identity) || own.contains(identity);
    return names.fit(reserved ? "_source" + (name.startsWith("_") ? "" : "_") + name : name);
  }

  private static String describe(ColumnType type) {
    SourceType declared = type.sourceType();
    return declared == null ? type.kind().name().toLowerCase(Locale.ROOT) : declared.declaration();
  }
}
