package io.rowtide.tests.benchmark.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cli.Installation;
import io.rowtide.tests.fixture.Database;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A {@code bin/rowtide}, with a replication file for every table of the source. */
public final class TimedCommand {
  public static final Path CHECKOUT = Installation.home().resolve("rowtide");

  private final Path program;
  private final Path file;

  /** The folder gets the file, and whatever the command keeps beside it. */
  public TimedCommand(Path program, Path folder, Database source, Database target) {
    this(
        program,
        folder,
        connection(source),
        target,
        Map.of(source.schema() + ".*", Map.of("mode", "change-capture")));
  }

  TimedCommand(Path program, Path folder, Object source, Database target, Map<String, ?> streams) {
    this.program = program.toAbsolutePath();
    file = folder.resolve("orders.yaml");
    Map<String, Object> content =
        Map.of("source", source, "target", connection(target), "streams", streams);
    try {
      Files.createDirectories(folder);
      new ObjectMapper().writeValue(file.toFile(), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // In a checkout, the first call may build.
    time(Map.of(), List.of("verify", "--help"));
  }

  /** Runs a subcommand on the file, and fails unless it exits with 0. */
  public Duration time(Map<String, String> environment, List<String> arguments) {
    ProcessBuilder command =
        new ProcessBuilder(program.toString())
            .directory(file.getParent().toFile())
            .redirectErrorStream(true);
    command.command().addAll(arguments);
    command.command().add(file.toString());
    command.environment().putAll(environment);
    try {
      long began = System.nanoTime();
      Process process = command.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      int exit = process.onExit().join().exitValue();
      Duration time = Duration.ofNanos(System.nanoTime() - began);
      if (exit != 0) {
        throw new IllegalStateException(
            "%s exited with %d:%n%s".formatted(String.join(" ", arguments), exit, output));
      }
      return time;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Object connection(Database database) {
    return database.login().user() == null ? database.login().url() : database.login();
  }
}
