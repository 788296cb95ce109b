package io.rowtide.tests.crash;

import java.util.ArrayList;
import java.util.List;

/** A cluster that captures every source by every method, into both a mirror and a history. */
final class Stage {
  final Stack stack;
  final Cluster cluster;
  final FaultLog log;
  final List<Capture> captures = new ArrayList<>();
  final List<Sink> sinks = new ArrayList<>();

  Stage(Stack stack, Cluster cluster, FaultLog log) {
    this.stack = stack;
    this.cluster = cluster;
    this.log = log;
    for (Site source : stack.sources) {
      for (Capture.Method method : Capture.Method.values()) {
        captures.add(new Capture(cluster, source, method));
      }
    }
    for (int half = 0; half < 2; half++) {
      List<Capture> fed = new ArrayList<>();
      for (int i = half; i < captures.size(); i += 2) {
        fed.add(captures.get(i));
      }
      int mirrors = (half + (cluster.exactlyOnce ? 1 : 0)) % 2;
      sinks.add(new Sink(cluster, stack.targets.get(mirrors % stack.targets.size()), false, fed));
      sinks.add(
          new Sink(cluster, stack.targets.get((1 - mirrors) % stack.targets.size()), true, fed));
    }
  }

  List<Capture> captures(Capture.Method... methods) {
    return captures.stream().filter(each -> List.of(methods).contains(each.method)).toList();
  }
}
