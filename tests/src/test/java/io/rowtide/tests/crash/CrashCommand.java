package io.rowtide.tests.crash;

import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.opentest4j.TestAbortedException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The long run of the crash suite. */
@Command(
    name = "rowtide crash",
    description = "Injects faults under writes, and compares every mirror with its source.",
    sortOptions = false)
public final class CrashCommand implements Callable<Integer> {
  enum Switch {
    OFF,
    ON
  }

  @Option(names = "--faults", description = "How many random faults (${DEFAULT-VALUE}).")
  int faults = 200;

  @Option(names = "--seed", description = "Picks the faults and the writes. By default, a new one.")
  long seed = new Random().nextInt(1_000_000);

  @Option(
      names = "--exactly-once",
      description = "Run only with Connect's exactly-once mode on, or off. By default, half each.")
  List<Switch> modes = List.of();

  @Option(
      names = "--iceberg",
      description = "Mirror PostgreSQL into Iceberg on S3, in place of the SQL targets.")
  boolean iceberg;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new CrashCommand())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() {
    if (faults < 0) {
      System.err.println("--faults cannot be negative.");
      return CommandLine.ExitCode.USAGE;
    }
    List<Switch> run =
        modes.isEmpty() ? List.of(Switch.values()) : modes.stream().distinct().toList();
    FaultLog log = new FaultLog(System.out::println);
    log.note("The seed is " + seed + ".");
    try (Stack stack = new Stack(iceberg ? Stack.Scope.ICEBERG : Stack.Scope.EVERY_ENGINE)) {
      for (int i = 0; i < run.size(); i++) {
        new CrashSuite(stack, seed, log).run(run.get(i) == Switch.ON, (faults + i) / run.size());
      }
    } catch (AssertionError | TestAbortedException failure) {
      System.err.println("FAILED: " + failure.getMessage());
      return CommandLine.ExitCode.SOFTWARE;
    }
    System.out.printf(
        "PASSED with seed %d: no row lost, wrong or left behind.%n%s%n", seed, log.summary());
    return CommandLine.ExitCode.OK;
  }
}
