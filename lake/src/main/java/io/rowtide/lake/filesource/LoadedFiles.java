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

  private final Map<String, String> stamps;
  private final Set<String> digests;

  LoadedFiles(Map<String, String> bookmarks) {
    stamps = bookmarks;
    digests = Set.copyOf(List.of(bookmarks.getOrDefault(Extractor.DURABLE, "").split(" ", -1)));
  }

  boolean has(StoredObject file) {
    return file.stamp().equals(stamps.get(file.key())) || digests.contains(digest(file));
  }

  /** The bookmarks once some of the listed files, which come oldest first, are loaded too. */
  Map<String, String> with(List<StoredObject> read, List<StoredObject> listed) {
    Set<StoredObject> added = Set.copyOf(read);
    List<StoredObject> loaded =
        listed.stream().filter(file -> added.contains(file) || has(file)).toList();
    Map<String, String> bookmarks = new HashMap<>();
    loaded.forEach(file -> bookmarks.put(file.key(), file.stamp()));
    bookmarks.put(
        Extractor.DURABLE,
        loaded.stream().limit(MOST_IN_OFFSET).map(LoadedFiles::digest).collect(joining(" ")));
    return bookmarks;
  }

  private static String digest(StoredObject file) {
    return Digest.base64(10, file.key(), file.stamp());
  }
}
