package io.rowtide.source.capture.masking;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.hold.CaptureBlockedException;
import io.rowtide.source.catalog.TableColumns;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** With no memory, a rule that matches nothing is the only sign of a rename, in any table. */
public final class IdleRuleCheck {
  /** Finds as many of a held table's columns as the user may see. */
  public interface ColumnLookup {
    List<String> namesOf(TableId table) throws SQLException;
  }

  private IdleRuleCheck() {}

  /** Blocks capture for a rule that matches no column, in a capturable table or a held one. */
  static void run(
      Settings settings, List<TableColumns> capturable, List<Fault> holds, ColumnLookup lookup)
      throws SQLException {
    Problems problems = new Problems();
    RuleValidator.of(settings, capturable).checkHiding(problems);
    if (!problems.isEmpty() && !holds.isEmpty()) {
      problems = withHeldTables(settings, capturable, holds, lookup);
    }
    if (!problems.isEmpty()) {
      String causes = holds.stream().map(hold -> "\n" + hold.message()).collect(joining());
      throw new CaptureBlockedException(Fault.of(FaultKind.HIDDEN_COLUMN, null, problems + causes));
    }
  }

  private static Problems withHeldTables(
      Settings settings, List<TableColumns> capturable, List<Fault> holds, ColumnLookup lookup)
      throws SQLException {
    List<TableColumns> all = new ArrayList<>(capturable);
    for (TableId table :
        holds.stream().map(hold -> Objects.requireNonNull(hold.table())).distinct().toList()) {
      if (capturable.stream().noneMatch(known -> known.table().equals(table))) {
        all.add(TableColumns.named(table, lookup.namesOf(table), List.of()));
      }
    }
    Problems problems = new Problems();
    RuleValidator.of(settings, all)
        .checkHiding(
            problems,
            "Keep it if it is for a held table, whose columns the user may not see, and put that table right first.");
    return problems;
  }
}
