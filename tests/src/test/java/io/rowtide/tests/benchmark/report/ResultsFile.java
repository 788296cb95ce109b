package io.rowtide.tests.benchmark.report;

import io.rowtide.tests.benchmark.stack.Stack;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import picocli.CommandLine.Option;

/** The file of tab-separated values to which each run is added as it ends. */
public final class ResultsFile {
  @Option(
      names = "--results",
      paramLabel = "FILE",
      description = "The results file (.benchmark/results.tsv).")
  Path path = Stack.FOLDER.resolve("results.tsv");

  /** A file with other columns is from another version, whose contenders are not these. */
  public void requireUsable() {
    try {
      if (Files.exists(path) && !Files.readAllLines(path).contains(Result.HEADER)) {
        throw new IllegalStateException(
            path
                + " is from another version of the benchmark. Move it, or name another with --results.");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void append(Result result) {
    try {
      Files.createDirectories(path.toAbsolutePath().getParent());
      Files.write(
          path,
          Files.exists(path) ? List.of(result.line()) : List.of(Result.HEADER, result.line()),
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Result> read() throws IOException {
    requireUsable();
    return Files.readAllLines(path).stream()
        .filter(line -> !line.isBlank() && !line.equals(Result.HEADER))
        .map(Result::parse)
        .toList();
  }
}
