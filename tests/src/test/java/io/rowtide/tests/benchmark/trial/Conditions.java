package io.rowtide.tests.benchmark.trial;

import io.rowtide.tests.benchmark.contender.Contender;
import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.stack.Worker;
import io.rowtide.tests.fixture.Pipeline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options that the benchmark and the size checks share. */
public final class Conditions {
  @Option(
      names = "--heap",
      description = "The worker's heap, such as 512m. By default 2g, or what a size check names.")
  Optional<String> heap = Optional.empty();

  @Option(
      names = "--profile",
      description = "Keep each phase's Flight Recording and the databases' costliest statements.")
  boolean profile;

  @Option(
      names = "--source-set",
      paramLabel = "KEY=VALUE",
      description = "Set on the source connector.")
  Map<String, String> sourceSettings = new TreeMap<>();

  @Option(names = "--sink-set", paramLabel = "KEY=VALUE", description = "Set on the sink.")
  Map<String, String> sinkSettings = new TreeMap<>();

  @Option(names = "--worker-set", paramLabel = "KEY=VALUE", description = "Set on the worker.")
  Map<String, String> workerSettings = new TreeMap<>();

  @Option(names = "--jvm", paramLabel = "OPTION", description = "Give the worker's JVM an option.")
  List<String> jvmOptions = new ArrayList<>();

  public boolean profile() {
    return profile;
  }

  /**
   * All that differs from the standard method, so that such results are never mixed with others.
   */
  public String describe() {
    List<String> changes = new ArrayList<>(jvmOptions);
    heap.filter(size -> !size.equals(Worker.DEFAULT_HEAP))
        .ifPresent(size -> changes.add("heap " + size));
    Stream.of(sourceSettings, sinkSettings, workerSettings)
        .forEach(settings -> settings.forEach((key, value) -> changes.add(key + "=" + value)));
    if (profile) {
      changes.add("profiled");
    }
    return String.join(", ", changes).replaceAll("\\s", " ");
  }

  Worker startWorker(Stack stack, String name, Contender contender, String usualHeap) {
    Map<String, String> settings = new HashMap<>(contender.workerSettings());
    settings.putAll(workerSettings);
    List<String> jvm = new ArrayList<>(profile ? Profiler.JVM_OPTIONS : List.of());
    jvm.addAll(jvmOptions);
    return Worker.start(stack, name, heap.orElse(usualHeap), settings, jvm);
  }

  void apply(Pipeline pipeline) {
    pipeline.sourceConnector().set(sourceSettings);
    pipeline.sinkConnector().set(sinkSettings);
  }
}
