package io.rowtide.sink.apply.drift;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.ColumnId;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.Alteration.Action;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.TargetTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The alterations that close what a transition leaves open, and whether they lose anything. */
final class DriftRepair {
  private final ShapeTransition.Inputs inputs;
  private final ShapeTransition transition;
  private final DriftContext context;
  private final MirrorSchema wanted;
  private final boolean evolves;
  private final List<String> exposed;
  private final SchemaDifference difference;

  /** Takes whether a dropped column is to stay, where it can. */
  DriftRepair(
      ShapeTransition.Inputs inputs,
      ShapeTransition transition,
      DriftContext context,
      boolean evolves) {
    this.inputs = inputs;
    this.transition = transition;
    this.context = context;
    this.evolves = evolves;
    wanted = transition.wanted();
    exposed = context.exposed();
    // A column that was kept, and is now excluded, must go as any other does.
    List<SchemaColumn> before =
        transition.before().stream()
            .filter(column -> !column.dropped() || exposed.contains(column.mirrorName()))
            .toList();
    difference =
        SchemaDifference.between(transition.table(), before, wanted, inputs.types())
            .keeping(name -> evolves && whyNotKept().isEmpty() && !exposed.contains(name));
  }

  ShapeTransition transition() {
    return transition;
  }

  SchemaDifference difference() {
    return difference;
  }

  DriftRepair assuming(Map<String, String> newNames) {
    return new DriftRepair(inputs, transition.assuming(newNames), context, evolves);
  }

  /** All that makes the mirror fit, once the transition's renames have run. */
  List<Alteration> alterations() {
    List<Alteration> plan = new ArrayList<>();
    if (lacksKeyColumn()) {
      plan.add(new Alteration(Action.DELETE_ROWS));
    }
    difference.removed().forEach(name -> plan.add(new Alteration(Action.DROP_COLUMN, name)));
    difference.missing().forEach(each -> plan.add(new Alteration(Action.ADD_COLUMN, each.name())));
    for (MirrorColumn column : difference.narrow()) {
      plan.add(
          widerType(column)
              .map(type -> new Alteration(Action.WIDEN_COLUMN, column.name(), type))
              .orElseGet(() -> new Alteration(Action.RETYPE_COLUMN, column.name())));
    }
    difference.unfilled().forEach(name -> plan.add(new Alteration(Action.ALLOW_NULL, name)));
    difference.kept().stream()
        .filter(name -> existing(name).required())
        .forEach(name -> plan.add(new Alteration(Action.ALLOW_NULL, name)));
    if (difference.keyDiffers()) {
      plan.add(new Alteration(Action.REPLACE_KEY));
    }
    return plan;
  }

  /** Whether no decision is needed, but for those columns which a mask or an exclusion alters. */
  boolean isLossless() {
    return difference.lost().isEmpty()
        && difference.unfilled().isEmpty()
        && !difference.keyDiffers()
        && exposed.containsAll(difference.removed())
        && (difference.kept().isEmpty() || unprovedArrivals().isEmpty())
        && difference.narrow().stream()
            .allMatch(column -> exposed.contains(column.name()) || canWiden(column));
  }

  /** Those of the alterations that need no rewrite's approval. */
  List<Alteration> withoutHiding() {
    return alterations().stream()
        .filter(each -> each.action() == Action.ADD_COLUMN || !exposed.contains(each.column()))
        .toList();
  }

  /** Whether masks and exclusions are the cause of all that differs. */
  boolean onlyHides() {
    return difference.onlyAlters() && exposed.containsAll(difference.altered());
  }

  /** Whether a column that is to be dropped has values that a person may want. */
  boolean dropsValues() {
    return !exposed.containsAll(difference.removed());
  }

  /** The mirror's rows then have no key, and only a snapshot can bring them back. */
  boolean lacksKeyColumn() {
    return difference.missing().stream()
        .anyMatch(column -> wanted.tableKey().contains(column.name()));
  }

  /** Whether the key's bytes change in a topic whose partitions are chosen by them. */
  boolean repartitions() {
    return context.shared()
        && (transition.renamesKey() || difference.narrow().stream().anyMatch(MirrorColumn::inKey));
  }

  /** Why a column that has left the events cannot simply stay in the mirror. */
  Optional<String> whyNotKept() {
    boolean hasNoKey = wanted.key().isEmpty() || wanted.key().equals(List.of(Column.ROW_ID));
    if (context.doubtOfDrop().isPresent()) {
      return context.doubtOfDrop();
    } else if (hasNoKey && wanted.mode() == WriteMode.MIRROR && !inputs.state().empty()) {
      return Optional.of("The table has no key, so its rows are replaced and would lose it.");
    }
    return Optional.empty();
  }

  /**
   * The renames that the source has neither proved nor ruled out. A column looks renamed if another
   * of its type came in its place. One that would be kept may be any new column.
   */
  Map<String, String> possibleRenames() {
    List<String> leaving = new ArrayList<>(evolves ? difference.kept() : List.of());
    leaving.addAll(difference.removed());
    List<String> arriving = new ArrayList<>(unprovedArrivals());
    Map<String, String> newNames = new LinkedHashMap<>();
    List<SchemaColumn> last = transition.last();
    List<SchemaColumn> now = wanted.version();
    for (int i = 0; i < Math.min(last.size(), now.size()); i++) {
      SchemaColumn went = last.get(i);
      SchemaColumn came = now.get(i);
      if (went.sourceType().equals(came.sourceType())
          && leaving.contains(went.mirrorName())
          && arriving.remove(came.mirrorName())) {
        newNames.put(went.mirrorName(), came.mirrorName());
      }
    }
    for (String name : difference.kept()) {
      if (!arriving.isEmpty() && !newNames.containsKey(name)) {
        newNames.put(name, arriving.remove(0));
      }
    }
    return newNames;
  }

  private List<String> unprovedArrivals() {
    List<String> added = difference.added().stream().map(MirrorColumn::name).toList();
    return wanted.version().stream()
        .filter(column -> added.contains(column.mirrorName()) && !wanted.isOwn(column.mirrorName()))
        .filter(column -> !ColumnId.isAdded(column.knownId()))
        .map(SchemaColumn::mirrorName)
        .toList();
  }

  private boolean canWiden(MirrorColumn column) {
    return widerType(column).isPresent()
        && !wasNarrowed(column)
        && !(context.shared() && column.inKey());
  }

  /** Whether it is the mirror that has changed, which may have cut or rounded its values. */
  boolean wasNarrowed(MirrorColumn column) {
    return wasNarrowed(column, transition.last(), wanted);
  }

  static boolean wasNarrowed(MirrorColumn column, List<SchemaColumn> last, MirrorSchema wanted) {
    return wanted.version().stream()
        .filter(now -> now.mirrorName().equals(column.name()))
        .anyMatch(
            now ->
                last.stream()
                    .anyMatch(
                        old ->
                            old.mirrorName().equals(now.mirrorName())
                                && old.sourceType().equals(now.sourceType())
                                && old.mirrorType().equals(now.mirrorType())));
  }

  Optional<String> widerType(MirrorColumn column) {
    return exposed.contains(column.name())
        ? Optional.empty()
        : inputs.types().wider(existing(column.name()).type(), column);
  }

  private TargetTable.Column existing(String name) {
    return Objects.requireNonNull(transition.table().columns().get(name));
  }
}
