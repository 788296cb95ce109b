package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.RowtideCommand;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A replication file that is run with no cluster. */
abstract class RunCase extends FileCase {
  private final List<Process> started = new ArrayList<>();

  @Override
  Map<String, String> environment() {
    return Map.of("SHOP", Outcome.urlOf(source), "WAREHOUSE", Outcome.urlOf(target));
  }

  @AfterEach
  void endRuns() throws InterruptedException {
    for (Process run : started) {
      run.destroyForcibly().waitFor();
    }
  }

  /** Starts a run that goes on, in a process of its own. */
  Process startRun() throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                RowtideCommand.class.getName(),
                "run",
                file().toString())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("output").toFile());
    command.environment().remove("ROWTIDE_CONNECT");
    command.environment().putAll(environment());
    Process run = command.start();
    started.add(run);
    return run;
  }

  /** What the last such run has printed. */
  String output() throws IOException {
    return Files.readString(folder.resolve("output"));
  }

  void awaitOutput(String... texts) {
    Wait.atMost(Duration.ofSeconds(60)).untilAsserted(() -> assertThat(output()).contains(texts));
  }

  Path state() {
    return folder.resolve(".rowtide").resolve(databases.prefix());
  }

  /** The files that hold rows. */
  List<Path> recordFiles() throws IOException {
    try (Stream<Path> files = Files.walk(state())) {
      return files.filter(file -> file.toString().endsWith(".records")).toList();
    } catch (UncheckedIOException failure) {
      if (!(failure.getCause() instanceof NoSuchFileException)) {
        throw failure;
      }
      // A run that is going on has just renamed or deleted a file.
      return recordFiles();
    }
  }
}
