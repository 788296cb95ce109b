package io.rowtide.source.catalog;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Problems;
import java.util.ArrayList;
import java.util.List;

/**
 * Why a table cannot be captured, before it is known which table and which key that is reported on.
 *
 * @param reason completes "Cannot capture the table:", and ends with a full stop
 */
public record TableRefusal(FaultKind kind, String reason, List<Remedy> remedies) {
  public static TableRefusal of(String reason, Remedy... remedies) {
    return new TableRefusal(FaultKind.NOT_CAPTURABLE, reason, List.of(remedies));
  }

  /** With one remedy: a statement that can run as it is, which has no closing semicolon. */
  public static TableRefusal mendedBy(String reason, String... statements) {
    return of(reason, Remedy.of(RemedyStep.sourceSql(List.of(statements))));
  }

  /** With one remedy: an order that only a person can follow. */
  public static TableRefusal manual(String reason, String order) {
    return of(reason, Remedy.of(RemedyStep.manual(order)));
  }

  /** Adds the remedy that every such fault has. */
  public Fault faultOf(TableId table) {
    List<Remedy> all = new ArrayList<>(remedies);
    all.add(Remedy.when("To do without the table", RemedyStep.EXCLUDE_TABLE));
    return new Fault(kind, table, "Cannot capture %s: %s".formatted(table, reason), all);
  }

  public void addTo(Problems problems, String key, TableId table) {
    problems.add(key, faultOf(table));
  }
}
