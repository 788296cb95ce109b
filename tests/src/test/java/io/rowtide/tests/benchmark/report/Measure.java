package io.rowtide.tests.benchmark.report;

import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** One figure of a phase. */
public enum Measure {
  SECONDS("%.1f s"),
  P50_MS("p50 %.1f ms"),
  P99_MS("p99 %.1f ms"),
  /** The sum of the next four. */
  CPU("CPU %.1f s"),
  WORKER_CPU("worker %.1f"),
  BROKER_CPU("broker %.1f"),
  SOURCE_CPU("source %.1f"),
  TARGET_CPU("target %.1f"),
  /** The worker's largest resident size since it started. */
  RESIDENT_MB("resident %.0f MB"),
  /** The most that a collection left in the worker's heap. */
  HEAP_MB("heap %.0f MB"),
  GC_SECONDS("GC %.1f s"),
  /** What the phase added to the broker's disk, for each row or change. */
  KAFKA_BYTES("in Kafka %.0f B a row");

  private final String format;

  Measure(String format) {
    this.format = format;
  }

  public static String describe(Map<Measure, Double> figures) {
    return figures.entrySet().stream()
        .map(figure -> String.format(Locale.ROOT, figure.getKey().format, figure.getValue()))
        .collect(Collectors.joining(", "));
  }
}
