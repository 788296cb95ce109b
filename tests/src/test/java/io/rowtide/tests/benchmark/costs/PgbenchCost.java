package io.rowtide.tests.benchmark.costs;

import io.rowtide.tests.benchmark.report.Figures;
import io.rowtide.tests.benchmark.stack.Worker;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Pgbench;
import io.rowtide.tests.fixture.Pipeline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Measures pgbench's rate on two like databases, of which one is captured by triggers. */
record PgbenchCost(Worker worker) {
  private static final Pattern RATE = Pattern.compile("tps = ([\\d.]+)");
  private static final int SCALE = 5;

  void run(int runs) {
    Map<String, Figures> rates = new LinkedHashMap<>();
    try (Pipeline plain = worker.pipeline("Trigger");
        Pipeline captured = worker.pipeline("Trigger")) {
      for (Pipeline pipeline : List.of(plain, captured)) {
        pgbench(pipeline, "-i", "-q", "-s", Integer.toString(SCALE));
      }
      Connector capture =
          captured.sourceConnector().set("tables.exclude", "public.pgbench_history");
      capture.start();
      captured.await(
          "the snapshots", () -> capture.offsets().toString().split(" whole", -1).length == 4);
      String shadow =
          captured
              .source()
              .value("SELECT tablename FROM pg_tables WHERE tablename LIKE '%changes'");
      for (int run = 0; run < runs; run++) {
        capture.stop();
        rates.computeIfAbsent("No triggers", unused -> new Figures()).add(rate(plain));
        rates.computeIfAbsent("Triggers", unused -> new Figures()).add(rate(captured));
        capture.resume();
        captured.await(
            "the backlog",
            () ->
                captured
                        .source()
                        .number("SELECT count(*) FROM %s WHERE taken = 0".formatted(shadow))
                    == 0);
        rates
            .computeIfAbsent("Triggers, with the connector reading", unused -> new Figures())
            .add(rate(captured));
      }
    }
    Figures.print("pgbench, in transactions a second", rates);
  }

  private static double rate(Pipeline pipeline) {
    pipeline.source().execute("CHECKPOINT");
    Matcher rate = RATE.matcher(pgbench(pipeline, "-c", "2", "-T", "10"));
    if (!rate.find()) {
      throw new IllegalStateException("pgbench printed no rate");
    }
    return Double.parseDouble(rate.group(1));
  }

  private static String pgbench(Pipeline pipeline, String... arguments) {
    Path log = pipeline.source().engine().server().log().resolveSibling("pgbench.log");
    try {
      int exit = Pgbench.start(pipeline.source(), arguments).onExit().join().exitValue();
      if (exit != 0) {
        throw new IllegalStateException("pgbench failed: see " + log);
      }
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
