package io.rowtide.cli.command;

import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Names a pipeline by its replication file, or else by its sink connector. */
final class FileOrSinkOption {
  @Parameters(paramLabel = "FILE", arity = "0..1", description = "The replication file.")
  private Optional<Path> path = Optional.empty();

  @Option(
      names = "--sink",
      paramLabel = "NAME",
      description = "A sink connector that no file made, in place of FILE.")
  private Optional<String> sink = Optional.empty();

  Optional<Path> path() {
    return path;
  }

  Optional<String> sink() {
    return sink;
  }
}
