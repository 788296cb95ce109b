package io.rowtide.core.fault;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;

/** The trace of a connector whose tasks run on, with some of their tables held. */
public final class TablesHeldException extends ConnectException {
  private static final long serialVersionUID = 1;
  private static final int MOST_SHOWN = 20;
  private static final String ALL_WAIT = "Every table waits. ";
  private static final String ALL_HELD = "Every table is held. ";

  public TablesHeldException(List<Fault> faults) {
    super(message(faults));
    setStackTrace(new StackTraceElement[0]);
  }

  /** Whether a connector's trace is one of these, and so says nothing against its tasks. */
  public static boolean isTrace(String trace) {
    return trace.startsWith(TablesHeldException.class.getName());
  }

  /**
   * The faults in such a message that hold every table, with their remedies as part of the cause. A
   * sink cannot store these, since its target is what is wrong.
   */
  public static List<Fault> faultsOfAllTablesIn(String message) {
    List<Fault> faults = new ArrayList<>();
    for (String part : message.split("\n\n", -1)) {
      if (part.startsWith(ALL_WAIT)) {
        faults.add(Fault.of(FaultKind.OUTAGE, null, part.substring(ALL_WAIT.length())));
      } else if (part.startsWith(ALL_HELD)) {
        faults.add(Fault.of(FaultKind.OTHER, null, part.substring(ALL_HELD.length())));
      }
    }
    return faults;
  }

  /** A record that cannot be read may name no table, and holds only its own topic. */
  private static String describe(Fault fault) {
    boolean holdsAll = fault.table() == null && fault.kind() != FaultKind.UNREADABLE_RECORD;
    return (!holdsAll ? "" : fault.kind() == FaultKind.OUTAGE ? ALL_WAIT : ALL_HELD)
        + fault.message();
  }

  private static String message(List<Fault> faults) {
    int unshown = faults.size() - MOST_SHOWN;
    return faults.stream()
            .limit(MOST_SHOWN)
            .map(TablesHeldException::describe)
            .collect(joining("\n\n"))
        + (unshown > 0
            ? "\n\nThere are %s more, which rowtide status lists.".formatted(unshown)
            : "")
        + "\n\nThe tasks are running. What is held goes on by itself once the cause is gone. This status stays until the connector is restarted, as rowtide status then does.";
  }
}
