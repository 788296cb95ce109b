package io.rowtide.tests.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.Installation;
import io.rowtide.cli.server.PostgresServer;
import io.rowtide.core.Version;
import io.rowtide.tests.fixture.NotRun;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.server.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.examples.Expander;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the tutorial's commands in one shell, from the command's archive and its own copy of the
 * page.
 */
@Tag("long")
class TutorialIT {
  private static final String START = "<!-- TutorialIT";
  private static final String END_OF_STEP = "[end of step]";
  private static final Pattern STEP =
      Pattern.compile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```\n)?");

  /** How many of these a run prints depends on its speed. */
  private static final Pattern PROGRESS = Pattern.compile("\\d+ of \\d+ tables caught up.*");

  /** A block of commands, and the output that the page shows for it. */
  private record Step(String commands, String output) {
    /** Three dots stand for any lines if they are alone, or else for any part of their line. */
    Pattern expected() {
      return Pattern.compile(
          steadyLines(output)
              .map(
                  line ->
                      line.equals("...")
                          ? "(?s:.*?)"
                          : Pattern.quote(line).replace("...", "\\E.*\\Q") + "\n")
              .collect(joining()));
    }
  }

  @TempDir Path unpacked;
  @TempDir Path folder;

  /** The page names its databases and its slot, so it gets a server to itself. */
  @AutoClose
  private final PostgresServer postgres =
      new PostgresServer(Servers.workspace(), "tutorial-postgres", Map.of());

  @Test
  void everyStepPrintsWhatThePageShows() throws Exception {
    if (Programs.find("psql").isEmpty()) {
      throw NotRun.because("psql is not on the PATH. PostgreSQL's packages have it.");
    }
    String release = "rowtide-" + Version.CURRENT;
    new Expander().expand(Installation.home().resolve("cli/target/" + release + ".zip"), unpacked);
    Path home = unpacked.resolve(release);
    assertThat(home.resolve("bin/rowtide").toFile().setExecutable(true)).isTrue();
    List<Step> steps = stepsOf(Files.readString(home.resolve("docs/start/tutorial.md")));
    postgres.start();

    String[] printed = run(steps, home.resolve("bin")).split(Pattern.quote(END_OF_STEP), -1);

    assertThat(steps).hasSizeGreaterThan(8);
    for (int i = 0; i < steps.size(); i++) {
      assertThat(steadyLines(printed[i]).map(line -> line + "\n").collect(joining()))
          .as(steps.get(i).commands())
          .matches(steps.get(i).expected());
    }
  }

  private static List<Step> stepsOf(String page) {
    return STEP.matcher(page.substring(page.indexOf(START)))
        .results()
        .map(step -> new Step(step.group(1), Objects.requireNonNullElse(step.group(2), "")))
        .toList();
  }

  private static Stream<String> steadyLines(String output) {
    return output
        .lines()
        .map(String::stripTrailing)
        .filter(line -> !line.isEmpty() && !PROGRESS.matcher(line).matches());
  }

  /** A command that fails ends the script, unless the page expects that with {@code ||}. */
  private String run(List<Step> steps, Path bin) throws IOException, InterruptedException {
    String script =
        steps.stream()
            .map(step -> step.commands() + "echo '" + END_OF_STEP + "'\n")
            .collect(joining());
    Path output = unpacked.resolve("output");
    ProcessBuilder shell =
        new ProcessBuilder("bash", "-e", "-c", script)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    Map<String, String> environment = shell.environment();
    environment.keySet().removeIf(name -> name.matches("PG.*|ROWTIDE_.*|JAVA_TOOL_OPTIONS"));
    environment.putAll(
        Map.of(
            "PATH",
            bin + File.pathSeparator + System.getenv("PATH"),
            "PGHOST",
            PostgresServer.HOST,
            "PGPORT",
            Integer.toString(postgres.port()),
            "PGUSER",
            PostgresServer.USER,
            "PGPASSWORD",
            postgres.password(),
            "PSQLRC",
            "/dev/null",
            "LC_ALL",
            "C"));

    Process process = shell.start();
    if (!process.waitFor(10, TimeUnit.MINUTES)) {
      process.descendants().forEach(ProcessHandle::destroy);
      process.destroy();
    }
    return new Outcome(process.waitFor(), Files.readString(output)).expect(0);
  }
}
