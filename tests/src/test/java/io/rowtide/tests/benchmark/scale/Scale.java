package io.rowtide.tests.benchmark.scale;

import io.rowtide.tests.benchmark.contender.Contender;
import io.rowtide.tests.benchmark.report.Measure;
import io.rowtide.tests.benchmark.report.Result;
import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.stack.Target;
import io.rowtide.tests.benchmark.stack.Worker;
import io.rowtide.tests.benchmark.trial.Conditions;
import io.rowtide.tests.benchmark.trial.Run;
import io.rowtide.tests.benchmark.trial.Trial;
import io.rowtide.tests.benchmark.workload.Phase;
import io.rowtide.tests.benchmark.workload.Size;
import io.rowtide.tests.benchmark.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Checks that size costs time alone. Each check ends by comparing mirror and source. */
@Command(
    name = "scale",
    description = "Checks large tables, transactions and values, many tables, and several workers.",
    sortOptions = false)
public final class Scale implements Callable<Integer> {
  enum Check {
    GROWTH,
    TRANSACTION,
    VALUES,
    TABLES,
    SHARING,
    VERIFY
  }

  private static final String SMALL_HEAP = "512m";
  private static final int MOST_TIMES_AS_LONG = 12;

  @Option(
      names = {"--checks", "--check"},
      split = ",",
      paramLabel = "NAME",
      description = {
        "By default, all of these:",
        "growth: 10,000,000 rows take at most 12 times as long as 1,000,000",
        "transaction: 5,000,000 rows in one, in a 512 MB worker",
        "values: a 2 GB table of 100 kB values, in the same",
        "tables: 1,000 tables, in the same",
        "sharing: two sources and four sink tasks on two workers",
        "verify: 1,000,000 rows in a 256 MB heap; no alarm under writes"
      })
  List<Check> checks = List.of(Check.values());

  @Option(
      names = {"--sources", "--source"},
      split = ",",
      paramLabel = "NAME",
      description = "postgres (the default), mysql.")
  List<Source.Kind> sources = List.of(Source.Kind.POSTGRES);

  @Option(
      names = "--contender",
      description = "rowtide (the default), rowtide_event or rowtide_event_defaults.")
  Contender contender = Contender.ROWTIDE;

  @Option(names = "--factor", description = "Multiplies every size: 0.01 gives a quick look.")
  double factor = 1;

  @Mixin Conditions conditions = new Conditions();

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Override
  public Integer call() {
    if (!contender.isRowtide() || factor <= 0) {
      System.err.println("It takes one of Rowtide's contenders, and a factor above 0.");
      return CommandLine.ExitCode.USAGE;
    }
    int exit = CommandLine.ExitCode.OK;
    for (Source.Kind source : sources) {
      String name = Result.word(source) + "-scale";
      try (Stack stack =
          Stack.start(name, source.source(), Target.POSTGRES, conditions.profile())) {
        for (Check check : checks) {
          System.out.println("  " + Result.word(check));
          String heap =
              check == Check.GROWTH || check == Check.SHARING || check == Check.VERIFY
                  ? Worker.DEFAULT_HEAP
                  : SMALL_HEAP;
          try (Trial trial = new Trial(stack, contender, conditions, heap)) {
            run(check, trial);
            System.out.println("    passed, and the mirror equals the source");
          } catch (RuntimeException | AssertionError failure) {
            System.out.println("    FAILED: " + failure);
            exit = CommandLine.ExitCode.SOFTWARE;
          }
        }
      }
    }
    return exit;
  }

  private void run(Check check, Trial trial) {
    switch (check) {
      case GROWTH -> growth(trial);
      case TRANSACTION -> transaction(trial);
      case VERIFY -> {
        Size size = Workload.ORDERS.defaultSize().times(factor);
        trial.warmUp(Workload.ORDERS, size, List.of(Phase.SNAPSHOT));
        try (Run run = trial.open(Workload.ORDERS, size)) {
          new Verifying(run).check();
        }
      }
      case VALUES -> snapshotAndBacklog(trial, Workload.LARGE, new Size(1, 20_000));
      case TABLES -> snapshotAndBacklog(trial, Workload.TABLES, new Size(1000, 200_000));
      case SHARING -> {
        try (Run run =
            trial.open(Workload.TABLES, new Size(1, 240_000).times(factor).withTables(12))) {
          new Sharing(run).check();
        }
      }
    }
  }

  private void growth(Trial trial) {
    Size size = Workload.ORDERS.defaultSize().times(factor);
    trial.warmUp(Workload.ORDERS, size, List.of(Phase.SNAPSHOT));
    double small = snapshotSeconds(trial, size);
    double ratio = snapshotSeconds(trial, size.withRows(10 * size.rows())) / small;
    System.out.printf("    ten times the rows took %.1f times as long%n", ratio);
    if (ratio > MOST_TIMES_AS_LONG) {
      throw new IllegalStateException("That is over " + MOST_TIMES_AS_LONG + " times.");
    }
  }

  private static double snapshotSeconds(Trial trial, Size size) {
    try (Run run = trial.open(Workload.ORDERS, size)) {
      Map<Measure, Double> figures = run.snapshot();
      print("snapshot of %,d rows".formatted(size.rows()), figures);
      run.requireEqual();
      return figures.get(Measure.SECONDS);
    }
  }

  private void transaction(Trial trial) {
    int rows = new Size(1, 5_000_000).times(factor).rows();
    try (Run run = trial.open(Workload.ORDERS, new Size(1, Size.FEWEST_ROWS))) {
      run.snapshot();
      print("%,d rows".formatted(rows), run.backlog(() -> run.orders().insert(rows)));
      run.requireEqual();
    }
  }

  private void snapshotAndBacklog(Trial trial, Workload workload, Size full) {
    Size size = full.times(factor);
    String what = " of %,d rows".formatted(size.rows());
    if (size.tables() > 1) {
      what += " in %,d tables".formatted(size.tables());
    }
    try (Run run = trial.open(workload, size)) {
      print("snapshot" + what, run.snapshot());
      print("backlog" + what, run.backlog(() -> run.orders().change(size.rows())));
      run.requireEqual();
    }
  }

  private static void print(String what, Map<Measure, Double> figures) {
    System.out.printf("    %s: %s%n", what, Measure.describe(figures));
  }
}
