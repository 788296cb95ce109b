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
    subcommands = {CaptureCosts.class, ModeCosts.class},
    sortOptions = false)
public final class Benchmark implements Callable<Integer> {
  enum Contender {
    ROWTIDE,
    DEBEZIUM
  }

  enum SourceEngine {
    POSTGRES,
    MYSQL
  }

  @Option(names = "--source", description = "Capture from postgres (the default) or mysql.")
  SourceEngine sourceEngine = SourceEngine.POSTGRES;

  @Option(
      names = "--target",
      description = {
        "Mirror into postgres (the default), mysql, mariadb or duckdb.",
        "Debezium and the latency run need postgres. DuckDB's times last until the sink lets go of the file."
      })
  Target target = Target.POSTGRES;

  @Option(
      names = "--rows",
      description = "Rows in the snapshot, and changes in the backlog (${DEFAULT-VALUE}).")
  int rows = 1_000_000;

  @Option(
      names = "--latency-seconds",
      description = "Length of the latency run (${DEFAULT-VALUE}).")
  int latencySeconds = 20;

  @Option(names = "--only", description = "Run one product: rowtide or debezium.")
  List<Contender> only = List.of();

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
    List<Contender> possible =
        target == Target.POSTGRES ? List.of(Contender.values()) : List.of(Contender.ROWTIDE);
    if (!possible.containsAll(only)) {
      System.err.println("Debezium's sink is tuned, and so measured, only for --target postgres.");
      return CommandLine.ExitCode.USAGE;
    }
    Workload workload = new Workload(rows, Duration.ofSeconds(latencySeconds));
    Source source = sourceEngine == SourceEngine.MYSQL ? new MySqlSource() : new PostgresSource();
    List<Result> results = new ArrayList<>();
    for (Contender contender : only.isEmpty() ? possible : only) {
      results.add(new Trial(product(contender), source, target, jfr).run(workload));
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
