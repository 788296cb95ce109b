package io.rowtide.console.state;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cluster.UserException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.List;

/** The console's own files, which only its user can read. */
public final class ConsoleStateFolder {
  /** A field that is missing or null is refused, so no record read by it has one. */
  public static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

  private final Path root;

  public ConsoleStateFolder(Path root) {
    this.root = root;
    try {
      Files.createDirectories(
          root, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (IOException e) {
      throw failed(e);
    }
  }

  public Path resolve(String name) {
    return root.resolve(name);
  }

  /** None if there is no such file. */
  public <T> List<T> read(String name, Class<T> type) {
    try {
      return Files.exists(resolve(name))
          ? JSON.readerForListOf(type).readValue(resolve(name).toFile())
          : List.of();
    } catch (IOException damaged) {
      throw new UserException("Cannot read %s. Restore or delete it.".formatted(resolve(name)));
    }
  }

  /** Replaces a file at once. A temporary file is its owner's alone. */
  public void write(String name, Collection<?> values) {
    try {
      Path next = Files.createTempFile(root, name, ".new");
      try {
        JSON.writeValue(next.toFile(), values);
        Files.move(next, resolve(name), StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(next);
      }
    } catch (IOException e) {
      throw failed(e);
    }
  }

  public UncheckedIOException failed(IOException cause) {
    return new UncheckedIOException(
        "Cannot write in %s (%s). Name another folder with --state.".formatted(root, cause), cause);
  }
}
