package io.rowtide.sink.apply.drift;

import io.rowtide.core.Digest;
import io.rowtide.core.change.ColumnId;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.store.CellMove;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.RowPredicate;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.TargetTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What has become of the columns that a shard last had, and where their values must go. A column in
 * which the shard has no value needs no decision, so a person ends any doubt by moving or clearing
 * those values.
 */
final class ShardColumns {
  /** Those that keep their place in the mirror, or in {@code _rescued}. */
  final List<SchemaColumn> staying = new ArrayList<>();

  /** Those with values that the source has proved to have other names now. */
  final Map<SchemaColumn, SchemaColumn> renamed = new LinkedHashMap<>();

  /** Those with values that the source no longer has. Some were kept before. */
  final List<SchemaColumn> departed = new ArrayList<>();

  /** The new shape's columns that may be departed ones renamed. */
  final List<SchemaColumn> unproved = new ArrayList<>();

  private final TargetTable table;
  private final List<SchemaColumn> recorded;
  private final DriftContext context;
  private final NamingRules names;
  private final List<SchemaColumn> now;
  private final Map<String, String> spellings = new HashMap<>();

  /** Takes the shard's store, and a schema that rescues nothing. */
  ShardColumns(
      MirrorStore store,
      TargetTable table,
      List<SchemaColumn> recorded,
      MirrorSchema plain,
      DriftContext context)
      throws StoreException {
    this.table = table;
    this.recorded = recorded;
    this.context = context;
    names = store.names();
    now = plain.version();
    table.columns().keySet().forEach(name -> spellings.put(names.columnIdentity(name), name));
    List<SchemaColumn> placed = new ArrayList<>();
    recorded.forEach(
        column ->
            (column.mirrorName().equals(MetadataColumns.RESCUED) ? staying : placed).add(column));
    Map<SchemaColumn, SchemaColumn> successors = successors(placed);
    for (SchemaColumn column : now) {
      if (!successors.containsValue(column)
          && !ColumnId.isAdded(column.knownId())
          && staying.stream().noneMatch(old -> old.sourceName().equals(column.sourceName()))) {
        unproved.add(column);
      }
    }
    for (SchemaColumn column : placed) {
      SchemaColumn successor = successors.get(column);
      String place = spellings.get(names.columnIdentity(column.mirrorName()));
      if (successor != null && isSame(column.mirrorName(), successor.mirrorName())) {
        staying.add(column.named(successor.mirrorName()).asDropped(false));
      } else if (place != null
          && store.hasRow(table.id(), new RowPredicate(RowPredicate.Test.NOT_NULL, place, ""))) {
        if (successor == null) {
          departed.add(column.named(place));
        } else {
          renamed.put(column.named(place), successor);
        }
      }
    }
  }

  /** The departed columns that one of the new ones may be. */
  List<SchemaColumn> possiblyRenamed() {
    return departed.stream()
        .filter(column -> !unproved.isEmpty() && !column.dropped() && !isExcluded(column))
        .toList();
  }

  /** Pairs each of those with a new column, and with one of its own type first. */
  List<CellMove> likelyRenames() {
    List<SchemaColumn> free = new ArrayList<>(unproved);
    List<CellMove> moves = new ArrayList<>();
    for (SchemaColumn old : possiblyRenamed()) {
      if (!free.isEmpty()) {
        free.sort(Comparator.comparing(it -> !it.sourceType().equals(old.sourceType())));
        moves.add(new CellMove(old.mirrorName(), free.remove(0).mirrorName()));
      }
    }
    return moves;
  }

  /**
   * Whether a person can make these moves. A script records nothing, so it must fill only empty
   * columns of the new shape, and it is known to have run by the columns that it leaves empty.
   */
  boolean canBeScripted(List<CellMove> moves) {
    List<String> free = new ArrayList<>(now.stream().map(SchemaColumn::mirrorName).toList());
    Stream.concat(renamed.keySet().stream(), departed.stream())
        .forEach(column -> free.remove(column.mirrorName()));
    return moves.stream().allMatch(move -> move.clears() || free.contains(move.to()));
  }

  /** The moves that the shape calls for, in no order. */
  List<CellMove> moves() {
    List<CellMove> moves = new ArrayList<>();
    renamed.forEach((old, next) -> moves.add(new CellMove(old.mirrorName(), next.mirrorName())));
    for (SchemaColumn column : departed) {
      if (mayBeCleared(column)) {
        moves.add(CellMove.clearing(column.mirrorName()));
      } else if (now.stream().anyMatch(next -> isSame(next.mirrorName(), column.mirrorName()))) {
        moves.add(new CellMove(column.mirrorName(), aside(column.mirrorName())));
      }
    }
    return moves;
  }

  /** Moves in an order in which no value is overwritten; empty if they go round in a circle. */
  static Optional<List<CellMove>> ordered(List<CellMove> moves) {
    List<CellMove> left = new ArrayList<>(moves);
    List<CellMove> order = new ArrayList<>();
    while (!left.isEmpty()) {
      List<String> origins = left.stream().map(CellMove::from).toList();
      List<CellMove> free = left.stream().filter(move -> !origins.contains(move.to())).toList();
      if (free.isEmpty()) {
        return Optional.empty();
      }
      order.addAll(free);
      left.removeAll(free);
    }
    return Optional.of(order);
  }

  /** The recorded columns, in their order, as they lie once the moves have run. */
  List<SchemaColumn> after(List<CellMove> moves) {
    List<SchemaColumn> all = new ArrayList<>();
    for (SchemaColumn column : recorded) {
      String name = column.mirrorName();
      Optional<CellMove> own =
          moves.stream().filter(move -> !move.clears() && isSame(move.from(), name)).findAny();
      // A column with no values gives way to one that takes its place.
      if (own.isPresent() || moves.stream().noneMatch(move -> isSame(move.to(), name))) {
        all.add(column.named(own.map(CellMove::to).orElse(name)));
      }
    }
    return all;
  }

  String typeOf(String column) {
    return Objects.requireNonNull(table.columns().get(column)).type();
  }

  private Map<SchemaColumn, SchemaColumn> successors(List<SchemaColumn> placed) {
    Map<SchemaColumn, SchemaColumn> proved = ColumnSuccession.proved(placed, now, names);
    return context.chained() && !ShapeTransition.reusesHiddenName(placed, now, proved, context)
        ? proved
        : ColumnSuccession.byName(placed, now, names);
  }

  /** Other shards' values may be there already, in a type that need not hold this one's. */
  private String aside(String column) {
    String name = names.fit(column + "_dropped_" + context.version());
    TargetTable.Column existing = table.columns().get(name);
    return existing == null || existing.type().equals(typeOf(column))
        ? name
        : names.fit(name + "_" + Digest.hex(4, typeOf(column)));
  }

  private boolean mayBeCleared(SchemaColumn column) {
    return context.transforms().pending().stream()
        .filter(hidden -> hidden.stage() == HiddenColumn.Stage.APPROVED)
        .anyMatch(hidden -> isSame(hidden.mirrorName(), column.mirrorName()));
  }

  private boolean isExcluded(SchemaColumn column) {
    return MaskHeader.excludesById(context.labels(), column.sourceName(), column.knownId())
        || context.labels().keySet().stream().anyMatch(column.sourceName()::equalsIgnoreCase);
  }

  private boolean isSame(String one, String other) {
    return names.columnIdentity(one).equals(names.columnIdentity(other));
  }
}
