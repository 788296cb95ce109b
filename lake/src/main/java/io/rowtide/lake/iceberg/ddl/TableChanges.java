package io.rowtide.lake.iceberg.ddl;

import static java.util.Objects.requireNonNull;

import io.rowtide.core.change.TableId;
import io.rowtide.lake.iceberg.catalog.MirrorProperties;
import io.rowtide.lake.iceberg.ddl.TableChange.Verb;
import io.rowtide.lake.type.LakeColumns;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.Alteration.Action;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.CellMove;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.TargetRemedy;
import io.rowtide.sink.store.TargetTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** The changes that carry out a plan or another remedy. */
public final class TableChanges {
  private static final String RETYPED = "_rowtide_retyped";

  private final AlterationPlan plan;
  private final TableId id;
  private final List<TableChange> changes = new ArrayList<>();
  private TargetTable table;

  private TableChanges(AlterationPlan plan) {
    this.plan = plan;
    table = plan.table();
    id = table.id();
  }

  /**
   * Takes any remedy but a plan that creates the table, and the name of the stream that it is for.
   */
  public static List<TableChange> of(TargetRemedy remedy, String stream) {
    if (remedy instanceof TargetRemedy.HandOver over) {
      return List.of(
          new TableChange(over.mirror(), Verb.SET_PROPERTY, MirrorProperties.handOver(stream), ""));
    } else if (remedy instanceof TargetRemedy.Reassign to) {
      return List.of(
          new TableChange(
              to.mirror(), Verb.SET_PROPERTY, MirrorProperties.reassign(to.stream()), ""));
    } else if (remedy instanceof TargetRemedy.MoveCells cells) {
      return List.of(move(cells));
    }
    return new TableChanges((AlterationPlan) remedy).alter();
  }

  /** The moves of a change that {@link #of} has made of them; empty for any other change. */
  public static Optional<TargetRemedy.MoveCells> movesOf(TableChange change) {
    List<String> names = change.names();
    if (change.verb() != Verb.MOVE_CELLS) {
      return Optional.empty();
    }
    List<CellMove> moves = new ArrayList<>();
    for (int at = 0; at < names.size() - 2; at += 2) {
      moves.add(
          names.get(at + 1).isEmpty()
              ? CellMove.clearing(names.get(at))
              : new CellMove(names.get(at + 1), names.get(at)));
    }
    Shard shard = new Shard(names.get(names.size() - 2), names.get(names.size() - 1));
    return Optional.of(new TargetRemedy.MoveCells(change.table(), shard, moves));
  }

  private static TableChange move(TargetRemedy.MoveCells cells) {
    List<String> filled = cells.moves().stream().map(CellMove::to).toList();
    List<String> names = new ArrayList<>();
    for (CellMove move : cells.moves()) {
      if (!move.clears()) {
        Collections.addAll(names, move.to(), move.from());
      }
      if (!filled.contains(move.from())) {
        Collections.addAll(names, move.from(), "");
      }
    }
    Collections.addAll(names, cells.shard().column(), cells.shard().value());
    return new TableChange(cells.mirror(), Verb.MOVE_CELLS, names, "");
  }

  private List<TableChange> alter() {
    for (Alteration rename : plan.all(Action.RENAME_COLUMN)) {
      add(Verb.RENAME_COLUMN, "", rename.column(), rename.argument());
      table = table.renamed(Map.of(rename.column(), rename.argument()));
    }
    // Rows clash only where the source is about to send them all again.
    if (plan.has(Action.DELETE_ROWS) || plan.has(Action.DELETE_CLASHING_ROWS)) {
      add(Verb.DELETE_ROWS, "");
    }
    Map<String, String> newTypes = new LinkedHashMap<>();
    plan.all(Action.WIDEN_COLUMN).forEach(each -> newTypes.put(each.column(), each.argument()));
    plan.columns(Action.RETYPE_COLUMN).forEach(name -> newTypes.put(name, declared(name)));
    List<String> oldKey =
        table.keys().stream().flatMap(key -> key.columns().stream()).sorted().toList();
    List<String> newKey = plan.has(Action.REPLACE_KEY) ? plan.schema().tableKey() : oldKey;
    boolean rekeys =
        plan.has(Action.REPLACE_KEY)
            || oldKey.stream()
                .anyMatch(
                    name -> newTypes.containsKey(name) && !promotes(name, newTypes.get(name)));
    if (rekeys && !oldKey.isEmpty()) {
      add(Verb.DROP_KEY, "", oldKey.toArray(String[]::new));
    }
    List<String> dropped = plan.columns(Action.DROP_COLUMN);
    dropped.forEach(name -> add(Verb.DROP_COLUMN, "", name));
    plan.columns(Action.ADD_COLUMN).forEach(name -> add(Verb.ADD_COLUMN, declared(name), name));
    newTypes.forEach(this::retype);
    Stream.concat(plan.columns(Action.ALLOW_NULL).stream(), oldKey.stream())
        .filter(name -> !newKey.contains(name) && !dropped.contains(name))
        .distinct()
        .forEach(name -> add(Verb.ALLOW_NULL, "", name));
    if (rekeys && !newKey.isEmpty()) {
      changes.add(new TableChange(id, Verb.SET_PROPERTY, MirrorProperties.rekey(newKey), ""));
    }
    return changes;
  }

  private void retype(String name, String type) {
    if (promotes(name, type)) {
      add(Verb.PROMOTE_COLUMN, type, name);
    } else {
      add(Verb.ADD_COLUMN_AFTER, type, RETYPED, name);
      add(Verb.COPY_COLUMN, type, RETYPED, name);
      add(Verb.DROP_COLUMN, "", name);
      add(Verb.RENAME_COLUMN, "", RETYPED, name);
    }
  }

  /** Whether Iceberg can read the old files with the new type. */
  private boolean promotes(String name, String type) {
    String old = requireNonNull(table.columns().get(name)).type();
    return !(old + type).contains("<")
        && TypeUtil.isPromotionAllowed(Types.fromTypeName(old), Types.fromPrimitiveString(type));
  }

  private String declared(String name) {
    return plan.schema().column(name).declaration();
  }

  private void add(Verb verb, String type, String... columns) {
    changes.add(
        new TableChange(id, verb, Stream.of(columns).map(LakeColumns::stored).toList(), type));
  }
}
