package io.rowtide.lake.objectstore;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The files beneath a folder, or beneath a prefix of a bucket. A key is a relative path with
 * slashes. What a call has written is durable when it returns.
 */
public interface ObjectStore extends AutoCloseable {
  /** Work on a file of the local disk. */
  interface FileUser {
    void use(Path file) throws IOException;
  }

  /** The keys that begin with some text, each with a stamp that changes when its file does. */
  default SortedMap<String, String> list(String prefix) throws IOException {
    SortedMap<String, String> stamps = new TreeMap<>();
    objects(prefix, folder -> true).forEach(object -> stamps.put(object.key(), object.stamp()));
    return stamps;
  }

  /** The same files, in no order. Those of a folder whose key fails the test may be left out. */
  List<StoredObject> objects(String prefix, Predicate<String> folders) throws IOException;

  /** Reads a file, which must exist, from a position. */
  InputStream open(String key, long from) throws IOException;

  boolean exists(String key) throws IOException;

  /** Empty if there is no such file. */
  Optional<byte[]> get(String key) throws IOException;

  /** Lends a file, which must exist, for reading. */
  void read(String key, FileUser reader) throws IOException;

  /** Makes a whole file appear, unless the key is taken. Returns whether it has. */
  boolean create(String key, byte[] content) throws IOException;

  /** Where to write a new file, which {@link #keep} then stores. It may show before it is whole. */
  Path draft(String key) throws IOException;

  void keep(String key, Path draft) throws IOException;

  /**
   * Has a whole file appear under another key, in place of any that is there, and then removes it.
   * It does nothing if the file is gone.
   */
  void move(String from, String to) throws IOException;

  /** Passes over a key that has no file. */
  void delete(Collection<String> keys) throws IOException;

  @Override
  void close();
}
