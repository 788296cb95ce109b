package io.rowtide.cli.worker;

import io.rowtide.cluster.UserException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/**
 * What a replication keeps between runs: its configs and offsets, the records that are not yet
 * applied, the connectors' indexes, dead letters and the last logs.
 */
public final class RunStateFolder implements AutoCloseable {
  private static final String LOCK = "rowtide.lock";
  private static final String STATE = "state.json";
  private static final String KAFKA = "kafka";

  private final Path path;
  private final Path root;
  private final FileChannel lock;

  /** One command at a time has the folder. Only its owner can read it, since it may hold rows. */
  public RunStateFolder(Path path) {
    this.path = path;
    root = path.toAbsolutePath().normalize();
    try {
      requireOurs();
      Files.createDirectories(root);
      Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
      lock =
          FileChannel.open(root.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() == null) {
        lock.close();
        throw new UserException(
            "Another rowtide command is using %s. Let it end, or stop it.".formatted(root));
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  public static boolean exists(Path path) {
    return Files.exists(path.resolve(STATE)) || Files.isDirectory(path.resolve(KAFKA));
  }

  /** The file that says how to reach a run that is going on. */
  static Path pointer(Path path) {
    return path.resolve("worker");
  }

  /** As the user has named it. */
  Path path() {
    return path;
  }

  Path state() {
    return root.resolve(STATE);
  }

  Path topics() {
    return root.resolve("topics");
  }

  Path index() {
    return root.resolve("index");
  }

  Path deadLetters() {
    return root.resolve("dead-letters");
  }

  public Path logs() {
    return root.resolve("logs");
  }

  /** The data of the broker that a run used to start. */
  Path kafka() {
    return root.resolve(KAFKA);
  }

  UserException unusable(IOException failure) {
    boolean isFull = String.valueOf(failure.getMessage()).matches("(?s).*(No space left|quota).*");
    return new UserException(
        isFull
            ? "The disk of the state folder %s is full. Make room on it, or move the folder and name it with --state. Then run the command again; nothing is lost."
                .formatted(root)
            : "Cannot use the state folder %s: %s. Put that right, or name another with --state."
                .formatted(root, failure));
  }

  public void delete() {
    Stream.of(state(), topics(), index(), deadLetters(), logs(), pointer(root), root.resolve(LOCK))
        .forEach(each -> FileUtils.deleteQuietly(each.toFile()));
    root.toFile().delete();
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(lock);
  }

  /** A run deletes files in it, and a teardown more, so they must not be somebody's own. */
  private void requireOurs() throws IOException {
    if (Files.isDirectory(root)
        && !Files.exists(root.resolve(LOCK))
        && !FileUtils.isEmptyDirectory(root.toFile())) {
      throw new UserException(
          "%s holds files that are not Rowtide's. Give --state a new or empty folder."
              .formatted(root));
    }
  }
}
