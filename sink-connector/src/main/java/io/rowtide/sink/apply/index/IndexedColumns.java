package io.rowtide.sink.apply.index;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.rowtide.core.change.ColumnId;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.TargetTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the mirror's column that a name in the config stands for, also once it has been renamed.
 *
 * @param types by the mirror's names
 * @param shapes every one that the mirror has had, ending in the present one
 */
record IndexedColumns(
    TableId mirror, Map<String, String> types, List<List<SchemaColumn>> shapes, NamingRules names) {

  static IndexedColumns present(MirrorState state, NamingRules names) {
    Map<String, String> types = new LinkedHashMap<>();
    TargetTable table = state.table();
    if (table != null) {
      table.columns().forEach((name, column) -> types.put(name, column.type()));
    }
    return new IndexedColumns(
        state.id(),
        types,
        state.shapes().keySet().stream().sorted().map(state::shape).toList(),
        names);
  }

  static IndexedColumns fitting(MirrorState state, MirrorSchema schema, MirrorStore store) {
    IndexedColumns present = present(state, store.names());
    Map<String, String> types = new LinkedHashMap<>(present.types);
    for (MirrorColumn column : schema.columns()) {
      types.merge(
          present.spelled(column.name()).orElse(column.name()),
          column.declaration(),
          (existing, wanted) -> store.types().holds(existing, column) ? existing : wanted);
    }
    List<List<SchemaColumn>> shapes = new ArrayList<>(present.shapes);
    shapes.add(schema.version());
    return new IndexedColumns(state.id(), types, shapes, store.names());
  }

  /** Takes a source's name in any letter case, or that of a column which only the mirror has. */
  Optional<String> find(String name) {
    return ofSource(name)
        .or(() -> spelled(name))
        .or(() -> spelled(name.toLowerCase(Locale.ROOT)))
        .or(() -> ofSource(laterName(name)));
  }

  /** Whether some shape has had the column, which is then no slip of the user's. */
  boolean onceHad(String name) {
    return shapes.stream().anyMatch(shape -> place(shape, name) >= 0);
  }

  String typeOf(String column) {
    return Objects.requireNonNull(types.get(column));
  }

  /** The source's key, by the mirror's names. */
  Set<String> key() {
    return last().stream()
        .filter(SchemaColumn::inKey)
        .map(SchemaColumn::mirrorName)
        .collect(toSet());
  }

  String listed() {
    return last().stream().map(SchemaColumn::sourceName).collect(joining(", "));
  }

  private Optional<String> ofSource(String name) {
    int place = place(last(), name);
    return place < 0 || last().get(place).mirrorName().equals(MetadataColumns.RESCUED)
        ? Optional.empty()
        : spelled(last().get(place).mirrorName());
  }

  private Optional<String> spelled(String name) {
    return types.keySet().stream()
        .filter(column -> names.columnIdentity(column).equals(names.columnIdentity(name)))
        .findFirst();
  }

  private String laterName(String name) {
    for (int i = 1; i < shapes.size(); i++) {
      int place = place(shapes.get(i - 1), name);
      if (place >= 0 && place(shapes.get(i), name) < 0) {
        name = successor(shapes.get(i - 1), place, shapes.get(i)).orElse(name);
      }
    }
    return name;
  }

  /** A column that a person renamed in the mirror has no id to show for it, but keeps its place. */
  private static Optional<String> successor(
      List<SchemaColumn> before, int place, List<SchemaColumn> after) {
    SchemaColumn old = before.get(place);
    return Stream.concat(
            after.stream()
                .filter(now -> ColumnId.isOf(now.knownId(), old.sourceName(), old.knownId())),
            after.stream()
                .skip(place)
                .limit(1)
                .filter(now -> now.knownId().isEmpty() && place(before, now.sourceName()) < 0))
        .map(SchemaColumn::sourceName)
        .findFirst();
  }

  private List<SchemaColumn> last() {
    return shapes.isEmpty() ? List.of() : shapes.get(shapes.size() - 1);
  }

  private static int place(List<SchemaColumn> shape, String name) {
    List<String> all = shape.stream().map(SchemaColumn::sourceName).toList();
    return all.contains(name)
        ? all.indexOf(name)
        : IntStream.range(0, all.size())
            .filter(i -> all.get(i).equalsIgnoreCase(name))
            .findFirst()
            .orElse(-1);
  }
}
