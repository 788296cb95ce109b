package io.rowtide.tests.benchmark;

import io.rowtide.tests.benchmark.commands.CommandTimes;
import io.rowtide.tests.benchmark.commands.SqliteTimes;
import io.rowtide.tests.benchmark.contender.Contender;
import io.rowtide.tests.benchmark.costs.CaptureCosts;
import io.rowtide.tests.benchmark.costs.FileCosts;
import io.rowtide.tests.benchmark.costs.ModeCosts;
import io.rowtide.tests.benchmark.costs.ShardCosts;
import io.rowtide.tests.benchmark.lake.LakeRace;
import io.rowtide.tests.benchmark.lake.LakeScale;
import io.rowtide.tests.benchmark.report.Measure;
import io.rowtide.tests.benchmark.report.Report;
import io.rowtide.tests.benchmark.report.Result;
import io.rowtide.tests.benchmark.report.Result.Course;
import io.rowtide.tests.benchmark.report.ResultsFile;
import io.rowtide.tests.benchmark.report.Standing;
import io.rowtide.tests.benchmark.report.Tables;
import io.rowtide.tests.benchmark.scale.Scale;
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
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Takes the contenders through each workload in turn, and keeps every result. */
@Command(
    name = "rowtide benchmark",
    description = {
      "Measures Rowtide, Debezium and PostgreSQL's logical replication side by side.",
      "Lists take commas. Results add up in a file, so the whole can be run in parts."
    },
    subcommands = {
      Report.class,
      CommandTimes.class,
      SqliteTimes.class,
      Scale.class,
      CaptureCosts.class,
      ModeCosts.class,
      ShardCosts.class,
      FileCosts.class,
      LakeRace.class,
      LakeScale.class
    },
    sortOptions = false)
public final class Benchmark implements Callable<Integer> {
  @Option(
      names = {"--contenders", "--contender"},
      split = ",",
      paramLabel = "NAME",
      description =
          "rowtide, rowtide_event, rowtide_event_defaults, debezium, logical, bulk_load. By"
              + " default, rowtide and debezium.")
  List<Contender> contenders = List.of();

  @Option(
      names = {"--workloads", "--workload"},
      split = ",",
      paramLabel = "NAME",
      description = "orders (the default), wide, large, hot, tables.")
  List<Workload> workloads = List.of(Workload.ORDERS);

  @Option(
      names = {"--phases", "--phase"},
      split = ",",
      paramLabel = "NAME",
      description = "snapshot, backlog, latency. By default, all that a workload has.")
  List<Phase> phases = List.of(Phase.values());

  @Option(
      names = {"--sources", "--source"},
      split = ",",
      paramLabel = "NAME",
      description = "postgres (the default), mysql.")
  List<Source.Kind> sources = List.of(Source.Kind.POSTGRES);

  @Option(
      names = "--all",
      description =
          "Every workload from every source, the limits, the event format and the other targets."
              + " --contenders and --phases narrow it.")
  boolean all;

  @Option(
      names = "--target",
      description =
          "postgres (the default), mysql, mariadb or duckdb. The others are not for Debezium, and"
              + " have no latency phase. DuckDB's times last until the sink lets go of the file.")
  Target target = Target.POSTGRES;

  @Option(
      names = "--rows",
      description =
          "Rows in the snapshot, and changes in the backlog. Each workload has a default.")
  Optional<Integer> rows = Optional.empty();

  @Option(names = "--runs", description = "Runs of each contender (${DEFAULT-VALUE}).")
  int runs = 3;

  @Option(
      names = "--latency-seconds",
      description = "Length of the latency phase (${DEFAULT-VALUE}).")
  int latencySeconds = 10;

  @Mixin Conditions conditions = new Conditions();

  @Mixin ResultsFile file = new ResultsFile();

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  private final List<Result> results = new ArrayList<>();
  private volatile boolean interrupted;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() {
    if (rows.orElse(Size.FEWEST_ROWS) < Size.FEWEST_ROWS || latencySeconds < 1 || runs < 1) {
      System.err.println("It takes at least 100 rows, one run, and a latency phase of a second.");
      return CommandLine.ExitCode.USAGE;
    }
    Runtime.getRuntime().addShutdownHook(new Thread(() -> interrupted = true));
    file.requireUsable();
    (all ? Series.ofPage() : chosen()).forEach(this::compare);
    if (results.isEmpty()) {
      System.err.println("None of these contenders has any of these phases on this route.");
      return CommandLine.ExitCode.USAGE;
    }
    System.out.print("\n" + Tables.details(Standing.of(results, runs)));
    return results.stream().anyMatch(result -> result.figures().isEmpty())
        ? CommandLine.ExitCode.SOFTWARE
        : CommandLine.ExitCode.OK;
  }

  private List<Series> chosen() {
    List<Contender> entered = contenders.isEmpty() ? Series.RIVALS : contenders;
    return sources.stream()
        .flatMap(
            source ->
                workloads.stream()
                    .map(workload -> new Series(source, target, workload, phases, entered)))
        .toList();
  }

  /** Each run starts with another contender, so that no place in the order favours one. */
  private void compare(Series series) {
    Workload workload = series.workload();
    Size size = rows.map(workload.defaultSize()::withRows).orElse(workload.defaultSize());
    List<Course> courses =
        workload.phases().stream()
            .filter(phase -> phases.contains(phase) && series.phases().contains(phase))
            // Only PostgreSQL keeps its commit times.
            .filter(phase -> phase != Phase.LATENCY || series.target() == Target.POSTGRES)
            .map(
                phase ->
                    new Course(
                        series.source(),
                        series.target(),
                        workload,
                        size.rows(),
                        conditions.describe(),
                        phase))
            .toList();
    List<Contender> order = new ArrayList<>(series.contenders());
    order.removeIf(each -> !contenders.isEmpty() && !contenders.contains(each));
    order.removeIf(each -> courses.stream().noneMatch(each::runs));
    if (order.isEmpty()) {
      return;
    }
    try (Stack stack =
        Stack.start(
            series.name(), series.source().source(), series.target(), conditions.profile())) {
      for (int run = 1; run <= runs; run++) {
        for (Contender contender : order) {
          System.out.printf("  %s, run %d of %d%n", contender.title(), run, runs);
          measure(stack, contender, size, courses.stream().filter(contender::runs).toList(), run);
        }
        if (all) {
          // It is the slowest by far, and no ratio rests on it.
          order.remove(Contender.ROWTIDE_EVENT_DEFAULTS);
        }
        Collections.rotate(order, -1);
      }
    }
  }

  /** A failure is a result too, for each phase. The first run ends by comparing every value. */
  private void measure(
      Stack stack, Contender contender, Size size, List<Course> courses, int number) {
    Workload workload = courses.get(0).workload();
    List<Phase> chosen = courses.stream().map(Course::phase).toList();
    Map<Phase, Map<Measure, Double>> measured = new EnumMap<>(Phase.class);
    try (Trial trial = new Trial(stack, contender, conditions, Worker.DEFAULT_HEAP)) {
      trial.warmUp(workload, size, chosen);
      try (Run run = trial.open(workload, size)) {
        run.measure(
            chosen,
            Duration.ofSeconds(latencySeconds),
            (phase, figures) -> {
              System.out.printf("    %s: %s%n", phase.title(), Measure.describe(figures));
              measured.put(phase, figures);
            });
        if (number == 1) {
          run.requireEqual();
        }
      }
    } catch (RuntimeException | AssertionError failure) {
      System.out.println("    FAILED: " + failure);
      measured.clear();
    }
    for (Course course : courses) {
      Map<Measure, Double> figures = measured.getOrDefault(course.phase(), Map.of());
      keep(new Result(Instant.now(), course, contender, figures));
    }
  }

  private void keep(Result result) {
    results.add(result);
    // Ctrl-C ends the servers, which is no failure of a contender.
    if (!interrupted) {
      file.append(result);
    }
  }
}
