package io.rowtide.lake.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.change.TableId;
import io.rowtide.lake.objectstore.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The numbered versions of exports' manifests, by which files are committed.
 *
 * <ol>
 *   <li>A writer stages its files in the ledger's folder, under names that are its alone.
 *   <li>It creates the next version, which fails if another has. This is the commit.
 *   <li>The staged files are moved into place, and those that they replace are removed.
 * </ol>
 *
 * <p>Whoever reads a version finishes its third step first, so no version follows an unfinished
 * one. A move takes its staged file away, so a stale task that wakes up has nothing to publish.
 */
final class ManifestLog {
  private static final String PREFIX = "_v";
  private static final String MANIFEST = ".ledger";

  /** Lies beside a version until the files that it replaces have gone. */
  private static final String REMOVING = ".removing";

  private static final Pattern NAME = Pattern.compile("(.*/)" + PREFIX + "(\\d{12})([^/]*)");

  /** So that a listing which overlaps a commit finds one. */
  private static final int VERSIONS_KEPT = 3;

  private record Cached(String stamp, String json) {}

  private final ObjectStore objects;
  private final Map<String, Cached> cached = new HashMap<>();

  /** For each folder, the export's id and the last version that is known to be finished. */
  private final Map<String, String> finished = new HashMap<>();

  ManifestLog(ObjectStore objects) {
    this.objects = objects;
  }

  /** The last version in a folder, with its files in place. Takes the mirror for a first one. */
  Manifest latest(String folder, TableId mirror) throws IOException {
    while (true) {
      Manifest last = beneath(folder + PREFIX).get(folder);
      if (last == null) {
        return Manifest.first(folder, mirror);
      } else if (finish(last)) {
        return last;
      }
    }
  }

  /** The last version in each folder that has keys with a prefix. It may be unfinished. */
  SortedMap<String, Manifest> beneath(String prefix) throws IOException {
    SortedMap<String, Manifest> found = new TreeMap<>();
    SortedMap<String, String> listed = objects.list(prefix);
    for (Map.Entry<String, Long> last : lastVersions(listed.keySet()).entrySet()) {
      String folder = last.getKey();
      String key = name(folder, last.getValue()) + MANIFEST;
      String stamp = key + " " + listed.get(key);
      Cached known = cached.get(folder);
      if (known == null || !known.stamp().equals(stamp)) {
        Optional<byte[]> json = objects.get(key);
        if (json.isEmpty()) {
          return beneath(prefix);
        }
        known = new Cached(stamp, new String(json.get(), UTF_8));
        cached.put(folder, known);
      }
      found.put(folder, Manifest.parse(folder, last.getValue(), known.json()));
    }
    return found;
  }

  /** A new key for a file that the next version is to have. */
  static String stagingKey(Manifest manifest) {
    return name(manifest.folder, manifest.version + 1) + "-" + UUID.randomUUID() + ".staged";
  }

  /**
   * Makes a manifest that {@link #latest} gave the next version. If that is not certain to have
   * happened, it returns false or throws, and the staged files must be left where they are.
   */
  boolean commit(Manifest next) throws IOException {
    next.version++;
    String name = name(next.folder, next.version);
    if (!next.remove.isEmpty()) {
      objects.create(name + REMOVING, new byte[0]);
    }
    if (!objects.create(name + MANIFEST, next.toJson())) {
      return false;
    }
    // A task that has slept for long can create a version anew, after it was cleared away.
    Set<String> listed = objects.list(next.folder + PREFIX).keySet();
    if (!finish(next, listed)) {
      return false;
    }
    objects.delete(leftovers(next, listed));
    return true;
  }

  /**
   * Puts a version's files in place, and then has it forget that work. Returns false if a later
   * version has followed it.
   */
  boolean finish(Manifest manifest) throws IOException {
    if (mark(manifest).equals(finished.get(manifest.folder))
        || (manifest.publish.isEmpty() && manifest.remove.isEmpty())) {
      manifest.publish.clear();
      manifest.remove.clear();
      return true;
    }
    // The listing that found the version may have passed its files before they were there.
    return finish(manifest, objects.list(manifest.folder + PREFIX).keySet());
  }

  private boolean finish(Manifest manifest, Set<String> listed) throws IOException {
    if (lastVersions(listed).getOrDefault(manifest.folder, 0L) != manifest.version) {
      return false;
    }
    for (Map.Entry<String, String> file : manifest.publish.entrySet()) {
      if (listed.contains(file.getKey())) {
        objects.move(file.getKey(), file.getValue());
      }
    }
    String removing = name(manifest.folder, manifest.version) + REMOVING;
    if (listed.contains(removing)) {
      objects.delete(manifest.remove);
      objects.delete(List.of(removing));
    }
    finished.put(manifest.folder, mark(manifest));
    listed.removeAll(manifest.publish.keySet());
    manifest.publish.clear();
    manifest.remove.clear();
    return true;
  }

  /** Old versions, and the files that were staged for a version which others have taken. */
  private static List<String> leftovers(Manifest last, Set<String> listed) {
    Set<String> needed = last.staged.stream().map(Manifest.Staged::key).collect(Collectors.toSet());
    List<String> leftovers = new ArrayList<>();
    for (String key : listed) {
      Matcher name = NAME.matcher(key);
      if (name.matches() && name.group(1).equals(last.folder) && !needed.contains(key)) {
        long age = last.version - Long.parseLong(name.group(2));
        // A rival may still be making its own manifest of this version, under a longer name.
        if (age >= (name.group(3).startsWith(MANIFEST) ? VERSIONS_KEPT : 0)) {
          leftovers.add(key);
        }
      }
    }
    return leftovers;
  }

  private static Map<String, Long> lastVersions(Set<String> keys) {
    Map<String, Long> last = new TreeMap<>();
    for (String key : keys) {
      Matcher name = NAME.matcher(key);
      if (name.matches() && name.group(3).equals(MANIFEST)) {
        last.merge(name.group(1), Long.parseLong(name.group(2)), Math::max);
      }
    }
    return last;
  }

  private static String mark(Manifest manifest) {
    return manifest.id + " " + manifest.version;
  }

  private static String name(String folder, long version) {
    return folder + PREFIX + String.format(Locale.ROOT, "%012d", version);
  }
}
