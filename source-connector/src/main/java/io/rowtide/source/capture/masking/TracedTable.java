package io.rowtide.source.capture.masking;

import static io.rowtide.source.settings.SourceSettings.COLUMNS_KEEP;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.rule.TransformConfig.Coverage;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.masking.TracedColumn.Kept;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableRefusal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a source's exclusions and transforms make of one version of a table. */
public final class TracedTable {
  private final TableId table;
  private final List<String> key;
  private final List<TracedColumn> sourceColumns;

  /** The table's own columns, and then those that transforms have added. */
  private final List<TracedColumn> columns;

  /** For each step that has been passed, the names that reached it. */
  private final List<List<String>> inputs = new ArrayList<>();

  /** All that the steps do to this table, in words that hold nothing about any other. */
  private final List<Object> effects = new ArrayList<>();

  TracedTable(TableId table, List<String> key, List<TracedColumn> columns) {
    this.table = table;

    this.key = key;
    this.sourceColumns = columns;
    this.columns = new ArrayList<>(columns);
  }

  void pass(TransformConfig step, Coverage coverage) {
    List<String> input = columns.stream().flatMap(column -> column.names.stream()).toList();
    inputs.add(input);
    columns.forEach(column -> noteNamesakes(step, coverage, column));
    if (coverage == Coverage.NONE) {
      return;
    }
    TransformRules rules = step.rules();
    boolean hashes = key.isEmpty() && rules.hashesRowId(table);
    int before = effects.size();
    switch (rules.type()) {
      case MASK, SELECT, RENAME, CAST -> {
        for (TracedColumn column : columns) {
          hashes |= rules.ruleFor(table, column.names).filter(rules::hashes).isPresent();
          apply(rules, coverage == Coverage.ALL, column);
        }
      }
      case COMPUTE -> compute(rules, input);
      case FILTER -> rules.forTable(table).forEach(rule -> effects.add(rule.action()));
      case FLATTEN, UNKNOWN -> effects.add(step.config());
    }
    if (hashes) {
      effects.add(step.get(TransformType.SECRET));
    }
    if (effects.size() > before) {
      effects.add(List.of(rules.type(), step.condition()));
    }
  }

  /** A column counts as hidden only by a step that is sure to take its table. */
  private void apply(TransformRules rules, boolean sure, TracedColumn column) {
    if (column.names.isEmpty()) {
      return;
    }
    boolean inKey = key.contains(column.firstName) && sourceColumns.contains(column);
    boolean dropped = rules.drops(table, column.names, inKey);
    Rule rule = rules.ruleFor(table, column.names).orElse(null);
    if (rule == null) {
      if (dropped) {
        effects.add(column.names);
      }
    } else if (rules.keeps(rule)) {
      ColumnSelector selector = rule.selector();
      column.keep(
          selector.namesColumn()
              ? Kept.BY_NAME
              : selector.namesTable() ? Kept.WITH_ITS_TABLE : Kept.NO);
    } else {
      effects.add(column.names);
      effects.add(rule.action());
      column.hidden |= sure && rules.hides(rule);
      if (rules.type() == TransformType.RENAME) {
        List<String> earlier = sure ? List.of() : column.names;
        column.names = Stream.concat(earlier.stream(), Stream.of(rule.action())).toList();
      }
    }
    if (dropped && sure) {
      column.drop();
    }
  }

  private void noteNamesakes(TransformConfig step, Coverage coverage, TracedColumn column) {
    for (Rule rule : step.rules().all()) {
      ColumnSelector selector = rule.selector();
      boolean passedOver =
          coverage != Coverage.ALL
              && !selector.takesAllColumns()
              && column.names.stream().anyMatch(selector::matchesColumn);
      if (step.rules().hides(rule)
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

  private void compute(TransformRules rules, List<String> input) {
    rules
        .forTable(table)
        .forEach(rule -> effects.add(List.of(rule.selector().columnName(), rule.action())));
    rules
        .additions(table, input)
        .forEach(rule -> columns.add(new TracedColumn(rule.selector().columnName())));
  }

  /** Changes when the transforms would make anything else of the same rows. It is never empty. */
  String digest() {
    return Digest.base64(6, effects);
  }

  List<String> inputOf(int step) {
    return inputs.get(step);
  }

  /** The table's own columns, in order. */
  List<TracedColumn> sourceColumns() {
    return sourceColumns;
  }

  /** The names of the table's own columns that are masked or dropped. */
  List<String> hiddenNames() {
    return sourceColumns.stream()
        .filter(column -> column.hidden)
        .map(column -> column.firstName)
        .toList();
  }

  /**
   * Refuses the table for each column that is in the clear here, and hidden by name in another
   * table.
   */
  public void refuseNamesakes(Settings settings, Problems problems) {
    for (TracedColumn column : sourceColumns) {
      String name = column.firstName;
      if (column.hiddenElsewhereBy != null && column.isClearWithout(Kept.WITH_ITS_TABLE)) {
        String reason =
            "its column %s would be sent in the clear, though %s hides that column in another table."
                .formatted(name, column.hiddenElsewhereBy);
        problems.add(COLUMNS_KEEP.key(), fault(settings, table, name, reason));
      }
    }
  }

  /** The fault of a table with a column that a person must either hide or let pass. */
  static Fault fault(Settings settings, TableId table, String column, String reason) {
    Remedy hide =
        Remedy.of(
            RemedyStep.manual(
                "write a mask or an exclusion for %s in this table".formatted(column)));
    Remedy keep =
        Remedy.when(
            "If it is no secret", ColumnChoice.adding(settings, COLUMNS_KEEP, table, column));
    return new TableRefusal(FaultKind.HIDDEN_COLUMN, reason, List.of(hide, keep)).faultOf(table);
  }
}
