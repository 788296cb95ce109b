package io.rowtide.tests.benchmark;

import io.rowtide.tests.fixture.Pipeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the same workload through each product, one after the other, and prints the ratios. */
@Command(
    name = "rowtide benchmark",
    description = "Measures snapshot, backlog and latency for Rowtide and tuned Debezium.",
    sortOptions = false)
public final class Benchmark implements Callable<Integer> {
  enum Contender {
    ROWTIDE,
    DEBEZIUM
  }

  @Option(
      names = "--rows",
      description = "Rows in the snapshot, and changes in the backlog (${DEFAULT-VALUE}).")
  int rows = 1_000_000;

  @Option(
      names = "--latency-seconds",
      description = "Length of the latency run (${DEFAULT-VALUE}).")
  int latencySeconds = 20;

  @Option(names = "--only", description = "Run one product: rowtide or debezium.")
  List<Contender> contenders = List.of(Contender.values());

  @Option(names = "--stock-converter", description = "Give Rowtide the stock JsonConverter.")
  boolean stockConverter;

  @Option(names = "--jfr", description = "Record the worker in each phase with Flight Recorder.")
  boolean jfr;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() {
    if (rows < Orders.CHANGES_PER_TRANSACTION || latencySeconds < 1) {
      System.err.println("It takes at least 100 rows, and a latency run of a second.");
      return CommandLine.ExitCode.USAGE;
    }
    Workload workload = new Workload(rows, Duration.ofSeconds(latencySeconds));
    Source source = new PostgresSource();
    List<Result> results = new ArrayList<>();
    for (Contender contender : contenders) {
      results.add(new Trial(product(contender), source, jfr).run(workload));
    }
    System.out.print(Result.table(workload, results));
    return CommandLine.ExitCode.OK;
  }

  private Product product(Contender contender) {
    return switch (contender) {
      case ROWTIDE ->
          new Rowtide(stockConverter ? Pipeline.STOCK_CONVERTER : Pipeline.FAST_CONVERTER);
      case DEBEZIUM -> new Debezium();
    };
  }
}
