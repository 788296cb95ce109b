package io.rowtide.tests.crash;

import java.util.ArrayList;
import java.util.List;

/** A cluster that captures every source by every method, into a mirror, a history and a shard. */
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
    int targets = stack.targets.size();
    for (int share = 0; share < targets; share++) {
      List<Capture> fed = new ArrayList<>();
      for (int i = share; i < captures.size(); i += targets) {
        fed.add(captures.get(i));
      }
      int mirrors = (share + (cluster.exactlyOnce ? 1 : 0)) % targets;
      sinks.add(new Sink(stack, cluster, stack.targets.get(mirrors), Sink.Kind.MIRROR, fed));
      sinks.add(
          new Sink(
              stack, cluster, stack.targets.get((mirrors + 1) % targets), Sink.Kind.HISTORY, fed));
    }
    sinks.add(
        new Sink(
            stack,
            cluster,
            stack.targets.get(cluster.exactlyOnce ? targets - 1 : 0),
            Sink.Kind.SHARED,
            captures));
  }

  /** The first is by log. A target has none. */
  List<Capture> capturesOf(Site site) {
    return captures.stream().filter(each -> each.site.equals(site)).toList();
  }

  List<Capture> captures(Capture.Method... methods) {
    return captures.stream().filter(each -> List.of(methods).contains(each.method)).toList();
  }
}
