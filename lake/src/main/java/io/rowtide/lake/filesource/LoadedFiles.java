package io.rowtide.lake.filesource;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.Digest;
import io.rowtide.lake.objectstore.StoredObject;
import io.rowtide.source.method.extract.Extractor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The files that incremental mode has loaded. The index has them all, and the offset has the
 * oldest: to read an old file again would undo the changes of a newer one that has been taken away.
 */
final class LoadedFiles {
  private static final int MOST_IN_OFFSET = 200;

  private final Map<String, String> indexed;
  private final Set<String> digests;

  private final boolean isFolder;

  LoadedFiles(Map<String, String> bookmarks, boolean isFolder) {
    this.isFolder = isFolder;
    indexed = bookmarks;
    digests = Set.copyOf(List.of(bookmarks.getOrDefault(Extractor.DURABLE, "").split(" ", -1)));
  }

  boolean has(StoredObject file) {
    String digest = digest(file);
    return digest.equals(indexed.get(file.key())) || digests.contains(digest);
  }

  /** The bookmarks once some of the listed files, which come oldest first, are loaded too. */
  Map<String, String> with(List<StoredObject> read, List<StoredObject> listed) {
    Set<StoredObject> added = Set.copyOf(read);
    List<StoredObject> loaded =
        listed.stream().filter(file -> added.contains(file) || has(file)).toList();
    Map<String, String> bookmarks = new HashMap<>();
    loaded.forEach(file -> bookmarks.put(file.key(), digest(file)));
    bookmarks.put(
        Extractor.DURABLE,
        loaded.stream().limit(MOST_IN_OFFSET).map(this::digest).collect(joining(" ")));
    return bookmarks;
  }

  /** A folder's stamps have the device's number, which another mount changes. */
  private String digest(StoredObject file) {
    return Digest.base64(10, file.key(), file.size(), isFolder ? file.modified() : file.stamp());
  }
}
