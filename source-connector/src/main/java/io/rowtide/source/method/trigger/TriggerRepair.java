package io.rowtide.source.method.trigger;

import io.rowtide.core.change.TableId;
import java.util.List;

/**
 * SQL that installs, mends or removes something.
 *
 * @param purpose completes "in order to"
 * @param table the one that the statements lock
 * @param grants what a DBA must run besides, for the connector's user
 * @param permitted whether that user may run the statements
 * @param needed false for tidying, without which capture is still right
 */
public record TriggerRepair(
    String purpose,
    TableId table,
    List<String> statements,
    List<String> grants,
    boolean permitted,
    boolean needed) {
  public static TriggerRepair removal(
      String what, TableId table, List<String> statements, boolean permitted) {
    return new TriggerRepair("remove " + what, table, statements, List.of(), permitted, false);
  }
}
