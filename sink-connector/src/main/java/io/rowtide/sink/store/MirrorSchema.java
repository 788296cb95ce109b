package io.rowtide.sink.store;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.type.MappedType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The mirror that a shape calls for.
 *
 * @param cells the shape's columns under their names in the mirror, then the sink's own
 * @param rescued those of the shape's that have no column, and go into {@code _rescued}
 * @param key the source's, by its names in the mirror, after any shard column. It is empty if the
 *     source has none.
 * @param version the shape as the ledger records it
 * @param kept the columns that the source has dropped, which no write may touch
 */
public record MirrorSchema(
    Shape shape,
    WriteMode mode,
    List<MirrorColumn> cells,
    Set<String> rescued,
    List<String> key,
    List<SchemaColumn> version,
    List<SchemaColumn> kept,
    Optional<Shard> shard) {

  /**
   * The mirror that the settings ask for.
   *
   * @param existing null if it is yet to be made
   */
  public static MirrorSchema of(
      Shape shape,
      Settings settings,
      NamingRules names,
      TypeRules types,
      @Nullable TargetTable existing,
      Optional<Shard> shard) {
    ChosenTypes.requireConvertible(shape, settings);
    WriteMode mode = settings.get(SinkSettings.WRITE_MODE, shape.table());
    Map<String, String> present = new HashMap<>();
    if (existing != null) {
      existing
          .columns()
          .forEach((name, its) -> present.put(names.columnIdentity(name), its.type()));
    }
    Set<String> own = reserved(mode, shard, names);
    String flag = types.declare(ColumnType.of(Kind.BOOLEAN));
    Predicate<Column> isBoolean =
        column ->
            flag.equals(present.get(names.columnIdentity(mirrorName(column.name(), own, names))));
    MirrorSchema fresh =
        of(shape, mode, ChosenTypes.of(shape, settings, isBoolean), names, types, shard);
    return existing == null
        ? fresh
        : fresh.declaring(types.declareIn(fresh.respell(existing, names), fresh.cells));
  }

  /** A new mirror. Takes the types that the user has chosen, by the source's column names. */
  public static MirrorSchema of(
      Shape shape,
      WriteMode mode,
      Map<String, MappedType> mappings,
      NamingRules names,
      TypeRules types,
      Optional<Shard> shard) {
    Set<String> own = reserved(mode, shard, names);
    List<Column> named = new ArrayList<>();
    Map<String, String> taken = new HashMap<>();
    for (Column column : shape.columns()) {
      String name = mirrorName(column.name(), own, names);
      String rival = taken.put(names.columnIdentity(name), column.name());
      if (rival != null) {
        throw new TableBlockedException(
            Fault.of(
                FaultKind.UNUSABLE_MIRROR,
                shape.table(),
                "Cannot mirror %s: its columns %s and %s would both be named %s in the target."
                    .formatted(shape.table(), rival, column.name(), name),
                Remedy.of(RemedyStep.manual("rename or leave out one of them"))));
      }
      MappedType mapping = MappedType.of(column, mappings);
      named.add(new Column(name, mapping == null ? column.type() : mapping.typeFor(column.type())));
    }
    named.addAll(MetadataColumns.of(mode));
    List<Integer> keyCells = new ArrayList<>(shape.key());
    shard.ifPresent(each -> named.add(each.asColumn()));
    if (shard.isPresent() && !keyCells.isEmpty()) {
      keyCells.add(0, named.size() - 1);
    }
    List<String> key = keyCells.stream().map(index -> named.get(index).name()).toList();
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
            new SchemaColumn(
                source.name(),
                describe(source.type()),
                name,
                declared.get(i),
                inKey,
                source.id(),
                false));
      }
    }
    return new MirrorSchema(shape, mode, columns, Set.of(), key, version, List.of(), shard);
  }

  /** All that a truncate needs of a mirror: the key of the shape that was last applied. */
  public static MirrorSchema ofKey(
      Shape shape, WriteMode mode, List<SchemaColumn> last, Optional<Shard> shard) {
    List<String> key = new ArrayList<>();
    last.stream().filter(SchemaColumn::inKey).map(SchemaColumn::mirrorName).forEach(key::add);
    shard.filter(unused -> !key.isEmpty()).ifPresent(each -> key.add(0, each.column()));
    return new MirrorSchema(shape, mode, List.of(), Set.of(), key, List.of(), List.of(), shard);
  }

  /** A schema version for the ledger, by which no row is to be written. */
  public MirrorSchema onlyVersion(List<SchemaColumn> columns) {
    return new MirrorSchema(shape, mode, List.of(), Set.of(), key, columns, List.of(), shard);
  }

  public MirrorSchema keeping(List<SchemaColumn> dropped) {
    return new MirrorSchema(shape, mode, cells, rescued, key, version, List.copyOf(dropped), shard);
  }

  /** For a plan that adds a column to take old values, and by which no row is to be written. */
  public MirrorSchema withSpare(String name, String declaration) {
    MirrorColumn spare = new MirrorColumn(name, ColumnType.of(Kind.STRING), declaration, false);
    List<MirrorColumn> all = Stream.concat(cells.stream(), Stream.of(spare)).toList();
    return new MirrorSchema(shape, mode, all, rescued, key, version, kept, shard);
  }

  /** The key without the shard column. */
  public List<String> sourceKey() {
    return shard.isEmpty() || key.isEmpty() ? key : key.subList(1, key.size());
  }

  /** The same shape, in a mirror where some of its columns have other names. */
  public MirrorSchema renamed(Map<String, String> newNames) {
    UnaryOperator<String> rename = name -> newNames.getOrDefault(name, name);
    return new MirrorSchema(
        shape,
        mode,
        cells.stream()
            .map(
                it ->
                    new MirrorColumn(
                        rename.apply(it.name()), it.type(), it.declaration(), it.inKey()))
            .toList(),
        rescued,
        key.stream().map(rename).toList(),
        version.stream().map(column -> column.named(rename.apply(column.mirrorName()))).toList(),
        kept,
        shard);
  }

  /** All that the ledger has of this schema version. */
  public List<SchemaColumn> recorded() {
    return Stream.concat(version.stream(), kept.stream()).toList();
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
                        ? column.named(home.name()).withMirrorType(home.declaration())
                        : column)
            .toList();
    return new MirrorSchema(
        shape,
        mode,
        Stream.concat(cells.stream(), Stream.of(home)).toList(),
        names,
        key,
        recorded,
        kept,
        shard);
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
    return MetadataColumns.names(mode).contains(name) || isShardColumn(name);
  }

  public boolean isShardColumn(String name) {
    return shard.isPresent() && shard.get().column().equals(name);
  }

  private MirrorSchema declaring(List<String> declared) {
    List<MirrorColumn> columns = new ArrayList<>();
    List<SchemaColumn> recorded = new ArrayList<>();
    for (int i = 0; i < cells.size(); i++) {
      MirrorColumn cell = cells.get(i);
      columns.add(new MirrorColumn(cell.name(), cell.type(), declared.get(i), cell.inKey()));
      if (i < version.size()) {
        recorded.add(version.get(i).withMirrorType(declared.get(i)));
      }
    }
    return new MirrorSchema(shape, mode, columns, rescued, key, recorded, kept, shard);
  }

  private static Set<String> reserved(WriteMode mode, Optional<Shard> shard, NamingRules names) {
    Set<String> own = MetadataColumns.names(mode);
    shard.ifPresent(each -> own.add(names.columnIdentity(each.column())));
    return own;
  }

  private static String mirrorName(String name, Set<String> own, NamingRules names) {
    String identity = names.columnIdentity(name);
    boolean reserved = names.systemColumns().contains(identity) || own.contains(identity);
    return names.fit(reserved ? "_source" + (name.startsWith("_") ? "" : "_") + name : name);
  }

  static String describe(ColumnType type) {
    SourceType declared = type.sourceType();
    return declared == null ? type.kind().name().toLowerCase(Locale.ROOT) : declared.declaration();
  }
}
