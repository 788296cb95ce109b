package io.rowtide.core.fault;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;

/** The trace of a connector whose tasks run on, with some of their tables held. */
public final class TablesHeldException extends ConnectException {
  private static final long serialVersionUID = 1;
  private static final int MOST_SHOWN = 20;

  TablesHeldException(List<Fault> faults) {
    super(message(faults));
    setStackTrace(new StackTraceElement[0]);
  }

  /** Whether a connector's trace is one of these, and so says nothing against its tasks. */
  public static boolean isTrace(String trace) {
    return trace.startsWith(TablesHeldException.class.getName());
  }

  private static String message(List<Fault> faults) {
    int unshown = faults.size() - MOST_SHOWN;
    return faults.stream().limit(MOST_SHOWN).map(Fault::message).collect(joining("\n\n"))
        + (unshown > 0
            ? "\n\nThere are %s more, which rowtide status lists.".formatted(unshown)
            : "")
        + "\n\nThe tasks are running, and nothing is lost. What is held goes on by itself once the cause is gone. This status stays until the connector is restarted, as rowtide status then does.";
  }
}
