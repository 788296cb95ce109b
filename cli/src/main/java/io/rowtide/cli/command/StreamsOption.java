package io.rowtide.cli.command;

import io.rowtide.cli.run.StreamSelection;
import java.util.List;
import picocli.CommandLine.Option;

/** Picks some of a file's tables. */
final class StreamsOption {
  @Option(
      names = "--streams",
      split = ",",
      paramLabel = "TABLE",
      description = "Only these tables, as names or wildcards.")
  private List<String> typed = List.of();

  @Option(
      names = "--sources",
      split = ",",
      paramLabel = "NAME",
      description = "Only these of the file's sources.")
  private List<String> sources = List.of();

  StreamSelection selection() {
    return StreamSelection.of(typed, sources);
  }
}
