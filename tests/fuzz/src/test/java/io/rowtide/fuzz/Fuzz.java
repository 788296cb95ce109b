package io.rowtide.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Runs each target under Jazzer, in a JVM of its own, from its seeds and what earlier runs kept.
 */
public final class Fuzz {
  private static final Path FOLDER =
      Path.of(System.getProperty("rowtide.home", ""), "tests/fuzz/target/runs");
  private static final Pattern EXECUTIONS =
      Pattern.compile("stat::number_of_executed_units: (\\d+)");
  private static final Pattern COVERAGE = Pattern.compile("cov: (\\d+)");
  private static final Pattern FINDING =
      Pattern.compile("== Java Exception: (.{0,200})|ERROR: (libFuzzer: .*)");

  private Fuzz() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Deque<String> names = new ArrayDeque<>(List.of(arguments));
    String seconds =
        !names.isEmpty() && names.peek().matches("[1-9]\\d{0,6}") ? names.remove() : "30";
    if (!Targets.ALL.keySet().containsAll(names)) {
      System.err.println("Usage: ./rowtide fuzz [SECONDS] [TARGET...]");
      System.err.println("The targets are " + String.join(", ", Targets.ALL.keySet()));
      System.exit(2);
    }
    System.out.printf("%-18s %12s %8s%n", "Target", "Executions", "Edges");
    boolean clean = true;
    for (String name : names.isEmpty() ? Targets.ALL.keySet() : names) {
      clean &= fuzz(name, seconds);
    }
    System.exit(clean ? 0 : 1);
  }

  private static boolean fuzz(String name, String seconds)
      throws IOException, InterruptedException {
    Path folder = FOLDER.resolve(name).toAbsolutePath();
    Path corpus = Files.createDirectories(folder.resolve("corpus"));
    List<byte[]> seeds = Targets.ALL.get(name).get().seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(corpus.resolve("seed-" + i), seeds.get(i));
    }
    Path log = folder.resolve("jazzer.log");
    Process jazzer =
        new ProcessBuilder(command(name, seconds))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(jazzer::destroyForcibly));
    boolean clean = jazzer.waitFor() == 0;
    String output = Files.readString(log, ISO_8859_1);
    System.out.printf(
        "%-18s %12s %8s  %s%n",
        name,
        last(EXECUTIONS, output),
        last(COVERAGE, output),
        clean ? "nothing found" : "FAILED: " + last(FINDING, output) + "\n  See " + log);
    return clean;
  }

  private static List<String> command(String name, String seconds) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-Xmx512m",
        "-XX:+UseSerialGC",
        "-XX:-OmitStackTraceInFastThrow",
        "-Duser.timezone=America/Denver",
        "-cp",
        System.getProperty("java.class.path"),
        "com.code_intelligence.jazzer.Jazzer",
        "--target_class=" + Targets.class.getName(),
        "--target_args=" + name,
        "--instrumentation_includes=io.rowtide.**:com.cronutils.**",
        "--custom_hook_includes=io.rowtide.**:com.cronutils.**",
        "-max_total_time=" + seconds,
        "-timeout=20",
        "-print_final_stats=1",
        "corpus");
  }

  private static String last(Pattern pattern, String output) {
    return pattern
        .matcher(output)
        .results()
        .reduce((earlier, later) -> later)
        .map(found -> found.group(1) != null ? found.group(1) : found.group(2))
        .orElse("?");
  }
}
