package io.rowtide.cli.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * Owns a set of servers' processes and data. Closing it, or the exit of this JVM, ends the
 * processes and deletes the data. The logs are kept.
 */
public final class Workspace implements AutoCloseable {
  private final Path root;
  private final Path logs;
  private final Deque<ChildProcess> children = new ArrayDeque<>();
  private boolean closed;

  /** Empties {@code logs}, and writes a log there for each server. */
  public Workspace(Path logs) {
    try {
      FileUtils.deleteDirectory(logs.toFile());
      this.logs = Files.createDirectories(logs);
      root = Files.createTempDirectory("rowtide-");
      // Under root, PostgreSQL runs as another user, who must be able to pass through.
      Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx--x--x"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::close, "workspace-cleanup"));
  }

  /** A path for data; nothing is created. */
  public Path resolve(String name) {
    return root.resolve(name);
  }

  public Path log(String name) {
    return logs.resolve(name + ".log");
  }

  /** Runs a command to its end, and returns whether it succeeded. */
  public boolean run(List<String> command, Path log) throws IOException {
    return launch(ProcessSpec.of(command), log).awaitExit() == 0;
  }

  /** Shares a lock with {@link #close}, so that no process can start unseen during Ctrl-C. */
  synchronized ChildProcess launch(ProcessSpec launch, Path log) throws IOException {
    if (closed) {
      throw new IllegalStateException("The servers are shutting down.");
    }
    ChildProcess child = new ChildProcess(launch, root, log);
    children.push(child);
    return child;
  }

  @Override
  public synchronized void close() {
    closed = true;
    while (!children.isEmpty()) {
      children.pop().abort();
    }
    FileUtils.deleteQuietly(root.toFile());
  }
}
