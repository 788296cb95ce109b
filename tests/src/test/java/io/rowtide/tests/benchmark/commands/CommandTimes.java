package io.rowtide.tests.benchmark.commands;

import io.rowtide.tests.benchmark.report.Figures;
import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.stack.Target;
import io.rowtide.tests.benchmark.trial.Rest;
import io.rowtide.tests.benchmark.workload.Orders;
import io.rowtide.tests.benchmark.workload.Size;
import io.rowtide.tests.benchmark.workload.Workload;
import io.rowtide.tests.fixture.Database;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times the command as a user runs it, from the start of its process to its end. */
@Command(
    name = "commands",
    description = "Times a first run --once, one with nothing to do, and verify.",
    sortOptions = false)
public final class CommandTimes implements Runnable {
  @Option(
      names = "--rowtide",
      split = ",",
      paramLabel = "BIN",
      description =
          "Each bin/rowtide to time, of which the first is the baseline. By default, this checkout's.")
  List<Path> programs = List.of(TimedCommand.CHECKOUT);

  @Option(names = "--source", description = "postgres (the default) or mysql.")
  Source.Kind source = Source.Kind.POSTGRES;

  @Option(names = "--target", description = "postgres (the default), mysql, mariadb or duckdb.")
  Target target = Target.POSTGRES;

  @Option(names = "--workload", description = "orders (the default), wide, large or tables.")
  Workload workload = Workload.ORDERS;

  @Option(names = "--rows", description = "Rows in all. Each workload has a default.")
  Optional<Integer> rows = Optional.empty();

  @Option(names = "--runs", description = "Runs of each program (${DEFAULT-VALUE}).")
  int runs = 3;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  private final Map<String, Map<String, Figures>> times = new LinkedHashMap<>();

  @Override
  public void run() {
    Size size = rows.map(workload.defaultSize()::withRows).orElse(workload.defaultSize());
    try (Stack stack = Stack.withIdleBroker("commands", source.source(), target)) {
      for (int run = 1; run <= runs; run++) {
        for (int number = 0; number < programs.size(); number++) {
          System.out.printf("  %s, run %d of %d%n", programs.get(number), run, runs);
          measure(stack, programs.get(number), "run_" + run + "_" + number, size);
        }
      }
    }
    times.forEach(
        (step, figures) ->
            Figures.print("%s, %,d rows, in seconds".formatted(step, size.rows()), figures));
  }

  private void measure(Stack stack, Path program, String name, Size size) {
    try (Database from = new Database(stack.from(), name + "_source");
        Database to = new Database(stack.to(), name + "_target");
        Orders orders = new Orders(stack.source(), from, workload, size.tables())) {
      orders.fill(size.rows());
      stack.source().settle(from, orders.tables());
      TimedCommand command = new TimedCommand(program, stack.workspace().resolve(name), from, to);
      BiConsumer<String, List<String>> step =
          (title, arguments) -> {
            Rest.await(stack, Optional.empty(), Duration.ofSeconds(10));
            Duration time = command.time(Map.of(), arguments);
            System.out.printf("    %s: %.2f s%n", title, time.toMillis() / 1e3);
            times
                .computeIfAbsent(title, unused -> new LinkedHashMap<>())
                .computeIfAbsent(program.toString(), unused -> new Figures())
                .add(time);
          };
      step.accept("First run", List.of("run", "--once"));
      orders.requireSameTallies(to);
      target.settle(to, orders.tables());
      step.accept("Run with nothing to do", List.of("run", "--once"));
      step.accept("Verify", List.of("verify"));
    }
  }
}
