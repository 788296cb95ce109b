package io.rowtide.source.capture.masking;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.source.capture.hold.CaptureBlockedException;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** With no memory, a rule that matches nothing is the only sign of a rename, in any table. */
public final class IdleRuleCheck {
  /** Finds a held table's columns. */
  public interface ColumnLookup {
    /** Empty if the table may have columns that the user may not see. */
    Optional<List<String>> namesOf(TableId table) throws SQLException;
  }

  private IdleRuleCheck() {}

  /**
   * Blocks capture for a rule that matches no column, in a capturable table or a held one. Returns
   * the held tables whose columns are unseen, if a rule had to be taken for theirs.
   */
  static List<TableId> run(
      Settings settings, List<TableColumns> capturable, List<Fault> holds, ColumnLookup lookup)
      throws SQLException {
    if (idleRules(settings, capturable).isEmpty()) {
      return List.of();
    }
    List<TableColumns> all = new ArrayList<>(capturable);
    List<TableId> unseen = new ArrayList<>();
    for (TableId table :
        holds.stream().map(hold -> Objects.requireNonNull(hold.table())).distinct().toList()) {
      if (capturable.stream().noneMatch(known -> known.table().equals(table))) {
        Optional<List<String>> names = lookup.namesOf(table);
        all.add(
            TableColumns.named(table, names.orElseGet(() -> namesInRules(settings)), List.of()));
        if (names.isEmpty()) {
          unseen.add(table);
        }
      }
    }
    Problems problems = new Problems();
    RuleValidator.of(settings, all)
        .checkHiding(
            problems,
            holds.isEmpty()
                ? "Correct or remove it."
                : "Keep it if it is for a held table, and put that table right first.");
    if (!problems.isEmpty()) {
      String causes = holds.stream().map(hold -> "\n" + hold.message()).collect(joining());
      throw new CaptureBlockedException(Fault.of(FaultKind.HIDDEN_COLUMN, null, problems + causes));
    }
    return unseen;
  }

  /** Holds a table that a rule was taken to be for, if that matches nothing now that it is seen. */
  static Optional<Fault> recheck(Settings settings, List<TableColumns> capturable, TableId table) {
    Problems problems = idleRules(settings, capturable);
    String reason =
        "a column of it that was to be hidden may have been renamed while the user could not see it. ";
    return problems.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new TableRefusal(FaultKind.HIDDEN_COLUMN, reason + problems, List.of()).faultOf(table));
  }

  private static Problems idleRules(Settings settings, List<TableColumns> tables) {
    Problems problems = new Problems();
    RuleValidator.of(settings, tables).checkHiding(problems);
    return problems;
  }

  /** A name that each rule matches. A glob matches its own text. */
  private static List<String> namesInRules(Settings settings) {
    Stream<String> ofTransforms =
        TransformConfig.chainOf(settings).stream()
            .flatMap(step -> step.rules().selectors().stream())
            .map(selector -> TablePattern.unquoted(selector.columnText()));
    return Stream.concat(settings.get(SourceSettings.COLUMNS_EXCLUDE).stream(), ofTransforms)
        .distinct()
        .toList();
  }
}
