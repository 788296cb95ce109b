package io.rowtide.lake.iceberg.file;

import static java.util.stream.Collectors.toSet;

import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.type.LakeColumns;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.Shard;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.roaringbitmap.RoaringBitmap;

/** Lists the files of a mirror or of one shard, and remembers which of their rows are deleted. */
public final class FileListing {
  private record Listed(DataFile data, List<DeleteFile> deletes) {}

  private final Optional<Shard> shard;

  /** By {@link LiveFile#version}. Nobody changes these. */
  private final Map<String, RoaringBitmap> deleted = new HashMap<>();

  private List<Listed> listed = List.of();
  private String listedAt = "";

  public FileListing(Optional<Shard> shard) {
    this.shard = shard;
  }

  /**
   * The files that may have a row of the shard. What the caller deletes from them stays its own.
   */
  public List<LiveFile> of(TableVersion version) {
    Table table = version.table();
    Snapshot snapshot = table.currentSnapshot();
    String at = version.fingerprint() + " " + (snapshot == null ? 0 : snapshot.snapshotId());
    if (!at.equals(listedAt)) {
      listed = plan(table);
      listedAt = at;
      deleted
          .keySet()
          .retainAll(
              listed.stream()
                  .map(file -> LiveFile.versionOf(file.data.location(), file.deletes))
                  .collect(toSet()));
    }
    return listed.stream()
        .map(file -> new LiveFile(table, file.data, file.deletes, () -> positions(table, file)))
        .toList();
  }

  /** Saves reading a delete file that has just been written. */
  void remember(LiveFile file, DeleteFile deletes) {
    deleted.put(LiveFile.versionOf(file.location(), List.of(deletes)), file.positions());
  }

  private List<Listed> plan(Table table) {
    Schema schema = table.schema();
    List<String> withStats =
        schema.columns().stream()
            .map(Types.NestedField::name)
            .filter(
                name ->
                    schema.identifierFieldNames().contains(name)
                        || MetadataColumns.isAny(LakeColumns.known(name))
                        || shard.filter(each -> each.column().equalsIgnoreCase(name)).isPresent())
            .toList();
    List<Listed> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        table
            .newScan()
            .filter(LakeColumns.within(schema, shard))
            .includeColumnStats(withStats)
            .planFiles()) {
      tasks.forEach(task -> files.add(new Listed(task.file(), task.deletes())));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    files.forEach(file -> requireReadable(table, file));
    files.sort(Comparator.comparing(file -> file.data.location()));
    return files;
  }

  private RoaringBitmap positions(Table table, Listed file) {
    return deleted.computeIfAbsent(
        LiveFile.versionOf(file.data.location(), file.deletes),
        unused -> {
          RoaringBitmap positions = new RoaringBitmap();
          if (!file.deletes.isEmpty()) {
            new BaseDeleteLoader(table.io()::newInputFile)
                .loadPositionDeletes(file.deletes, file.data.location())
                .forEach(position -> positions.add((int) position));
          }
          return positions;
        });
  }

  private static void requireReadable(Table table, Listed file) {
    boolean byValue =
        file.deletes.stream().anyMatch(each -> each.content() == FileContent.EQUALITY_DELETES);
    if (byValue || file.data.format() != FileFormat.PARQUET) {
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          null,
          "Another program has given the table %s %s, which the sink does not read."
              .formatted(
                  table.name(), byValue ? "equality deletes" : file.data.format() + " files"),
          Remedy.of(
              RemedyStep.manual(
                  "rewrite all of its files as Parquet, such as with Spark's rewrite_data_files")),
          Remedy.when("To leave it alone", TargetName.another()));
    }
  }
}
