package io.rowtide.tests.crash;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What the suite did, and when. */
final class FaultLog {
  private final Consumer<String> listener;
  private final List<String> lines = new ArrayList<>();
  private final Map<Fault, Integer> counts = new EnumMap<>(Fault.class);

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

  synchronized Map<Fault, Integer> counts() {
    return new EnumMap<>(counts);
  }

  @Override
  public synchronized String toString() {
    return String.join("\n", lines);
  }
}
