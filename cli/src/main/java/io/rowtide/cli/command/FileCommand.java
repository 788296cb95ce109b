package io.rowtide.cli.command;

import io.rowtide.cli.RowtideCommand;
import io.rowtide.cli.replication.ReplicationFile;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** A command on a replication file. */
abstract class FileCommand implements Callable<Integer> {
  static final int OK = 0;
  static final int NOT_EQUAL = 1;

  @ParentCommand private @Nullable RowtideCommand parent;

  @Parameters(paramLabel = "FILE", description = "The replication file.")
  private Path path = Path.of("");

  abstract int run(ReplicationFile file, Terminal terminal);

  @Override
  public final Integer call() {
    Terminal terminal = Objects.requireNonNull(parent).terminal();
    return run(ReplicationFile.read(path, terminal.environment()), terminal);
  }

  /** Where {@code run} keeps its state unless it is told: beside the file. */
  final Path stateOf(ReplicationFile file, Optional<Path> chosen) {
    return stateOf(path, file, chosen);
  }

  static Path stateOf(Path path, ReplicationFile file, Optional<Path> chosen) {
    return chosen.orElseGet(() -> path.resolveSibling(".rowtide").resolve(file.name()));
  }
}
