package io.rowtide.sink.apply.drift;

import io.rowtide.core.change.ColumnId;
import io.rowtide.core.change.Shape;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.settings.DriftPolicy;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TypeRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * A mirror on its way from one shape to the next, with each column under the name that it ends up
 * with. What is left to plan can then go by names.
 *
 * @param table the mirror once the moves have run, with its columns spelled as in the schema
 * @param before the columns that the ledger has recorded, the dropped ones included
 * @param renamed the source's new name for each column that it has renamed
 * @param obstacle a column of the mirror whose name another needs, and that may not be moved
 * @param pastVersion the shape's number, if another partition has taken the mirror further
 */
record ShapeTransition(
    TargetTable table,
    List<SchemaColumn> before,
    MirrorSchema wanted,
    ColumnMoves moves,
    Map<String, String> renamed,
    Optional<String> obstacle,
    OptionalInt pastVersion) {

  /** What a transition is worked out from. */
  record Inputs(
      NamingRules names,
      TypeRules types,
      MirrorState state,
      DriftContext context,
      Shape shape,
      Settings settings) {

    MirrorSchema schemaFor(TargetTable table) {
      return MirrorSchema.of(shape, settings, names, types, table, Optional.empty());
    }
  }

  /** The transition that the sink itself makes under a policy. */
  static ShapeTransition of(Inputs inputs, TargetTable found, DriftPolicy policy) {
    DriftContext context = inputs.context();
    if (policy != DriftPolicy.EVOLVE || !context.chained()) {
      return from(context.version(), inputs, found, policy, false);
    }
    MirrorState state = inputs.state();
    List<SchemaColumn> now = inputs.schemaFor(found).version();
    for (int version = context.version(); version < state.lastVersion(); version++) {
      if (inSource(state.shape(version)).equals(inSource(now))) {
        return behind(version, inputs, found);
      }
    }
    ShapeTransition proved = from(state.lastVersion(), inputs, found, policy, true);
    return context.shared() && proved.renamesKey()
        ? from(state.lastVersion(), inputs, found, policy, false)
        : proved;
  }

  /** The transition by all that the source has proved, for a person to make. */
  static ShapeTransition proved(Inputs inputs, TargetTable found, DriftPolicy policy) {
    return from(inputs.context().version(), inputs, found, policy, true);
  }

  private static ShapeTransition from(
      int version, Inputs inputs, TargetTable found, DriftPolicy policy, boolean byIds) {
    NamingRules names = inputs.names();
    List<SchemaColumn> recorded = inputs.state().recorded(version);
    List<SchemaColumn> placed = recorded.stream().filter(column -> !isRescued(column)).toList();
    List<SchemaColumn> now = inputs.schemaFor(found).version();
    Map<SchemaColumn, SchemaColumn> proved = ColumnSuccession.proved(placed, now, names);
    Map<SchemaColumn, SchemaColumn> successors =
        byIds && !reusesHiddenName(placed, now, proved, inputs.context())
            ? proved
            : ColumnSuccession.byName(placed, now, names);
    List<String> wantedNames = now.stream().map(SchemaColumn::mirrorName).toList();
    ColumnMoves moves = new ColumnMoves(found, version, placed, successors, wantedNames, names);

    TargetTable moved = found;
    for (Alteration rename : moves.all()) {
      moved = moved.renamed(Map.of(rename.column(), rename.argument()));
    }
    MirrorSchema plain = inputs.schemaFor(moved);
    TargetTable table = plain.respell(moved, names);
    List<SchemaColumn> before = new ArrayList<>();
    List<SchemaColumn> kept = new ArrayList<>();
    Map<String, String> renamed = new HashMap<>();
    Optional<String> obstacle = moves.obstacle();
    for (SchemaColumn column : recorded) {
      SchemaColumn successor = successors.get(column);
      SchemaColumn last = isRescued(column) ? column : column.named(moves.destination(column));
      if (successor != null && !successor.sourceName().equals(column.sourceName())) {
        renamed.put(column.sourceName(), successor.sourceName());
      } else if (successor == null
          && !isRescued(column)
          && table.columns().containsKey(last.mirrorName())) {
        kept.add(last.asDropped(true));
        if (inputs.context().shared() && mayBeBack(column, now, found)) {
          obstacle = Optional.of(column.mirrorName());
        }
      }
      before.add(successor == null ? last : last.asDropped(false));
    }
    MirrorSchema wanted = RescuePlanner.plan(plain, table, live(before), policy, inputs.types());
    return new ShapeTransition(
        table, before, wanted.keeping(kept), moves, renamed, obstacle, OptionalInt.empty());
  }

  /** Writes an old shape to the columns that have since taken its columns' places. */
  private static ShapeTransition behind(int version, Inputs inputs, TargetTable found) {
    NamingRules names = inputs.names();
    MirrorState state = inputs.state();
    List<SchemaColumn> latest = state.recorded(state.lastVersion());
    MirrorSchema plain = inputs.schemaFor(found);
    Map<String, String> newNames = new HashMap<>();
    ColumnSuccession.proved(plain.version(), latest, names)
        .forEach(
            (old, successor) -> {
              if (!isRescued(successor)) {
                newNames.put(old.mirrorName(), successor.mirrorName());
              }
            });
    plain = plain.renamed(newNames);
    TargetTable table = plain.respell(found, names);
    List<SchemaColumn> then = state.shape(version);
    List<SchemaColumn> before = new ArrayList<>(plain.version());
    IntStream.range(0, then.size())
        .filter(index -> isRescued(then.get(index)))
        .forEach(index -> before.set(index, then.get(index)));
    return new ShapeTransition(
        table,
        before,
        RescuePlanner.plan(plain, table, before, DriftPolicy.EVOLVE, inputs.types())
            .keeping(latest.stream().filter(SchemaColumn::dropped).toList()),
        new ColumnMoves(found, version, List.of(), Map.of(), List.of(), names),
        Map.of(),
        Optional.empty(),
        OptionalInt.of(version));
  }

  /** The columns that the source had in the last shape. */
  List<SchemaColumn> last() {
    return live(before);
  }

  boolean renamesKey() {
    return wanted.shape().keyNames().stream().anyMatch(renamed::containsValue);
  }

  /** The transition if some more columns were renamed, by their names in the mirror. */
  ShapeTransition assuming(Map<String, String> newNames) {
    return new ShapeTransition(
        table.renamed(newNames),
        before.stream()
            .map(old -> old.named(newNames.getOrDefault(old.mirrorName(), old.mirrorName())))
            .toList(),
        wanted,
        moves,
        renamed,
        obstacle,
        pastVersion);
  }

  /** The ledger knows what is masked by name, so values must not move between such names. */
  static boolean reusesHiddenName(
      List<SchemaColumn> recorded,
      List<SchemaColumn> now,
      Map<SchemaColumn, SchemaColumn> successors,
      DriftContext context) {
    List<String> names = now.stream().map(SchemaColumn::sourceName).toList();
    for (SchemaColumn column : live(recorded)) {
      String name = column.sourceName();
      SchemaColumn successor = successors.get(column);
      String newName = successor == null ? "" : successor.sourceName();
      if (!newName.equals(name)
          && names.contains(name)
          && (context.hides(name) || context.hides(newName))) {
        return true;
      }
    }
    return false;
  }

  /** To a partition that is behind, a column which another has just added looks dropped. */
  private static boolean mayBeBack(SchemaColumn old, List<SchemaColumn> now, TargetTable found) {
    return old.dropped()
        && found.columns().containsKey(old.mirrorName())
        && now.stream()
            .anyMatch(
                column ->
                    column.mirrorName().equals(old.mirrorName())
                        && column.knownId().equals(ColumnId.NONE));
  }

  private static List<List<Object>> inSource(List<SchemaColumn> columns) {
    return columns.stream()
        .map(each -> List.<Object>of(each.sourceName(), each.sourceType(), each.knownId()))
        .toList();
  }

  private static List<SchemaColumn> live(List<SchemaColumn> columns) {
    return columns.stream().filter(column -> !column.dropped()).toList();
  }

  private static boolean isRescued(SchemaColumn column) {
    return column.mirrorName().equals(MetadataColumns.RESCUED);
  }
}
