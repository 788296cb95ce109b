package io.rowtide.sink.apply.drift;

import static io.rowtide.sink.settings.SinkSettings.DRIFT_POLICY;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.Alteration.Action;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.TargetTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Words the drift that a person must decide on, with a script for each decision. */
final class DriftFaults {
  private final TargetTable mirror;
  private final MirrorSchema wanted;
  private final Function<AlterationPlan, List<String>> statements;

  /** Takes the mirror as it is now. */
  DriftFaults(
      TargetTable mirror, MirrorSchema wanted, Function<AlterationPlan, List<String>> statements) {
    this.mirror = mirror;
    this.wanted = wanted;
    this.statements = statements;
  }

  /**
   * For a mirror that does not fit.
   *
   * @param evolves whether the policy is evolve
   * @param wouldEvolve whether that policy would end the fault
   */
  TableBlockedException misfit(DriftRepair repair, boolean evolves, boolean wouldEvolve) {
    List<Remedy> remedies = new ArrayList<>();
    boolean onlyHides = repair.onlyHides() && !repair.difference().altered().isEmpty();
    if (onlyHides) {
      remedies.add(Remedy.of(RemedyStep.REWRITE));
    }
    Map<String, String> possible = repair.possibleRenames();
    if (possible.isEmpty()) {
      remedies.addAll(scripts("", repair, Map.of()));
    } else {
      String renames =
          possible.entrySet().stream()
              .map(names -> names.getKey() + " was renamed to " + names.getValue())
              .collect(joining(" and "));
      remedies.addAll(scripts("If " + renames, repair.assuming(possible), possible));
      String dropped = String.join(" and ", possible.keySet());
      remedies.addAll(
          scripts(
              "If %s %s dropped".formatted(dropped, possible.size() == 1 ? "was" : "were"),
              repair,
              Map.of()));
    }
    if (wouldEvolve) {
      remedies.add(
          Remedy.when(
              "To have such changes followed from now on",
              RemedyStep.sinkSetting(DRIFT_POLICY, "evolve")));
    }
    return fault(cause(repair, evolves, onlyHides), remedies);
  }

  /** For a column of the mirror that has the name which one of the source's needs. */
  TableBlockedException nameTaken(String column) {
    return fault(
        "The mirror %s does not fit %s: the source now has a column %s, and the mirror's column of that name holds something else."
            .formatted(mirror.id(), wanted.shape().table(), column),
        List.of(
            Remedy.of(
                sql(List.of(new Alteration(Action.RENAME_COLUMN, column, column + "_old"))),
                RemedyStep.RESNAPSHOT)));
  }

  /** Where a key has several versions, such an index would make good records pass for bad ones. */
  void refuseUniqueIndexes(TargetTable table) {
    Set<String> sources = wanted.version().stream().map(SchemaColumn::mirrorName).collect(toSet());
    for (TargetTable.Key key : table.keys()) {
      if (wanted.mode().keepsVersions()
          && !key.columns().isEmpty()
          && sources.containsAll(key.columns())) {
        String index = key.primary() ? "primary key" : "index";
        throw new TableBlockedException(
            Fault.of(
                FaultKind.UNUSABLE_MIRROR,
                wanted.shape().table(),
                "The mirror %s has %s, but in the write mode %s it holds several versions of a row."
                    .formatted(
                        table.id(),
                        key.primary()
                            ? "a primary key of the source's columns"
                            : "the unique index " + key.name(),
                        wanted.mode().word()),
                Remedy.of(RemedyStep.manual("drop that %s, or add _seq to it".formatted(index)))));
      }
    }
  }

  private String cause(DriftRepair repair, boolean evolves, boolean onlyHides) {
    SchemaDifference difference = repair.difference();
    List<String> causes = new ArrayList<>();
    new TreeMap<>(repair.transition().renamed())
        .forEach((from, to) -> causes.add("column %s was renamed to %s".formatted(from, to)));
    causes.addAll(difference.causes(repair.transition().table(), wanted));
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "The mirror %s does not fit %s: %s."
            .formatted(mirror.id(), wanted.shape().table(), String.join("; ", causes)));
    if (onlyHides) {
      sentences.add("A mask or an exclusion is the cause, so no old value may stay in the mirror.");
    }
    if (!repair.possibleRenames().isEmpty()) {
      sentences.add("The source has not proved whether that is a rename.");
    }
    if (repair.dropsValues()) {
      repair
          .whyNotKept()
          .filter(reason -> evolves)
          .ifPresent(reason -> sentences.add("The column that is gone is not kept. " + reason));
      sentences.add("To keep a column's old values, give it another name rather than drop it.");
    }
    if (difference.narrow().stream()
        .anyMatch(column -> repair.widerType(column).isEmpty() && !wanted.isMapped(column))) {
      sentences.add("If old values do not convert, convert them as the source did.");
    }
    if (repair.repartitions()) {
      sentences.add(
          "A row's next events may now go to another partition of its topic, so let every partition reach this change before you alter the key.");
    }
    if (difference.keyDiffers() && wanted.mode() != WriteMode.MIRROR) {
      sentences.add(
          "No snapshot brings back deleted rows or old versions, so copy the mirror before you empty it.");
    }
    return String.join(" ", sentences);
  }

  /** The script of a repair, and a second one if the mirror's old rows may make the first fail. */
  private List<Remedy> scripts(String condition, DriftRepair repair, Map<String, String> assumed) {
    List<Alteration> plan = new ArrayList<>(repair.transition().moves().all());
    assumed.forEach((from, to) -> plan.add(new Alteration(Action.RENAME_COLUMN, from, to)));
    plan.addAll(repair.alterations());
    SchemaDifference difference = repair.difference();
    // The target converts old values in its own way, which need not be the sink's.
    boolean refills =
        !difference.lost().isEmpty()
            || repair.lacksKeyColumn()
            || difference.narrow().stream()
                .anyMatch(column -> wanted.isMapped(column) || repair.wasNarrowed(column));
    Remedy usual =
        refills
            ? Remedy.when(condition, sql(plan), RemedyStep.RESNAPSHOT)
            : Remedy.when(condition, sql(plan));
    if (!difference.keyDiffers() || wanted.tableKey().isEmpty() || repair.lacksKeyColumn()) {
      return List.of(usual);
    }
    plan.add(new Alteration(Action.DELETE_ROWS));
    return List.of(
        usual,
        Remedy.when("If adding the key fails on old rows", sql(plan), RemedyStep.RESNAPSHOT));
  }

  private RemedyStep sql(List<Alteration> alterations) {
    return RemedyStep.targetSql(
        statements.apply(new AlterationPlan(mirror, wanted, List.copyOf(alterations))));
  }

  private TableBlockedException fault(String cause, List<Remedy> remedies) {
    return new TableBlockedException(
        new Fault(FaultKind.DRIFT, wanted.shape().table(), cause, remedies));
  }
}
