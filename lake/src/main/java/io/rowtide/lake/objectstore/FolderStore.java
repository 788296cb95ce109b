package io.rowtide.lake.objectstore;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/** A folder of the local disk, which need not exist yet. */
final class FolderStore implements ObjectStore {
  private final Path root;

  FolderStore(Path root) {
    this.root = root;
  }

  @Override
  public List<StoredObject> objects(String prefix, Predicate<String> folders) throws IOException {
    List<StoredObject> found = new ArrayList<>();
    String folder = prefix.substring(0, prefix.lastIndexOf('/') + 1);
    if (Files.isDirectory(root.resolve(folder))) {
      gather(folder, prefix, folders, found);
    }
    return found;
  }

  @Override
  public InputStream open(String key, long from) throws IOException {
    return Channels.newInputStream(FileChannel.open(root.resolve(key)).position(from));
  }

  private void gather(
      String folder, String prefix, Predicate<String> folders, List<StoredObject> found)
      throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(root.resolve(folder))) {
      for (Path entry : entries) {
        String key = folder + entry.getFileName();
        if (!key.startsWith(prefix)) {
          continue;
        }
        try {
          BasicFileAttributes file = Files.readAttributes(entry, BasicFileAttributes.class);
          if (file.isDirectory() && folders.test(key + "/")) {
            gather(key + "/", prefix, folders, found);
          } else if (file.isRegularFile()) {
            String stamp = file.size() + " " + file.lastModifiedTime() + " " + file.fileKey();
            found.add(
                new StoredObject(key, file.size(), file.lastModifiedTime().toInstant(), stamp));
          }
        } catch (NoSuchFileException gone) {
          // Another task has just moved it.
        }
      }
    }
  }

  @Override
  public boolean exists(String key) {
    return Files.exists(root.resolve(key));
  }

  @Override
  public Optional<byte[]> get(String key) throws IOException {
    try {
      return Optional.of(Files.readAllBytes(root.resolve(key)));
    } catch (NoSuchFileException gone) {
      return Optional.empty();
    }
  }

  @Override
  public void read(String key, FileUser reader) throws IOException {
    reader.use(root.resolve(key).toRealPath());
  }

  /** A rename would replace another's file, and a link does not. */
  @Override
  public boolean create(String key, byte[] content) throws IOException {
    Path file = draft(key);
    Path whole = file.resolveSibling(file.getFileName() + "-" + UUID.randomUUID());
    try {
      sync(Files.write(whole, content));
      Files.createLink(file, whole);
    } catch (FileAlreadyExistsException taken) {
      return false;
    } finally {
      Files.deleteIfExists(whole);
    }
    sync(parent(file));
    return true;
  }

  @Override
  public Path draft(String key) throws IOException {
    Path file = root.resolve(key);
    makeFolder(parent(file));
    return file;
  }

  @Override
  public void keep(String key, Path draft) throws IOException {
    sync(draft);
    sync(parent(draft));
  }

  @Override
  public void move(String from, String to) throws IOException {
    Path target = draft(to);
    try {
      Files.move(root.resolve(from), target, StandardCopyOption.ATOMIC_MOVE);
    } catch (NoSuchFileException missing) {
      if (exists(from)) {
        throw missing;
      }
    }
    sync(parent(target));
  }

  @Override
  public void delete(Collection<String> keys) throws IOException {
    Set<Path> changed = new HashSet<>();
    for (String key : keys) {
      if (Files.deleteIfExists(root.resolve(key))) {
        changed.add(parent(root.resolve(key)));
      }
    }
    for (Path folder : changed) {
      sync(folder);
    }
  }

  @Override
  public void close() {}

  private static void makeFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      makeFolder(parent(folder));
      Files.createDirectories(folder);
      sync(parent(folder));
    }
  }

  private static Path parent(Path path) {
    return Objects.requireNonNull(path.getParent());
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
