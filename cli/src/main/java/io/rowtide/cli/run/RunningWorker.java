package io.rowtide.cli.run;

import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.rest.ConnectClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;

/**
 * Lets the owner's other commands reach the worker of a run that is going on. The state folder only
 * points to its login, which is in a temporary file that ends with the run.
 */
public final class RunningWorker {
  static final String POINTER = "worker";

  private RunningWorker() {}

  static void announce(RunStateFolder state, Path login, URI url, String authorization) {
    Uncheck.run(
        () -> {
          Files.createFile(
              login,
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
          Files.write(login, List.of(url.toString(), authorization));
          Files.write(
              state.path().resolve(POINTER),
              List.of(RunStateFolder.identity(ProcessHandle.current()), login.toString()));
        });
  }

  /**
   * Empty unless a run has this state folder now. A run that was killed leaves its files behind.
   */
  public static Optional<ConnectCluster> find(Path state) {
    try {
      List<String> pointer = Files.readAllLines(state.resolve(POINTER));
      if (pointer.size() < 2 || RunStateFolder.processOf(pointer.get(0)).isEmpty()) {
        return Optional.empty();
      }
      List<String> login = Files.readAllLines(Path.of(pointer.get(1)));
      return Optional.of(
          new ConnectCluster(
              new ConnectClient(URI.create(login.get(0)), Optional.of(login.get(1)))));
    } catch (IOException noRun) {
      return Optional.empty();
    }
  }
}
