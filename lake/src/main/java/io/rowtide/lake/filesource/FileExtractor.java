package io.rowtide.lake.filesource;

import static java.util.stream.Collectors.toMap;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.AllowedFolders;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.objectstore.ObjectStore;
import io.rowtide.lake.objectstore.StoreUrl;
import io.rowtide.lake.objectstore.StoredObject;
import io.rowtide.lake.storage.LakeFailures;
import io.rowtide.sink.store.StoreException;
import io.rowtide.source.method.extract.ExtractSettings;
import io.rowtide.source.method.extract.Extractor;
import io.rowtide.source.method.extract.spool.ExtractException;
import io.rowtide.source.method.extract.spool.RecordCollector;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.settings.SourceSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Reads a table's files once they are whole. A bookmark is a file's key and its stamp, so files
 * that have not changed are not read again.
 */
final class FileExtractor implements Extractor {
  private static final Logger log = LoggerFactory.getLogger(FileExtractor.class);
  private static final String SOURCE_FILE = "_source_file";

  private final Settings settings;
  private final StoreUrl url;
  private final ObjectStore store;

  FileExtractor(Settings settings) {
    this.settings = settings;
    url = settings.get(FileSourceSettings.URL);
    store = url.open(settings);
  }

  @Override
  public Optional<Map<String, String>> extract(
      TableId table, Extent extent, Map<String, String> bookmarks, RecordCollector collector)
      throws ExtractException, InterruptedException {
    boolean incremental = ExtractSettings.mode(settings, table) == QuerySettings.Mode.INCREMENTAL;
    List<StoredObject> files = list(table);
    if (files.isEmpty() && !(incremental && collector.hasColumns())) {
      throw new ExtractException(
          ExtractException.Cause.NO_DATA,
          "no file in %s matches %s.".formatted(url, pattern(table).typed()),
          ExtractException.manual("put its files there"),
          ExtractException.set(FileSourceSettings.PATH, "<its files>"));
    }
    LoadedFiles loaded = new LoadedFiles(bookmarks, url.isFolder());
    List<StoredObject> listed = files;
    if (incremental) {
      // The newest file wins, so one that comes late is followed again by those newer than it.
      boolean hasKey = !settings.get(SourceSettings.KEY_COLUMNS, table).isEmpty();
      files =
          files.stream()
              .dropWhile(loaded::has)
              .filter(file -> hasKey || !loaded.has(file))
              .toList();
    }
    if (extent == Extent.CHANGES
        ? files.isEmpty()
        : !bookmarks.isEmpty() && stamps(listed).equals(bookmarks)) {
      return Optional.empty();
    }
    if (incremental) {
      collector.namePartsIn(SOURCE_FILE);
    }
    if (extent == Extent.SAMPLE) {
      read(table, files, loaded, collector);
      return Optional.of(Map.of());
    }
    if (settle(table, files)) {
      files = stillAsListed(table, files, incremental);
    }
    try {
      read(table, files, loaded, collector);
    } catch (ExtractException maybeHalfWritten) {
      requireAsListed(table, files, incremental);
      throw maybeHalfWritten;
    }
    requireAsListed(table, files, incremental);
    return Optional.of(incremental ? loaded.with(files, listed) : stamps(files));
  }

  /** Waits until the newest file could be whole. Returns whether it has had to. */
  private boolean settle(TableId table, List<StoredObject> files) throws InterruptedException {
    if (files.isEmpty()) {
      return false;
    }
    StoredObject newest = files.get(files.size() - 1);
    long age = Math.max(0, Duration.between(newest.modified(), Instant.now()).toMillis());
    long wait = settings.get(FileSourceSettings.SETTLE, table).toMillis() - age;
    if (wait > 0) {
      log.info("Waiting {} ms to see whether {} is still being written.", wait, newest.key());
      Thread.sleep(wait);
    }
    return wait > 0;
  }

  /** In incremental mode, a file that is still being written holds up no other. */
  private List<StoredObject> stillAsListed(
      TableId table, List<StoredObject> files, boolean incremental) throws ExtractException {
    Map<String, String> now = incremental ? stamps(list(table)) : Map.of();
    List<StoredObject> whole =
        files.stream().filter(file -> file.stamp().equals(now.get(file.key()))).toList();
    if (whole.isEmpty()) {
      requireAsListed(table, files, incremental);
      return files;
    }
    return whole;
  }

  /** A new file may be part of a new export. */
  private void requireAsListed(TableId table, List<StoredObject> files, boolean incremental)
      throws ExtractException {
    Map<String, String> then = stamps(files);
    Map<String, String> now = stamps(list(table));
    Optional<String> changed =
        Stream.concat(then.keySet().stream(), incremental ? Stream.empty() : now.keySet().stream())
            .filter(key -> !Objects.equals(then.get(key), now.get(key)))
            .findAny();
    if (changed.isPresent()) {
      throw ExtractException.outage(
          "its files are still being written, such as %s.".formatted(changed.get()),
          ExtractException.manual(
              "have each file written under a name that ends in .tmp, and then renamed"));
    }
  }

  private void read(
      TableId table, List<StoredObject> files, LoadedFiles loaded, RecordCollector collector)
      throws ExtractException {
    SourceFileReader reader = new SourceFileReader(settings, table, collector);
    for (StoredObject file : files) {
      if (collector.isFull()) {
        return;
      } else if (url.isFolder() && !AllowedFolders.contain(Path.of(url.path(), file.key()))) {
        throw ExtractException.refused(
            "%s is a link to a place that this worker may not read.".formatted(file.key()),
            ExtractException.manual("remove the link"));
      }
      collector.setRepeating(loaded.has(file));
      try {
        reader.read(new SourceFile(store, file));
      } catch (SourceFile.StoreFailure failure) {
        throw unreachable(failure);
      }
    }
    reader.finish();
  }

  /** The oldest comes first. */
  private List<StoredObject> list(TableId table) throws ExtractException {
    FilePattern pattern = pattern(table);
    try {
      if (url.isFolder() && !Files.isDirectory(Path.of(url.path()))) {
        throw ExtractException.refused(
            "%s is not a folder.".formatted(url),
            ExtractException.manual(
                "make or mount that folder, or name the files' folder in connection.url"));
      }
      return store.objects(pattern.prefix(), pattern::mayBeIn).stream()
          .filter(file -> pattern.matches(file.key()))
          .sorted(Comparator.comparing(StoredObject::modified).thenComparing(StoredObject::key))
          .toList();
    } catch (IOException | SdkException | InvalidPathException failure) {
      throw unreachable(failure);
    }
  }

  private ExtractException unreachable(Exception failure) {
    StoreException worded = new LakeFailures(settings.withPrefix("s3.")).translate(failure);
    return new ExtractException(
        worded.isTransient() ? ExtractException.Cause.OUTAGE : ExtractException.Cause.REFUSED,
        "%s cannot be read: %s".formatted(url, worded.getMessage()),
        ExtractException.manual(
            "check connection.url, and that the worker may list and read its files"));
  }

  private FilePattern pattern(TableId table) {
    return settings.get(FileSourceSettings.PATH, table).orElseThrow();
  }

  private static Map<String, String> stamps(List<StoredObject> files) {
    return files.stream().collect(toMap(StoredObject::key, StoredObject::stamp));
  }

  @Override
  public void close() {
    store.close();
  }
}
