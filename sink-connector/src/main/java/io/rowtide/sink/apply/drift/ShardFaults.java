package io.rowtide.sink.apply.drift;

import static io.rowtide.sink.settings.SinkSettings.DRIFT_POLICY;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.Alteration.Action;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.CellMove;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.TargetRemedy;
import io.rowtide.sink.store.TargetTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Words the drift of one shard that a person must decide on. A script touches only that shard's
 * rows, unless its condition says otherwise.
 */
record ShardFaults(MirrorStore store, TargetTable table, MirrorSchema wanted) {
  TableBlockedException otherKey(Map<SchemaColumn, SchemaColumn> renamed) {
    List<Alteration> plan = new ArrayList<>();
    renamed.forEach(
        (old, next) -> {
          if (next.inKey()) {
            plan.add(new Alteration(Action.RENAME_COLUMN, old.mirrorName(), next.mirrorName()));
          }
        });
    if (plan.isEmpty() && table.columns().keySet().containsAll(wanted.tableKey())) {
      plan.add(new Alteration(Action.REPLACE_KEY));
    }
    List<Remedy> remedies = new ArrayList<>();
    if (!plan.isEmpty()) {
      remedies.add(Remedy.when("Once every shard has that key", sql(plan)));
    }
    remedies.add(
        Remedy.when("To mirror this table elsewhere", TargetName.another(), RemedyStep.RESNAPSHOT));
    return fault(
        wanted.tableKey().isEmpty()
            ? "the mirror has a key, and this table has none."
            : "the mirror's key is not (%s).".formatted(String.join(", ", wanted.tableKey())),
        remedies);
  }

  TableBlockedException possibleRename(ShardColumns columns) {
    List<SchemaColumn> came = columns.unproved;
    List<String> gone = columns.possiblyRenamed().stream().map(SchemaColumn::mirrorName).toList();
    List<CellMove> likely = columns.likelyRenames();
    List<Remedy> remedies = new ArrayList<>();
    remedies.add(
        columns.canBeScripted(likely)
            ? Remedy.when("If " + renames(likely), RemedyStep.targetSql(renaming(likely)))
            : Remedy.when("If " + renames(likely), clearing(gone), RemedyStep.RESNAPSHOT));
    remedies.add(Remedy.when("If not, and the old values may go", clearing(gone)));
    return fault(
        "%s gone from the source, and %s new. The source has not proved whether that is a rename."
            .formatted(
                columnsAre(gone), columnsAre(came.stream().map(SchemaColumn::mirrorName).toList())),
        remedies);
  }

  /** The statements that move values to the new shape's columns, and add those that are missing. */
  List<String> renaming(List<CellMove> moves) {
    List<Alteration> room =
        moves.stream()
            .filter(move -> !table.columns().containsKey(move.to()))
            .map(move -> new Alteration(Action.ADD_COLUMN, move.to()))
            .toList();
    return script(new AlterationPlan(table, wanted, room), moves);
  }

  /** For moves that no statement can make, or that could not be told to have run. */
  TableBlockedException unmovable(List<CellMove> moves) {
    List<String> origins = moves.stream().map(CellMove::from).toList();
    return fault(
        belonging(moves) + " No script can move them safely.",
        List.of(Remedy.of(clearing(origins), RemedyStep.RESNAPSHOT)));
  }

  /** For moves that the policy, or a topic of several partitions, leaves to a person. */
  TableBlockedException toMove(AlterationPlan room, List<CellMove> moves, boolean partitioned) {
    Remedy script =
        Remedy.when(
            partitioned ? "Once every partition of its topic has reached this change" : "",
            RemedyStep.targetSql(script(room, moves)));
    return fault(belonging(moves), partitioned ? List.of(script) : List.of(script, following()));
  }

  TableBlockedException toAlter(AlterationPlan plan, SchemaDifference difference) {
    return fault(
        String.join("; ", difference.causes(table, wanted)) + ".",
        List.of(Remedy.of(RemedyStep.targetSql(store.statements(plan)))));
  }

  TableBlockedException hidden(List<String> names) {
    return fault(
        "a mask or an exclusion now hides %s, so none of the shard's old values may stay there."
            .formatted(String.join(", ", names)),
        List.of(Remedy.of(RemedyStep.REWRITE)));
  }

  /** Takes why the columns may have been hidden and not dropped, if they may. */
  TableBlockedException departed(List<String> names, Optional<String> doubt) {
    Remedy clear = Remedy.when("If the shard's old values may go", clearing(names));
    return fault(
        "%s gone from the source.%s"
            .formatted(columnsAre(names), doubt.map(" "::concat).orElse("")),
        doubt.isPresent() ? List.of(clear) : List.of(clear, following()));
  }

  TableBlockedException lost(List<MirrorColumn> columns) {
    List<String> names = columns.stream().map(MirrorColumn::name).toList();
    return fault(
        "%s gone from the mirror, so every shard that had values there needs a snapshot."
            .formatted(columnsAre(names)),
        List.of(
            Remedy.of(
                sql(names.stream().map(name -> new Alteration(Action.ADD_COLUMN, name)).toList()),
                RemedyStep.RESNAPSHOT)));
  }

  TableBlockedException narrowed(Alteration widening) {
    return fault(
        "column %s was narrowed in the mirror, which may have cut the values of every shard."
            .formatted(widening.column()),
        List.of(Remedy.of(sql(List.of(widening)), RemedyStep.RESNAPSHOT)));
  }

  TableBlockedException otherType(MirrorColumn column) {
    return fault(
        "column %s is %s, and must hold %s. No type is known to suit every shard."
            .formatted(
                column.name(),
                Objects.requireNonNull(table.columns().get(column.name())).type(),
                column.declaration()),
        List.of(
            Remedy.when(
                "To keep the mirror's type",
                RemedyStep.manual(
                    "give this table's column that type, with column.types or CastColumns")),
            Remedy.when(
                "To change it for every shard",
                RemedyStep.manual(
                    "give the column that type in column.types, for the shards that lack it"),
                sql(List.of(new Alteration(Action.RETYPE_COLUMN, column.name()))))));
  }

  private static Remedy following() {
    return Remedy.when(
        "To have such changes followed from now on",
        RemedyStep.sinkSetting(DRIFT_POLICY, "evolve"));
  }

  private static String renames(List<CellMove> moves) {
    return moves.stream()
        .filter(move -> !move.clears())
        .map(move -> move.from() + " was renamed to " + move.to())
        .collect(joining(" and "));
  }

  private static String belonging(List<CellMove> moves) {
    return moves.stream()
        .filter(move -> !move.clears())
        .map(move -> move.from() + " belong in " + move.to())
        .collect(joining(", and those of ", "the values of ", "."));
  }

  private static String columnsAre(List<String> names) {
    return (names.size() == 1 ? "column %s is" : "columns %s are")
        .formatted(String.join(", ", names));
  }

  private RemedyStep clearing(List<String> names) {
    return RemedyStep.targetSql(moving(names.stream().map(CellMove::clearing).toList()));
  }

  private RemedyStep sql(List<Alteration> alterations) {
    return RemedyStep.targetSql(store.statements(new AlterationPlan(table, wanted, alterations)));
  }

  private List<String> script(AlterationPlan room, List<CellMove> moves) {
    List<String> script = new ArrayList<>(store.statements(room));
    script.addAll(moving(moves));
    return script;
  }

  private List<String> moving(List<CellMove> moves) {
    return store.statements(new TargetRemedy.MoveCells(table.id(), shard(), moves));
  }

  private Shard shard() {
    return wanted.shard().orElseThrow();
  }

  private TableBlockedException fault(String cause, List<Remedy> remedies) {
    String words =
        "The mirror %s does not fit %s, its shard %s: %s"
            .formatted(table.id(), wanted.shape().table(), shard().value(), cause);
    return new TableBlockedException(
        new Fault(FaultKind.DRIFT, wanted.shape().table(), words, remedies));
  }
}
