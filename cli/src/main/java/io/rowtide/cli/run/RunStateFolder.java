package io.rowtide.cli.run;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.Waiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** What a replication keeps between runs: Kafka's data, the query indexes and the last logs. */
public final class RunStateFolder implements AutoCloseable {
  private static final List<String> CONTENTS =
      List.of("kafka", "index", "logs", "servers", RunningWorker.POINTER);

  private final Path path;
  private final Path root;
  private final FileChannel lock;

  /** One command at a time has the folder. Only its owner can read it, since it holds rows. */
  public RunStateFolder(Path path) {
    this.path = path;
    root = path.toAbsolutePath().normalize();
    try {
      requireOurs();
      Files.createDirectories(root);
      Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
      lock = FileChannel.open(root.resolve("rowtide.lock"), CREATE, WRITE);
      if (lock.tryLock() == null) {
        lock.close();
        throw new UserException(
            "Another rowtide command is using %s. Let it end, or stop it.".formatted(root));
      }
      endOrphans();
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot use the folder %s: %s. Name another with --state.".formatted(root, e), e);
    }
  }

  public static boolean exists(Path path) {
    return Files.isDirectory(path.resolve("kafka"));
  }

  /** As the user has named it. */
  Path path() {
    return path;
  }

  Path kafka() {
    return root.resolve("kafka");
  }

  Path index() {
    return root.resolve("index");
  }

  Path logs() {
    return root.resolve("logs");
  }

  /** Lets a later run end a server that outlives this one. */
  void note(ProcessHandle server) {
    Path servers = root.resolve("servers");
    Uncheck.run(() -> Files.writeString(servers, identity(server) + "\n", CREATE, APPEND));
  }

  public void delete() {
    CONTENTS.forEach(name -> FileUtils.deleteQuietly(root.resolve(name).toFile()));
    FileUtils.deleteQuietly(root.resolve("rowtide.lock").toFile());
    root.toFile().delete();
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(lock);
  }

  /** A run empties {@code logs}, and a teardown more, so they must not be somebody's own. */
  private void requireOurs() throws IOException {
    if (Files.isDirectory(root)
        && !Files.exists(root.resolve("rowtide.lock"))
        && !FileUtils.isEmptyDirectory(root.toFile())) {
      throw new UserException(
          "%s holds files that are not Rowtide's. Give --state a new or empty folder."
              .formatted(root));
    }
  }

  private void endOrphans() throws IOException {
    Path servers = root.resolve("servers");
    for (String line : Files.exists(servers) ? Files.readAllLines(servers) : List.<String>of()) {
      processOf(line)
          .ifPresent(
              orphan -> {
                orphan.destroyForcibly();
                Waiter.until(Duration.ofSeconds(10), () -> orphan.info().command().isEmpty());
              });
    }
    Files.deleteIfExists(servers);
  }

  /** An id can be given out again, but not with the same time of start. */
  static Optional<ProcessHandle> processOf(String identity) {
    return ProcessHandle.of(Long.parseLong(identity.split(" ", 2)[0]))
        .filter(
            process ->
                process.info().startInstant().isPresent() && identity(process).equals(identity));
  }

  static String identity(ProcessHandle process) {
    return process.pid() + " " + process.info().startInstant().orElse(Instant.EPOCH);
  }
}
