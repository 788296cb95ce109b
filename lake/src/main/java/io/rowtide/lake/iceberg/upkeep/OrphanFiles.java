package io.rowtide.lake.iceberg.upkeep;

import io.rowtide.core.change.TableId;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.catalog.MirrorProperties;
import io.rowtide.lake.iceberg.catalog.StreamRecord;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.iceberg.write.StagedRefresh;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;

/**
 * Deletes the files that the sink wrote for a table and that no snapshot has, as when a task was
 * killed before its commit.
 *
 * <p>It lists the files, fences the table, and only then reads which of them the table has. A
 * commit that is under way has either landed by then or never will, so no clock decides what is
 * safe.
 */
public final class OrphanFiles {
  /** The suspects' locations by their names, since a location can be spelled in several ways. */
  private final Map<String, String> suspects = new HashMap<>();

  /** The manifests, and lists of them, that have been read. */
  private final Set<String> read = new HashSet<>();

  private OrphanFiles() {}

  /** Deletes those that were written before a time. A commit that has written one starts again. */
  public static void delete(LakeCatalog catalog, TableId mirror, long beforeMs) {
    TableVersion first = catalog.load(mirror);
    if (first == null || !SnapshotExpiry.isAllowed(first)) {
      return;
    }
    OrphanFiles orphans = new OrphanFiles();
    orphans.list(first, beforeMs);
    orphans.spareFilesOf(first);
    if (orphans.suspects.isEmpty()) {
      return;
    }
    Predicate<TableVersion> isSame = now -> now.filePrefix().equals(first.filePrefix());
    TableVersion fenced =
        catalog.commit(first, isSame, TableVersion::fence) ? catalog.load(mirror) : null;
    if (fenced == null || !isSame.test(fenced)) {
      throw new CommitFailedException("other writers keep changing the table");
    }
    orphans.spareFilesOf(fenced);
    orphans.suspects.values().forEach(fenced.table().io()::deleteFile);
  }

  private void list(TableVersion version, long beforeMs) {
    Table table = version.table();
    if (table.io() instanceof SupportsPrefixOperations files) {
      String prefix = version.filePrefix();
      for (String folder :
          List.of(
              folder(table, TableProperties.WRITE_DATA_LOCATION, "data"),
              folder(table, TableProperties.WRITE_METADATA_LOCATION, "metadata"))) {
        for (FileInfo file : files.listPrefix(folder)) {
          if (nameOf(file.location()).startsWith(prefix) && file.createdAtMillis() < beforeMs) {
            suspects.put(nameOf(file.location()), file.location());
          }
        }
      }
    }
  }

  /** The oldest snapshot comes first. It has most of the old files, so few others need be read. */
  private void spareFilesOf(TableVersion version) {
    Table table = version.table();
    for (StreamRecord record : MirrorProperties.all(version)) {
      new StagedRefresh(table, record.staged()).locations().forEach(this::spare);
    }
    for (Snapshot snapshot : table.snapshots()) {
      if (isToBeRead(snapshot.manifestListLocation())) {
        for (ManifestFile manifest : snapshot.allManifests(table.io())) {
          if (isToBeRead(manifest.path())) {
            spareFilesIn(table, manifest);
          }
        }
      }
    }
  }

  private boolean isToBeRead(String location) {
    spare(location);
    return !suspects.isEmpty() && read.add(location);
  }

  private void spareFilesIn(Table table, ManifestFile manifest) {
    try (ManifestReader<? extends ContentFile<?>> files =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, table.io(), table.specs())
            : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
      files.select(List.of("file_path")).forEach(file -> spare(file.location()));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void spare(String location) {
    suspects.remove(nameOf(location));
  }

  private static String folder(Table table, String property, String usual) {
    String inTable = table.location().replaceFirst("/*$", "/") + usual;
    return table.properties().getOrDefault(property, inTable).replaceFirst("/*$", "/");
  }

  private static String nameOf(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }
}
