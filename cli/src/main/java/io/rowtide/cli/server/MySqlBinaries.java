package io.rowtide.cli.server;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.FileUtils;

/**
 * MySQL's programs: conda-forge's build of the version that the {@code mysql.version} property
 * names, fetched once into the user's cache.
 */
final class MySqlBinaries {
  private static final Set<String> FAILED = new HashSet<>();

  private final String version = System.getProperty("mysql.version", "8.4");
  private final Path cache = cache();
  private final Path home = cache.resolve("mysql-" + version);

  Path mysqld() {
    return home.resolve("bin/mysqld");
  }

  /** A conda prefix cannot be moved into place, so a file marks it as whole. */
  void install(Workspace workspace) throws IOException {
    Path whole = home.resolve("installed");
    synchronized (FAILED) {
      if (Files.exists(whole)) {
        return;
      }
      Path micromamba =
          Programs.find("micromamba")
              .orElseThrow(() -> unavailable("Install micromamba, and put it on the PATH."));
      Files.createDirectories(cache);
      try (FileChannel lock = FileChannel.open(cache.resolve("lock"), CREATE, WRITE)) {
        lock.lock();
        if (Files.notExists(whole)) {
          fetch(workspace, micromamba);
          Files.createFile(whole);
        }
      }
    }
  }

  private void fetch(Workspace workspace, Path micromamba) throws IOException {
    Path log = workspace.log("micromamba");
    if (!FAILED.contains(version)) {
      System.err.printf("Fetching MySQL %s into %s.%n", version, home);
      FileUtils.deleteDirectory(home.toFile());
      List<String> command =
          List.of(
              micromamba.toString(),
              "create",
              "--yes",
              "--root-prefix=" + cache.resolve("micromamba"),
              "--prefix=" + home,
              "--override-channels",
              "--channel=conda-forge",
              "mysql-server=" + version);
      if (workspace.launch(Launch.of(command), log).awaitExit() == 0) {
        return;
      }
      FAILED.add(version);
    }
    throw unavailable("That failed; " + log + " says why.");
  }

  private ServerUnavailableException unavailable(String remedy) {
    return new ServerUnavailableException(
        "MySQL %s is conda-forge's mysql-server, which micromamba fetches. %s"
            .formatted(version, remedy));
  }

  private static Path cache() {
    String chosen = System.getenv("XDG_CACHE_HOME");
    return chosen == null || chosen.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".cache", "rowtide")
        : Path.of(chosen, "rowtide");
  }
}
