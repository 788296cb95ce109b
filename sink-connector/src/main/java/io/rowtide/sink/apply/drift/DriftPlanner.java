package io.rowtide.sink.apply.drift;

import static io.rowtide.sink.settings.SinkSettings.DRIFT_POLICY;
import static io.rowtide.sink.settings.SinkSettings.WRITE_MODE;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.settings.DriftPolicy;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.Alteration.Action;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TypeRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Plans the alterations that make a mirror fit a shape. The sink carries them out only if they just
 * add, or a rewrite has approved them.
 */
public final class DriftPlanner {
  private final TypeRules types;
  private final Function<AlterationPlan, List<String>> statements;
  private final TableId id;
  private final @Nullable TargetTable table;
  private final List<SchemaColumn> last;
  private final DriftPolicy policy;
  private final MirrorSchema wanted;

  /**
   * Plans for a mirror in a state.
   *
   * @param statements words a plan for a person, as {@link MirrorStore#statements} does
   * @param last the shape last applied; empty if there is none
   */
  public DriftPlanner(
      NamingRules names,
      TypeRules types,
      Function<AlterationPlan, List<String>> statements,
      MirrorState state,
      List<SchemaColumn> last,
      Shape shape,
      Settings settings) {
    this.types = types;
    this.statements = statements;
    this.last = last;
    id = state.id();
    policy = settings.get(DRIFT_POLICY, shape.table());
    MirrorSchema plain = MirrorSchema.of(shape, settings, names, types, state.table());
    TargetTable found = state.table();
    table = found == null ? null : plain.respell(found, names);
    wanted = RescuePlanner.plan(plain, table, last, policy, types);
  }

  /** The mirror, with its columns spelled as in the schema; null if it is yet to be made. */
  public @Nullable TargetTable table() {
    return table;
  }

  /** The mirror that the shape calls for. */
  public MirrorSchema schema() {
    return wanted;
  }

  /**
   * The plan for the sink to carry out, which has no alterations if the mirror fits.
   *
   * @param hidden the hidden columns of which the mirror may have older values
   * @throws TableBlockedException with the statements for a person to run
   */
  public AlterationPlan plan(List<HiddenColumn> hidden) {
    TargetTable mirror = table;
    if (mirror == null) {
      return planOf(
          new TargetTable(id, Map.of(), List.of()), List.of(new Alteration(Action.CREATE_TABLE)));
    }

    SchemaDifference difference = SchemaDifference.between(mirror, last, wanted, types);
    Set<String> hiddenNames = hidden.stream().map(HiddenColumn::mirrorName).collect(toSet());
    boolean onlyHides = difference.onlyAlters() && hiddenNames.containsAll(difference.altered());
    boolean onlyOwn = difference.added().stream().allMatch(added -> wanted.isOwn(added.name()));
    boolean adds = difference.onlyAdds() && (policy == DriftPolicy.AUTO_ADD || onlyOwn);
    if (!adds
        && !(onlyHides
            && hidden.stream().noneMatch(column -> column.stage() == HiddenColumn.Stage.UNFIT))) {
      throw refusal(mirror, difference, hiddenNames, onlyHides);
    }
    refuseUniqueIndexes(mirror);
    return planOf(mirror, repair(difference));
  }

  private TableBlockedException refusal(
      TargetTable mirror, SchemaDifference difference, Set<String> hidden, boolean onlyHides) {
    StringBuilder message =
        new StringBuilder(
            "The mirror %s does not fit %s: %s.\n"
                .formatted(mirror.id(), wanted.shape().table(), difference.causes(mirror, wanted)));
    if (onlyHides) {
      message.append(
          "A mask or an exclusion is the cause. Run rowtide rewrite, which alters the mirror and leaves no old value in it. Or, by hand:\n");
    }
    Map<String, String> renames = guessRenames(difference);
    if (renames.isEmpty()) {
      message.append("Run this on the target:\n");
    } else {
      List<Alteration> renaming = new ArrayList<>();
      renames.forEach((from, to) -> renaming.add(new Alteration(Action.RENAME_COLUMN, from, to)));
      renaming.addAll(
          repair(SchemaDifference.between(mirror.renamed(renames), last, wanted, types)));
      message.append("If that is a rename, run this on the target:\n");
      message.append(script(mirror, renaming)).append("If it is not, run this:\n");
    }
    message.append(script(mirror, repair(difference))).append(advice(mirror, difference, hidden));
    return new TableBlockedException(message.toString());
  }

  private List<Alteration> repair(SchemaDifference difference) {
    List<Alteration> plan = new ArrayList<>();
    if (lacksKeyColumn(difference)) {
      plan.add(new Alteration(Action.DELETE_ROWS));
    }
    difference.removed().forEach(name -> plan.add(new Alteration(Action.DROP_COLUMN, name)));
    difference.missing().forEach(each -> plan.add(new Alteration(Action.ADD_COLUMN, each.name())));
    difference
        .narrow()
        .forEach(each -> plan.add(new Alteration(Action.RETYPE_COLUMN, each.name())));
    difference.unfilled().forEach(name -> plan.add(new Alteration(Action.ALLOW_NULL, name)));
    if (difference.keyDiffers()) {
      plan.add(new Alteration(Action.REPLACE_KEY));
    }
    return plan;
  }

  /** A column looks renamed if it went, and another of its type came in its place. */
  private Map<String, String> guessRenames(SchemaDifference difference) {
    Map<String, String> newNames = new LinkedHashMap<>();
    List<SchemaColumn> now = wanted.version();
    for (int i = 0; i < Math.min(last.size(), now.size()); i++) {
      SchemaColumn went = last.get(i);
      SchemaColumn came = now.get(i);
      if (went.sourceType().equals(came.sourceType())
          && difference.removed().contains(went.mirrorName())
          && difference.added().stream()
              .anyMatch(added -> added.name().equals(came.mirrorName()))) {
        newNames.put(went.mirrorName(), came.mirrorName());
      }
    }
    return newNames;
  }

  private String advice(TargetTable mirror, SchemaDifference difference, Set<String> hidden) {
    String advice = "Then restart the task; nothing is lost.";
    if (!hidden.containsAll(difference.removed())) {
      advice += " To keep a column's old values, give it another name rather than drop it.";
    }
    if (difference.narrow().stream().anyMatch(wanted::isMapped)) {
      advice +=
          " The target converts old values in its own way, so also change snapshot.version on the source, to write them anew.";
    } else if (!difference.narrow().isEmpty()) {
      advice += " If old values do not convert, convert them as the source did.";
    }
    if (!difference.lost().isEmpty() || lacksKeyColumn(difference)) {
      advice += " To fill the column that you add, change snapshot.version on the source.";
    }
    if (difference.keyDiffers() && !wanted.tableKey().isEmpty() && !lacksKeyColumn(difference)) {
      AlterationPlan emptying = planOf(mirror, List.of(new Alteration(Action.DELETE_ROWS)));
      advice +=
          " If adding the key fails on old rows, empty the mirror first with %s, since the source is reading the table again. If the sink then reports a gap, change snapshot.version on the source."
              .formatted(String.join("; ", statements.apply(emptying)));
    }
    if (difference.keyDiffers() && wanted.mode() != WriteMode.MIRROR) {
      advice +=
          " No snapshot brings back deleted rows or old versions, so copy the mirror before you empty it.";
    }
    return advice;
  }

  /** Where a key has several versions, such an index would make good records pass for bad ones. */
  private void refuseUniqueIndexes(TargetTable mirror) {
    Set<String> sources = wanted.version().stream().map(SchemaColumn::mirrorName).collect(toSet());
    for (TargetTable.Key key : mirror.keys()) {
      if (wanted.mode().keepsVersions()
          && !key.columns().isEmpty()
          && sources.containsAll(key.columns())) {
        throw new TableBlockedException(
            "The mirror %s has %s, but with %s=%s it holds several versions of a row. Drop that, or add _seq to it. Then restart the task; nothing is lost."
                .formatted(
                    mirror.id(),
                    key.primary()
                        ? "a primary key of the source's columns"
                        : "the unique index " + key.name(),
                    WRITE_MODE.key(),
                    wanted.mode().word()));
      }
    }
  }

  /** The mirror's rows then have no key, and only a snapshot can bring them back. */
  private boolean lacksKeyColumn(SchemaDifference difference) {
    return difference.missing().stream()
        .anyMatch(column -> wanted.tableKey().contains(column.name()));
  }

  private AlterationPlan planOf(TargetTable mirror, List<Alteration> alterations) {
    return new AlterationPlan(mirror, wanted, alterations);
  }

  private String script(TargetTable mirror, List<Alteration> alterations) {
    return statements.apply(planOf(mirror, alterations)).stream()
        .map(statement -> "  " + statement + ";\n")
        .collect(joining());
  }
}
