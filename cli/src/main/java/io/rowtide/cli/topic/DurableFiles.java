package io.rowtide.cli.topic;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;

/** Writes that outlast a loss of power. */
public final class DurableFiles {
  private DurableFiles() {}

  /** Cuts a file off at a place, and writes there. It makes the file and its folders if need be. */
  public static void write(Path file, long position, byte[] bytes) throws IOException {
    boolean isNew = Files.notExists(file);
    createFolder(parent(file));
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      channel.truncate(position).position(position);
      Channels.newOutputStream(channel).write(bytes);
      channel.force(false);
    }
    if (isNew) {
      sync(parent(file));
    }
  }

  /** A crash leaves the file either as it was or with all of these bytes. */
  public static void replace(Path file, byte[] bytes) throws IOException {
    Path next = file.resolveSibling(file.getFileName() + ".new");
    write(next, 0, bytes);
    Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    sync(parent(file));
  }

  private static void createFolder(Path folder) throws IOException {
    if (Files.notExists(folder)) {
      createFolder(parent(folder));
      Files.createDirectories(folder);
      sync(parent(folder));
    }
  }

  private static void sync(Path folder) throws IOException {
    try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }

  private static Path parent(Path path) {
    return Objects.requireNonNull(path.getParent());
  }
}
