package io.rowtide.lake.iceberg;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.iceberg.catalog.CatalogConfig;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.iceberg.settings.IcebergSettings;
import io.rowtide.lake.storage.LakeFailures;
import io.rowtide.lake.storage.LocalFileIO;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.iceberg.io.FileIO;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Finds what a lake lacks for a sink: a catalog that answers, and a place that it can write to. */
final class IcebergValidator {
  private IcebergValidator() {}

  static void check(Settings settings, LakeFailures failures, Problems problems) {
    checkFolder(IcebergSettings.indexFolder(settings), IcebergSettings.INDEX_DIR, problems);
    CatalogConfig config = CatalogConfig.of(settings);
    String warehouse = settings.get(IcebergSettings.WAREHOUSE);
    try (LakeCatalog catalog = new LakeCatalog(config)) {
      TargetName name = settings.get(IcebergSettings.TARGET_TABLE);
      String namespace =
          name.schema().isEmpty() || !name.hasFixedSchema()
              ? IcebergStore.DEFAULT_NAMESPACE
              : name.schema();
      TableVersion ledger = catalog.load(new TableId(namespace, NamingRules.LEDGER));
      if (LocalFileIO.takes(warehouse)) {
        checkFolder(LocalFileIO.pathOf(warehouse), IcebergSettings.WAREHOUSE, problems);
      } else if (ledger != null) {
        probe(ledger.table().io(), ledger.metadata().location(), failures, problems);
      } else if (settings.get(IcebergSettings.TYPE) != IcebergSettings.CatalogType.REST) {
        // A REST catalog may lend its keys to the bucket only for a table that exists.
        try (FileIO files = config.openFiles()) {
          probe(files, warehouse.replaceFirst("/+$", ""), failures, problems);
        }
      }
    } catch (IOException | RuntimeException failure) {
      if (failure instanceof S3Exception) {
        refuseBucket(warehouse, failures.translate(failure), problems);
        return;
      }
      problems.add(
          config.sqliteFile().isPresent() ? IcebergSettings.WAREHOUSE : IcebergSettings.URI,
          "Cannot use the catalog: %s Check %s, %s and the login."
              .formatted(
                  failures.translate(failure).getMessage(),
                  IcebergSettings.TYPE.key(),
                  IcebergSettings.URI.key()));
    }
  }

  /** Writes, reads and deletes a small file. */
  private static void probe(FileIO files, String folder, LakeFailures failures, Problems problems) {
    String location = folder + "/_rowtide_probe_" + UUID.randomUUID();
    try {
      try (OutputStream out = files.newOutputFile(location).createOrOverwrite()) {
        out.write(0);
      }
      try (InputStream in = files.newInputFile(location).newStream()) {
        in.readAllBytes();
      }
      files.deleteFile(location);
    } catch (IOException | RuntimeException failure) {
      refuseBucket(folder, failures.translate(failure), problems);
    }
  }

  private static void refuseBucket(String folder, StoreException failure, Problems problems) {
    problems.add(
        IcebergSettings.WAREHOUSE,
        "Cannot write, read and delete a file in %s: %s Check that the bucket exists, and that the key in iceberg.catalog.s3.access-key-id, or the worker's own, has those rights."
            .formatted(folder, failure.getMessage()));
  }

  /** It makes no folder, since a config that is only checked may never be used. */
  private static void checkFolder(Path folder, Setting<?> setting, Problems problems) {
    Path existing = folder;
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
      problems.add(
          setting,
          "The worker cannot write in %s. Make it a folder that the worker's user can write in, or set %s to one."
              .formatted(existing, setting.key()));
    }
  }
}
