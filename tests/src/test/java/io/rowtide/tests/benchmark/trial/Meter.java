package io.rowtide.tests.benchmark.trial;

import io.rowtide.tests.benchmark.report.Measure;
import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.stack.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads what the servers have used since it was made. */
final class Meter {
  private static final Pattern COLLECTION =
      Pattern.compile("\\d+M->(\\d+)M\\(\\d+M\\) ([\\d.]+)ms");
  private static final Pattern PEAK_RESIDENT = Pattern.compile("VmHWM:\\s+(\\d+) kB");
  private static final double TICKS_PER_SECOND = 100;

  private final Map<Measure, ProcessHandle> processes = new EnumMap<>(Measure.class);
  private final Map<Measure, Double> before = new EnumMap<>(Measure.class);
  private final Optional<Worker> worker;
  private final int collectionsBefore;
  private final long began;

  Meter(Stack stack, Optional<Worker> worker) {
    this.worker = worker;
    processes.put(Measure.SOURCE_CPU, stack.from().server().process());
    if (!stack.to().isExclusive()) {
      processes.put(Measure.TARGET_CPU, stack.to().server().process());
    }
    if (worker.isPresent()) {
      processes.put(Measure.WORKER_CPU, worker.get().server().process());
      processes.put(Measure.BROKER_CPU, stack.broker().process());
    }
    processes.forEach((measure, process) -> before.put(measure, cpuSeconds(process)));
    collectionsBefore = collections().size();
    began = System.nanoTime();
  }

  Map<Measure, Double> read() {
    Map<Measure, Double> read = new EnumMap<>(Measure.class);
    read.put(Measure.SECONDS, (System.nanoTime() - began) / 1e9);
    processes.forEach(
        (measure, process) -> {
          double used = cpuSeconds(process) - before.get(measure);
          read.put(measure, used);
          read.merge(Measure.CPU, used, Double::sum);
        });
    if (worker.isPresent()) {
      Matcher peak = PEAK_RESIDENT.matcher(proc(worker.get().server().process(), "status"));
      if (peak.find()) {
        read.put(Measure.RESIDENT_MB, Long.parseLong(peak.group(1)) / 1024.0);
      }
      for (MatchResult collection : collections().stream().skip(collectionsBefore).toList()) {
        read.merge(Measure.HEAP_MB, Double.valueOf(collection.group(1)), Math::max);
        read.merge(Measure.GC_SECONDS, Double.parseDouble(collection.group(2)) / 1e3, Double::sum);
      }
    }
    return read;
  }

  private List<MatchResult> collections() {
    try {
      String log = worker.isEmpty() ? "" : Files.readString(worker.get().gcLog());
      return COLLECTION.matcher(log).results().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static double cpuSeconds(ProcessHandle server) {
    return Stream.concat(Stream.of(server), server.descendants()).mapToDouble(Meter::own).sum();
  }

  /** Only Linux also tells the time of children that have ended, as PostgreSQL's sessions do. */
  private static double own(ProcessHandle process) {
    String stat = proc(process, "stat");
    if (stat.isEmpty()) {
      return process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos() / 1e9;
    }
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return Arrays.stream(fields, 11, 15).mapToLong(Long::parseLong).sum() / TICKS_PER_SECOND;
  }

  private static String proc(ProcessHandle process, String file) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(process.pid()), file));
    } catch (IOException endedOrNotLinux) {
      return "";
    }
  }
}
