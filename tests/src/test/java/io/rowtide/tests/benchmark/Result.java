package io.rowtide.tests.benchmark;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One product's times. */
record Result(String product, Duration snapshot, Duration backlog, Optional<Latency> latency) {
  private static final String LINE = "%-30s %10s %10s %10s %10s %12s %12s%n";

  /** Two results get a line of ratios: how many times as fast the first is. */
  static String table(Workload workload, List<Result> results) {
    String title = "%,d rows".formatted(workload.rows());
    StringBuilder table = new StringBuilder("\n");
    table.append(
        LINE.formatted(
            title, "Snapshot", "rows/s", "Backlog", "rows/s", "Latency p50", "Latency p99"));
    results.forEach(result -> table.append(result.line(workload.rows())));
    if (results.size() == 2) {
      table.append(results.get(0).ratiosAgainst(results.get(1)));
    }
    return table.toString();
  }

  private String line(int rows) {
    return LINE.formatted(
        product,
        seconds(snapshot),
        rate(rows, snapshot),
        seconds(backlog),
        rate(rows, backlog),
        latency.map(measured -> millis(measured.p50())).orElse("-"),
        latency.map(measured -> millis(measured.p99())).orElse("-"));
  }

  private String ratiosAgainst(Result other) {
    return LINE.formatted(
        "Times as fast",
        ratio(other, Result::snapshot),
        "",
        ratio(other, Result::backlog),
        "",
        ratio(other, result -> result.latency().orElseThrow().p50()),
        ratio(other, result -> result.latency().orElseThrow().p99()));
  }

  private static String rate(int rows, Duration time) {
    return "%,.0f".formatted(rows * 1e9 / time.toNanos());
  }

  private String ratio(Result other, Function<Result, Duration> time) {
    return "%.2f x".formatted((double) time.apply(other).toNanos() / time.apply(this).toNanos());
  }

  private static String seconds(Duration time) {
    return "%.1f s".formatted(time.toNanos() / 1e9);
  }

  private static String millis(Duration time) {
    return "%.1f ms".formatted(time.toNanos() / 1e6);
  }
}
