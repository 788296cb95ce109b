package io.rowtide.source.capture.transform;

import static io.rowtide.source.settings.SourceSettings.COLUMNS_KEEP;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.TransformStep;
import io.rowtide.core.rule.TransformStep.Kind;
import io.rowtide.core.rule.TransformStep.Reach;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.transform.TracedColumn.Kept;
import io.rowtide.source.catalog.TableSelection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a source's exclusions and transforms make of one version of a table. */
public final class TracedTable {
  private final TableId table;
  private final List<String> key;
  private final List<TracedColumn> columns;

  /** For each step that has been passed, the names that reached it. */
  private final List<List<String>> inputs = new ArrayList<>();

  /** All that the steps do to this table, in words that hold nothing about any other. */
  private final List<Object> effects = new ArrayList<>();

  /** Null once a transform may have changed it. */
  private @Nullable String topic;

  TracedTable(TableId table, String topic, List<String> key, List<TracedColumn> columns) {
    this.table = table;
    this.topic = topic;
    this.key = key;
    this.columns = new ArrayList<>(columns);
  }

  void pass(TransformStep step) {
    inputs.add(columns.stream().flatMap(column -> column.names.stream()).toList());
    Reach reach = step.reach(topic);
    columns.forEach(column -> noteNamesakes(step, reach, column));
    if (reach == Reach.NONE) {
      return;
    }
    topic = step.kind() == Kind.UNKNOWN ? null : topic;
    int before = effects.size();
    switch (step.kind()) {
      case MASK, SELECT, RENAME, CAST ->
          columns.forEach(column -> apply(step, reach == Reach.ALL, column));
      case COMPUTE -> step.rulesFor(table).forEach(this::compute);
      case FILTER -> step.rulesFor(table).forEach(rule -> effects.add(rule.action()));
      case FLATTEN, UNKNOWN -> effects.add(step.transform().config());
    }
    // A row's id is hashed whenever a mask matches its table.
    if (step.kind() == Kind.MASK
        && (effects.subList(before, effects.size()).contains("hash")
            || (key.isEmpty() && step.rulesFor(table).stream().anyMatch(step::hides)))) {
      effects.add(step.transform().get(TransformChain.SECRET));
    }
    if (effects.size() > before) {
      effects.add(List.of(step.kind(), step.transform().condition()));
    }
  }

  /** A column counts as hidden only by a step that is sure to take its table. */
  private void apply(TransformStep step, boolean sure, TracedColumn column) {
    if (column.names.isEmpty()) {
      return;
    }
    Rule<String> rule = step.ruleFor(table, column.names).orElse(null);
    if (rule == null) {
      if (isUnlisted(step, column)) {
        effects.add(column.names);
        if (sure) {
          column.drop();
        }
      }
    } else if (step.kind() != Kind.RENAME && rule.action().equals(TransformStep.KEEP)) {
      ColumnSelector selector = rule.selector();
      column.keep(
          selector.namesColumn()
              ? Kept.BY_NAME
              : selector.namesTable() ? Kept.WITH_ITS_TABLE : Kept.NO);
    } else {
      effects.add(column.names);
      effects.add(rule.action());
      if (step.kind() == Kind.SELECT && sure) {
        column.drop();
      } else if (step.kind() == Kind.MASK && sure) {
        column.hidden = true;
      } else if (step.kind() == Kind.RENAME) {
        List<String> earlier = sure ? List.of() : column.names;
        column.names = Stream.concat(earlier.stream(), Stream.of(rule.action())).toList();
      }
    }
  }

  private boolean isUnlisted(TransformStep step, TracedColumn column) {
    return step.kind() == Kind.SELECT
        && (column.sourceName == null || !key.contains(column.sourceName))
        && !step.rulesFor(table).stream().allMatch(step::hides);
  }

  private void noteNamesakes(TransformStep step, Reach reach, TracedColumn column) {
    for (Rule<String> rule : step.rules()) {
      ColumnSelector selector = rule.selector();
      boolean passedOver =
          reach != Reach.ALL
              && !selector.takesAllColumns()
              && column.names.stream().anyMatch(selector::matchesColumn);
      if (step.hides(rule)
          && (passedOver
              || column.names.stream().anyMatch(name -> selector.matchesElsewhere(table, name)))) {
        column.hiddenElsewhereBy =
            "the rule for %s in %s%s"
                .formatted(
                    selector,
                    step.keyOf(rule),
                    passedOver ? ", whose predicate may pass this table over," : "");
      }
    }
  }

  private void compute(Rule<String> rule) {
    String name = rule.selector().columnName();
    effects.add(List.of(name, rule.action()));
    if (columns.stream().noneMatch(column -> column.names.contains(name))) {
      columns.add(new TracedColumn(null, name));
    }
  }

  /** Changes when the transforms would make anything else of the same rows. It is never empty. */
  String digest() {
    return Digest.base64(6, effects);
  }

  List<String> inputOf(int step) {
    return inputs.get(step);
  }

  /** The table's own columns, by name and in order. */
  Map<String, TracedColumn> sourceColumns() {
    Map<String, TracedColumn> own = new LinkedHashMap<>();
    for (TracedColumn column : columns) {
      if (column.sourceName != null) {
        own.put(column.sourceName, column);
      }
    }
    return own;
  }

  /**
   * Refuses the table for each column that is in the clear here, and hidden by name in another
   * table.
   */
  public void refuseNamesakes(Problems problems) {
    sourceColumns()
        .forEach(
            (name, column) -> {
              if (column.hiddenElsewhereBy != null && column.isClearWithout(Kept.WITH_ITS_TABLE)) {
                TableSelection.refuse(
                    problems,
                    COLUMNS_KEEP.key(),
                    table,
                    "its column %s would be sent in the clear, though %s hides that column in another table. %s"
                        .formatted(name, column.hiddenElsewhereBy, remedy(table, name)));
              }
            });
  }

  static String remedy(TableId table, String column) {
    return "Write a mask or an exclusion for %s in this table. If it is no secret, add it to %s."
        .formatted(column, Settings.overrideKey(COLUMNS_KEEP, table));
  }
}
