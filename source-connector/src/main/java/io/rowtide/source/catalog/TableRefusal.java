package io.rowtide.source.catalog;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Why a table cannot be captured, before it is known which table and which key that is reported on.
 *
 * @param reason completes "Cannot capture the table:", and ends with a full stop
 */
public record TableRefusal(FaultKind kind, String reason, List<Remedy> remedies) {
  public static TableRefusal of(String reason, Remedy... remedies) {
    return new TableRefusal(FaultKind.NOT_CAPTURABLE, reason, List.of(remedies));
  }

  /** With one remedy: statements that can run as they are, with no closing semicolon. */
  public static TableRefusal mendedBy(String reason, String... statements) {
    return of(reason, Remedy.of(RemedyStep.sourceSql(List.of(statements))));
  }

  /** The same, with another way out. */
  public TableRefusal or(Remedy remedy) {
    return new TableRefusal(
        kind, reason, Stream.concat(remedies.stream(), Stream.of(remedy)).toList());
  }

  /** The same, with a setting as another way out. Its value may have a placeholder. */
  public TableRefusal or(Setting<?> setting, String value) {
    return or(Remedy.of(RemedyStep.sourceSetting(setting, value)));
  }

  /** With one remedy: an order that only a person can follow. */
  public static TableRefusal manual(String reason, String order) {
    return of(reason, Remedy.of(RemedyStep.manual(order)));
  }

  /**
   * For a change or value that cannot be read exactly.
   *
   * @param text the reason with no closing full stop. A last sentence after it is the remedy.
   */
  public static TableRefusal unreadable(String text) {
    int end = text.lastIndexOf(". ");
    List<Remedy> remedies =
        end < 0
            ? List.of()
            : List.of(
                Remedy.of(RemedyStep.manual(StringUtils.uncapitalize(text.substring(end + 2)))));
    return new TableRefusal(
        FaultKind.UNREADABLE_CHANGE, (end < 0 ? text : text.substring(0, end)) + ".", remedies);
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
