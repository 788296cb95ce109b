package io.rowtide.lake.export;

import static io.rowtide.lake.export.ExportSettings.COMPRESSION;
import static io.rowtide.lake.export.ExportSettings.FORMAT;
import static io.rowtide.lake.export.ExportSettings.PARTITION_COLUMN;
import static io.rowtide.lake.export.ExportSettings.TARGET_PATH;
import static io.rowtide.lake.export.ExportSettings.TARGET_URL;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.LakeSettings;
import io.rowtide.lake.format.FileCompression;
import io.rowtide.lake.objectstore.ObjectStore;
import io.rowtide.lake.objectstore.S3Settings;
import io.rowtide.lake.objectstore.StoreUrl;
import io.rowtide.sink.SinkType;
import io.rowtide.sink.store.InspectableStore;
import io.rowtide.sink.store.InspectableStoreFactory;
import io.rowtide.sink.store.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** The sink whose target is a folder or a bucket of files. */
public final class FileSinkType implements SinkType {
  /** Stands for the tables that have no setting of their own. */
  private static final TableId ANY_TABLE = new TableId("", "");

  @Override
  public List<Setting<?>> settings() {
    return ExportSettings.ALL;
  }

  @Override
  public void checkSettings(Settings settings, Problems problems) {
    S3Settings.check(settings, problems);
    checkPath(settings, ANY_TABLE, problems);
    for (String table : settings.overriddenTables().values()) {
      String[] parts = table.split("\\.", 2);
      checkPath(settings, new TableId(parts[0], parts[1]), problems);
    }
  }

  private static void checkPath(Settings settings, TableId table, Problems problems) {
    PathTemplate path = settings.get(TARGET_PATH, table);
    String key = settings.keyOf(TARGET_PATH, table);
    boolean tablesHaveOwn =
        table.equals(ANY_TABLE)
            && settings.overriddenTables().keySet().stream()
                .anyMatch(override -> override.endsWith(PARTITION_COLUMN.key()));
    if (path.isPartitioned() && settings.get(PARTITION_COLUMN, table).isEmpty() && !tablesHaveOwn) {
      problems.add(
          key,
          "%s has a {part_...} token. Name the date or timestamp column that it stands for in %s."
              .formatted(key, PARTITION_COLUMN.key()));
    }
    if (path.format().isPresent()) {
      checkEnding(settings, table, FORMAT, path.format().get(), problems);
    }
    if (path.compression() != FileCompression.AUTO
        && settings.get(COMPRESSION, table) != FileCompression.AUTO) {
      checkEnding(settings, table, COMPRESSION, path.compression(), problems);
    }
  }

  /** A table's own path overrules a setting for all tables, and is at odds with any other. */
  private static <T> void checkEnding(
      Settings settings, TableId table, Setting<T> setting, T implied, Problems problems) {
    String key = settings.keyOf(setting, table);
    String path = settings.keyOf(TARGET_PATH, table);
    boolean overruled = key.equals(setting.key()) && !path.equals(TARGET_PATH.key());
    if (!overruled
        && !settings.connectSetting(key).isEmpty()
        && !settings.get(setting, table).equals(implied)) {
      problems.add(
          key,
          "%s is %s, and the file name in %s says otherwise. Remove the one, or change the other."
              .formatted(key, settings.connectSetting(key), path));
    }
  }

  @Override
  public void checkTarget(Settings settings, Problems problems) {
    StoreUrl url = settings.get(TARGET_URL);
    try {
      if (!new StoreCalls(settings).run(() -> fences(url.existing(), settings))) {
        problems.add(
            TARGET_URL,
            "The server of %s lets a PUT with If-None-Match replace an object, so two tasks could both write one change. Use a server, or a release of it, that has conditional writes."
                .formatted(url));
      }
    } catch (StoreException failure) {
      problems.add(
          TARGET_URL,
          "Cannot write to %s: %s %s"
              .formatted(
                  url,
                  failure.getMessage(),
                  url.isFolder()
                      ? "It must be a folder that the worker may write to, on a file system that has hard links."
                      : "Check the bucket, s3.endpoint, s3.region and the credentials, which must be allowed to list, get, put and delete objects there."));
    }
  }

  /**
   * Takes each step of a commit, and leaves nothing. Returns whether a second writer is refused.
   */
  private static boolean fences(StoreUrl url, Settings settings) throws IOException {
    String key = "_rowtide-check-" + UUID.randomUUID();
    try (ObjectStore objects = url.open(settings)) {
      objects.list(key);
      objects.create(key, new byte[1]);
      try {
        boolean refused = !objects.create(key, new byte[1]);
        objects.move(key, key + "-moved");
        return refused;
      } finally {
        objects.delete(List.of(key, key + "-moved"));
      }
    }
  }

  @Override
  public InspectableStoreFactory stores(Settings settings) {
    return new InspectableStoreFactory() {
      @Override
      public InspectableStore connect() throws StoreException {
        return new StoreCalls(settings)
            .run(() -> new ExportStore(settings, settings.get(TARGET_URL).open(settings)));
      }

      @Override
      public Duration commitInterval() {
        return settings.get(LakeSettings.COMMIT_INTERVAL);
      }
    };
  }
}
