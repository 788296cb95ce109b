package io.rowtide.tests.crash;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What the suite did, and when. */
final class FaultLog {
  private final Consumer<String> listener;
  private final List<String> lines = new ArrayList<>();
  private final Map<Fault, Integer> counts = new EnumMap<>(Fault.class);
  private final Map<String, Integer> migrations = new TreeMap<>();
  private final Map<String, Integer> compactions = new TreeMap<>();
  private final Map<String, Integer> connectFailures = new TreeMap<>();

  FaultLog(Consumer<String> listener) {
    this.listener = listener;
  }

  synchronized void note(String what) {
    String line = "%tT  %s".formatted(System.currentTimeMillis(), what);
    lines.add(line);
    listener.accept(line);
  }

  synchronized void inject(Fault fault, Object victim) {
    counts.merge(fault, 1, Integer::sum);
    note("  " + fault + ": " + victim);
  }

  synchronized void migrate(String table, String kind) {
    migrations.merge(kind, 1, Integer::sum);
    note("  (a migration of %s %s)".formatted(table, kind));
  }

  synchronized void compacted(String outcome) {
    compactions.merge(outcome, 1, Integer::sum);
    note("  (Spark: %s)".formatted(outcome));
  }

  synchronized void connectFailed(String source, String outcome) {
    connectFailures.merge(outcome, 1, Integer::sum);
    note("  Connect itself failed the task of " + source + ": " + outcome);
  }

  synchronized String summary() {
    StringJoiner text = new StringJoiner("\n");
    counts.forEach((fault, count) -> text.add("%6d  %s".formatted(count, fault)));
    compactions.forEach((outcome, count) -> text.add("%6d  Spark %s".formatted(count, outcome)));
    text.add("Beside those faults, a migration:");
    migrations.forEach((kind, count) -> text.add("%6d  %s".formatted(count, kind)));
    text.add(
        connectFailures.isEmpty() ? "No task failed." : "Connect itself failed a task, since:");
    connectFailures.forEach((outcome, count) -> text.add("%6d  %s".formatted(count, outcome)));
    return text.toString();
  }

  @Override
  public synchronized String toString() {
    return String.join("\n", lines);
  }
}
