package io.rowtide.source.capture.masking;

import static io.rowtide.source.settings.SourceSettings.COLUMNS_EXCLUDE;
import static io.rowtide.source.settings.SourceSettings.COLUMNS_FUTURE;

import io.rowtide.core.batch.SourceRecordFormat;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.core.settings.Typos;
import io.rowtide.source.capture.emit.BatchRequirements;
import io.rowtide.source.catalog.TableColumns;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Holds a source's rules to its tables. A transform sees only the tables that come, so to it a
 * misspelt rule is just idle, and what that was to hide gets through.
 */
public final class RuleValidator {
  private static final String LOG_RECORDS = "errors.log.include.messages";

  private final Settings settings;
  private final List<TransformConfig> steps;
  private final List<TableId> captured;
  private final Map<TableId, TracedTable> traced = new LinkedHashMap<>();

  /** The columns of some of the captured tables may be unknown. */
  public RuleValidator(
      Settings settings, List<TableId> captured, Map<TableId, List<String>> columns) {
    this.settings = settings;
    this.captured = captured;
    TransformSequence chain = new TransformSequence(settings);
    steps = chain.steps();
    // Taking every column for a key's lets none be dropped that the real key would keep.
    columns.forEach((table, names) -> traced.put(table, chain.trace(table, names, names)));
  }

  public static RuleValidator of(Settings settings, List<TableColumns> tables) {
    Map<TableId, List<String>> columns = new LinkedHashMap<>();
    for (TableColumns table : tables) {
      Stream<String> rowId = table.key().isEmpty() ? Stream.of(Column.ROW_ID) : Stream.empty();
      columns.put(table.table(), Stream.concat(table.names().stream(), rowId).toList());
    }
    return new RuleValidator(settings, List.copyOf(columns.keySet()), columns);
  }

  public boolean hidesIn(TableId table) {
    TracedTable trace = traced.get(table);
    return trace != null && !trace.hiddenNames().isEmpty();
  }

  /** Refuses a rule that matches no table, or that names a table and a column which that lacks. */
  public void checkNames(Problems problems) {
    boolean columnsKnown = true;
    for (int i = 0; i < steps.size() && !captured.isEmpty(); i++) {
      TransformConfig step = steps.get(i);
      columnsKnown &= !step.isOpaque();
      step.rules().all().forEach(rule -> checkTable(step, rule, problems));
      if (columnsKnown) {
        checkColumns(i, problems);
      }
    }
    for (TableId table : captured) {
      String key = settings.keyOf(SourceRecordFormat.SETTING, table);
      BatchRequirements.refusal(settings, table).ifPresent(why -> why.addTo(problems, key, table));
    }
    if (!TransformConfig.masksOf(settings).isEmpty()
        && settings.connectSetting("errors.log.enable").equalsIgnoreCase("true")
        && settings.connectSetting(LOG_RECORDS).equalsIgnoreCase("true")) {
      problems.add(
          LOG_RECORDS,
          "When a converter or another transform fails, Connect logs the record as it was before Mask. Remove %s."
              .formatted(LOG_RECORDS));
    }
  }

  private void checkTable(TransformConfig step, Rule rule, Problems problems) {
    if (captured.stream().noneMatch(rule.selector()::matches)) {
      problems.add(
          step.keyOf(rule),
          "%s names %s, which matches no captured table, and so would do nothing. There are, for example: %s. Correct it; for a table that is yet to come, write * as the table."
              .formatted(
                  step.className(),
                  rule.selector(),
                  captured.stream().limit(5).map(TablePattern::naming).toList()));
    }
  }

  private void checkColumns(int index, Problems problems) {
    TransformConfig step = steps.get(index);
    traced.forEach(
        (table, trace) -> {
          List<String> names = trace.inputOf(index);
          for (Rule rule : step.rules().missingColumns(table, names)) {
            problems.add(
                step.keyOf(rule),
                "%s names %s, but %s reaches it with no such column, only with %s. Correct the rule."
                    .formatted(step.className(), rule.selector(), table, names));
          }
        });
  }

  /** Refuses a rule for many tables that hides nothing in any. All their columns must be known. */
  public void checkHiding(Problems problems) {
    checkHiding(problems, "Correct or remove it.");
  }

  void checkHiding(Problems problems, String remedy) {
    if (traced.isEmpty()) {
      return;
    }
    List<String> future = settings.get(COLUMNS_FUTURE);
    List<String> all =
        traced.values().stream()
            .flatMap(trace -> trace.sourceColumns().stream())
            .map(column -> column.firstName)
            .toList();
    for (String name : settings.get(COLUMNS_EXCLUDE)) {
      if (Stream.concat(all.stream(), future.stream()).noneMatch(name::equalsIgnoreCase)) {
        problems.add(
            COLUMNS_EXCLUDE,
            "columns.exclude names '%s', which no captured table has. %s"
                .formatted(name, advice(name, all, remedy)));
      }
    }
    for (int i = 0; i < steps.size(); i++) {
      TransformConfig step = steps.get(i);
      for (Rule rule : step.rules().all()) {
        ColumnSelector selector = rule.selector();
        if (step.rules().hides(rule) && !selector.namesTable() && !selector.takesAllColumns()) {
          List<String> names = candidates(i, selector);
          if (Stream.concat(names.stream(), future.stream()).noneMatch(selector::matchesColumn)) {
            problems.add(
                step.keyOf(rule),
                "%s names %s, which matches no column, and so would hide nothing. %s"
                    .formatted(
                        step.className(), selector, advice(selector.columnText(), names, remedy)));
          }
        }
      }
    }
  }

  /** The names that reach a step, and those that are hidden in any case. */
  private List<String> candidates(int step, ColumnSelector selector) {
    List<String> names = new ArrayList<>();
    traced.forEach(
        (table, trace) -> {
          if (selector.matches(table)) {
            names.addAll(trace.inputOf(step));
            names.addAll(trace.hiddenNames());
          }
        });
    return names;
  }

  private static String advice(String typed, List<String> names, String remedy) {
    return Typos.nearest(typed, names).map("The nearest column is %s. "::formatted).orElse("")
        + "%s If the column is yet to come, name it in %s.".formatted(remedy, COLUMNS_FUTURE.key());
  }
}
