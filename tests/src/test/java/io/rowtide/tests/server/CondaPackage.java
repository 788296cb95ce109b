package io.rowtide.tests.server;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rowtide.cli.server.Workspace;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A program of conda-forge's, fetched once into the user's cache. */
public final class CondaPackage {
  private static final Set<String> FAILED = new HashSet<>();

  private final String name;
  private final String version;
  private final List<String> packages;
  private final Path cache = cache();
  private final Path home;

  /** Companions, such as {@code pyarrow=25}, are installed beside it. */
  public CondaPackage(String name, String version, String... companions) {
    this.name = name;
    this.version = version;
    packages = Stream.concat(Stream.of(name + "=" + version), Stream.of(companions)).toList();
    home = cache.resolve(String.join("-", packages).replace('=', '-'));
  }

  public Path home() {
    return home;
  }

  public Path program(String program) {
    return home.resolve("bin").resolve(program);
  }

  /** A conda prefix cannot be moved into place, so a file marks it as whole. */
  public void install(Workspace workspace) throws IOException {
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
    if (!FAILED.contains(name + version)) {
      System.err.printf("Fetching %s %s into %s.%n", name, version, home);
      FileUtils.deleteDirectory(home.toFile());
      List<String> command =
          List.of(
              micromamba.toString(),
              "create",
              "--yes",
              "--root-prefix=" + cache.resolve("micromamba"),
              "--prefix=" + home,
              "--override-channels",
              "--channel=conda-forge");
      if (workspace.run(Stream.concat(command.stream(), packages.stream()).toList(), log)) {
        return;
      }
      FAILED.add(name + version);
    }
    throw unavailable("That failed; " + log + " says why.");
  }

  private ServerUnavailableException unavailable(String remedy) {
    return new ServerUnavailableException(
        "%s %s comes from conda-forge, by micromamba. %s".formatted(name, version, remedy));
  }

  private static Path cache() {
    String chosen = System.getenv("XDG_CACHE_HOME");
    return chosen == null || chosen.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".cache", "rowtide")
        : Path.of(chosen, "rowtide");
  }
}
