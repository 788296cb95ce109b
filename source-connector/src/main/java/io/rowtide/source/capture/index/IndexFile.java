package io.rowtide.source.capture.index;

import io.rowtide.core.Digest;
import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.memory.MemoryBudget;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.OffsetCipher;
import io.rowtide.source.settings.SourceSettings;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.kafka.connect.errors.ConnectException;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.h2.mvstore.type.ByteArrayDataType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connector's indexes, in one disposable file, which is encrypted if the source masks. A table's
 * is trusted after a restart only if the offset names this file, and the file was closed at the
 * table's stored position, or past it by changes that will come again.
 */
public final class IndexFile {
  private static final Logger log = LoggerFactory.getLogger(IndexFile.class);
  private static final String ABOUT = "about";
  private static final String BOOKMARKS = " bookmarks";
  private static final String ID = "id";
  private static final String CLOSED = "closed";

  private final Path path;
  private final char @Nullable [] key;
  private final MVStore store;
  private final String id;

  /**
   * For each table: its last position, whether it is whole, its pass, and its last reading, when
   * the file closed.
   */
  private final Map<String, String> stamps;

  /** The file that an offset names by this id, if it is here; else a new one. */
  public IndexFile(Settings settings, String wantedId) {
    Path plain = path(settings, false);
    Path encrypted = path(settings, true);
    key = OffsetCipher.of(settings).fileKey().orElse(null);
    path = key == null ? plain : encrypted;
    long budget = Math.min(settings.get(SourceSettings.BUFFER_BYTES), MemoryBudget.WORKER.share());
    try {
      createFolder(settings);
      if (key != null && Files.exists(plain)) {
        encrypt(plain, budget);
      }
      Files.deleteIfExists(key == null ? encrypted : plain);
      Map<String, String> found = about(budget);
      boolean ours = wantedId.equals(found.get(ID));
      id = ours ? wantedId : UUID.randomUUID().toString();
      stamps = ours && found.containsKey(CLOSED) ? found : Map.of();
      if (stamps.isEmpty()) {
        createEmpty();
      }
      store = open(path, key, budget);
      writeAbout(Map.of(ID, id));
    } catch (IOException | MVStoreException failure) {
      throw explain(settings, failure);
    }
  }

  private static Path path(Settings settings, boolean encrypted) {
    String name =
        Digest.hex(16, settings.connectSetting("name"), settings.get(SourceSettings.TOPIC_PREFIX));
    return folder(settings).resolve(name + (encrypted ? ".encrypted" : ".index"));
  }

  private static Path folder(Settings settings) {
    String chosen = settings.get(SourceSettings.INDEX_DIR);
    return chosen.isEmpty()
        ? Path.of(
            System.getProperty("java.io.tmpdir"),
            "rowtide-" + Digest.hex(8, System.getProperty("user.name")))
        : Path.of(chosen).toAbsolutePath();
  }

  private static Path createFolder(Settings settings) throws IOException {
    return Files.createDirectories(
        folder(settings),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /** An empty file in the index's folder, which is gone once it is closed or its process ends. */
  public static FileChannel scratch(Settings settings) throws IOException {
    return FileChannel.open(
        Files.createTempFile(createFolder(settings), "", ".scratch"),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }

  public static void checkFolder(Settings settings, Problems problems) {
    try {
      Path existing = folder(settings);
      while (!Files.exists(existing) && existing.getParent() != null) {
        existing = existing.getParent();
      }
      if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
        problems.add(
            SourceSettings.INDEX_DIR,
            "The worker cannot write in %s. Set index.dir to a folder that every worker can write in."
                .formatted(existing));
      }
    } catch (InvalidPathException malformed) {
      problems.add(
          SourceSettings.INDEX_DIR, "index.dir is not a path. Name a folder on the workers.");
    }
  }

  /** A file that is damaged, or that a stale task still holds, is as good as none. */
  private Map<String, String> about(long budget) {
    if (!Files.exists(path)) {
      return Map.of();
    }
    try (MVStore earlier = open(path, key, budget)) {
      return Map.copyOf(earlier.<String, String>openMap(ABOUT));
    } catch (MVStoreException unusable) {
      log.warn("Cannot open {}, so it is made anew: {}", path, unusable.getMessage());
      return Map.of();
    }
  }

  private void createEmpty() throws IOException {
    Files.deleteIfExists(path);
    Files.createFile(
        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }

  /** Takes over the index that was kept while the source masked nothing. */
  private void encrypt(Path plain, long budget) throws IOException {
    createEmpty();
    try (MVStore from = open(plain, null, budget);
        MVStore to = open(path, key, budget)) {
      for (String name : from.getMapNames()) {
        if (name.equals(ABOUT) || name.endsWith(BOOKMARKS)) {
          to.<String, String>openMap(name).putAll(from.<String, String>openMap(name));
        } else {
          map(to, name).putAll(map(from, name));
        }
      }
    } catch (MVStoreException unusable) {
      log.warn("Cannot open {}, so it is made anew: {}", plain, unusable.getMessage());
      Files.deleteIfExists(path);
    }
  }

  private static MVStore open(Path file, char @Nullable [] key, long budget) {
    int megabytes = (int) Math.min(1024, Math.max(1, (budget / 8) >> 20));
    MVStore.Builder builder =
        new MVStore.Builder()
            .fileName(file.toString())
            .cacheSize(megabytes)
            .autoCommitBufferSize(megabytes << 10);
    // The store wipes the key that it is given.
    MVStore opened = (key == null ? builder : builder.encryptionKey(key.clone())).open();
    // Nothing is recovered after a crash, so old pages need not be kept.
    opened.setRetentionTime(0);
    return opened;
  }

  private void writeAbout(Map<String, String> facts) {
    Map<String, String> about = store.openMap(ABOUT);
    about.clear();
    about.putAll(facts);
    store.commit();
    store.sync();
  }

  public String id() {
    return id;
  }

  /** A table's index, which is empty unless it was closed at this position. */
  public TableIndex table(TableId table, Position last) {
    String name = nameOf(table);
    String[] stamp = stamps.getOrDefault(name, "").split(" ", -1);
    boolean current =
        stamp.length > 1
            && !last.equals(Position.START)
            && !last.isAfter(Position.parse(stamp[0]))
            && !Position.parse(stamp[stamp.length > 3 ? 3 : 0]).isAfter(last);
    TableIndex index =
        new TableIndex(
            map(store, name),
            map(store, name + " counts"),
            store.<String, String>openMap(name + BOOKMARKS),
            current && Boolean.parseBoolean(stamp[1]),
            current ? Integer.parseInt(stamp[2]) : 0);
    index.setLastScanned(last);
    if (!current) {
      index.clear();
    }
    return index;
  }

  private static MVMap<byte[], byte[]> map(MVStore store, String name) {
    return store.openMap(
        name,
        new MVMap.Builder<byte[], byte[]>()
            .keyType(ByteArrayDataType.INSTANCE)
            .valueType(ByteArrayDataType.INSTANCE)
            .singleWriter());
  }

  private static String nameOf(TableId table) {
    return Digest.hex(32, table.schema(), table.name());
  }

  /** One table's index, and the position of the last event that it has noted. */
  public record Reached(TableId table, Position last, TableIndex index) {}

  /** Closes the file so that a later task can trust it. It vouches for these tables only. */
  public void close(List<Reached> tables) {
    Map<String, String> facts = new HashMap<>(Map.of(ID, id, CLOSED, ""));
    for (Reached table : tables) {

      facts.put(
          nameOf(table.table()),
          "%s %s %s %s"
              .formatted(
                  table.last(),
                  table.index().isWhole(),
                  table.index().pass(),
                  table.index().lastScanned()));
    }
    try {
      writeAbout(facts);
      store.close();
    } catch (MVStoreException failure) {
      log.warn(
          "Cannot close {}, so the next comparison will be a snapshot: {}",
          path,
          failure.getMessage());
      abandon();
    }
  }

  public void abandon() {
    store.closeImmediately();
  }

  /** Says what to do about a failure of a connector's file. */
  public static ConnectException explain(Settings settings, Exception failure) {
    Path path = path(settings, OffsetCipher.of(settings).fileKey().isPresent());
    return new ConnectException(
        "Cannot use the index file %s: %s. Set index.dir to a folder that the worker can write in, with about 100 bytes free for each row, and restart the task; nothing is lost."
            .formatted(path, Objects.requireNonNullElse(failure.getCause(), failure)));
  }
}
