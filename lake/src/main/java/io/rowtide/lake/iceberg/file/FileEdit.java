package io.rowtide.lake.iceberg.file;

import static java.util.stream.Collectors.toSet;

import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.index.KeyIndex;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rows that one commit adds to a table, and those that it deletes. Closing it removes the files
 * that it has written, unless a commit may have named them.
 */
public final class FileEdit implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(FileEdit.class);

  private final Table table;
  private final String filePrefix;
  private final FileListing listing;
  private final List<LiveFile> stored;
  private final List<LiveFile> added = new ArrayList<>();
  private final List<String> written = new ArrayList<>();
  private final DataFileRoller rows;
  private @Nullable Map<String, DeleteFile> deletes;
  private boolean mayBeCommitted;

  /**
   * Begins with the files that a version has.
   *
   * @param table the same version, or a transaction's on it, whose schema the new rows have
   * @param index null if the new files are to be indexed only once that is needed
   */
  public FileEdit(
      TableVersion version, FileListing listing, Table table, @Nullable KeyIndex index) {
    this.table = table;
    this.listing = listing;
    filePrefix = version.filePrefix();
    stored = listing.of(version);
    rows = new DataFileRoller(table, () -> newFile(FileFormat.PARQUET), index);
  }

  public static long targetBytes(Table table) {
    return PropertyUtil.propertyAsLong(
        table.properties(),
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
  }

  public Table table() {
    return table;
  }

  /** The table's files, and those that were added up to the last {@link #flush}. */
  public List<LiveFile> files() {
    return Stream.concat(stored.stream(), added.stream()).toList();
  }

  /** The caller must not change the row afterwards. */
  public void add(StructLike row) {
    try {
      rows.add(row);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Adds files that were written earlier. */
  public void addAll(List<LiveFile> files) {
    added.addAll(files);
  }

  /** Makes the rows that were added part of {@link #files}. */
  public void flush() {
    addAll(setAside());
  }

  /** Closes the files of the rows since the last flush, and leaves them out of the commit. */
  public List<LiveFile> setAside() {
    try {
      return rows.finish().stream().map(file -> LiveFile.of(table, file)).toList();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Whether it can be committed on a later version: nobody else has changed what it changes. */
  public boolean fits(TableVersion later) {
    Set<String> now = listing.of(later).stream().map(LiveFile::version).collect(toSet());
    return later.metadata().formatVersion() == TableUtil.formatVersion(table)
        && stored.stream()
            .filter(LiveFile::isChanged)
            .map(LiveFile::version)
            .allMatch(now::contains);
  }

  /** Adds a snapshot, even if no row changes. */
  public void addSnapshot(Transaction transaction) {
    Map<String, DeleteFile> next = finish();
    if (files().stream().noneMatch(file -> file.isChanged() || added.contains(file))) {
      TableVersion.addEmptySnapshot(transaction);
      return;
    }
    RowDelta delta = transaction.newRowDelta();
    Optional.ofNullable(transaction.table().currentSnapshot())
        .ifPresent(base -> delta.validateFromSnapshot(base.snapshotId()));
    added.stream().filter(file -> file.liveRows() > 0).forEach(file -> delta.addRows(file.data()));
    for (LiveFile file : stored) {
      if (file.isChanged()) {
        file.ownDeletes().forEach(delta::removeDeletes);
        if (file.liveRows() == 0) {
          delta.removeRows(file.data());
        }
      }
    }
    next.values().forEach(delta::addDeletes);
    delta.commit();
  }

  /** The same for an edit that only moves rows from some whole files to others. */
  public void addCompaction(Transaction transaction) {
    finish();
    RewriteFiles rewrite =
        transaction
            .newRewrite()
            .validateFromSnapshot(transaction.table().currentSnapshot().snapshotId());
    added.forEach(file -> rewrite.addFile(file.data()));
    for (LiveFile file : stored) {
      if (file.isChanged()) {
        rewrite.deleteFile(file.data());
        file.ownDeletes().forEach(rewrite::deleteFile);
      }
    }
    rewrite.commit();
  }

  /** See {@link TableVersion#commit}. */
  public boolean commit(Transaction transaction) {
    mayBeCommitted = true;
    mayBeCommitted = TableVersion.commit(transaction);
    if (mayBeCommitted) {
      Map<String, DeleteFile> committed = finish();
      for (LiveFile file : files()) {
        Optional.ofNullable(committed.get(file.location()))
            .ifPresent(its -> listing.remember(file, its));
      }
      discard(added.stream().filter(file -> file.liveRows() == 0).map(LiveFile::location).toList());
    }
    return mayBeCommitted;
  }

  /** Deletes files that no snapshot has. One that stays is an orphan, for upkeep to delete. */
  public void discard(List<String> locations) {
    try {
      locations.forEach(table.io()::deleteFile);
    } catch (RuntimeException failure) {
      log.debug(
          "Cannot delete an unused file of {}: {}", table.name(), failure.getClass().getName());
    }
  }

  @Override
  public void close() {
    try {
      rows.abort();
    } catch (IOException | RuntimeException failure) {
      log.debug(
          "Cannot close an unused file of {}: {}", table.name(), failure.getClass().getName());
    }
    discard(mayBeCommitted ? List.of() : written);
  }

  private Map<String, DeleteFile> finish() {
    if (deletes == null) {
      flush();
      try {
        deletes =
            PositionDeletes.write(
                table,
                files().stream().filter(file -> file.isChanged() && file.liveRows() > 0).toList(),
                this::newFile);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
    return deletes;
  }

  /** Its path leaves the partition out, whose values would else reach logs and messages. */
  private OutputFile newFile(FileFormat format) {
    String location =
        table
            .locationProvider()
            .newDataLocation(format.addExtension(filePrefix + UUID.randomUUID()));
    written.add(location);
    return table.io().newOutputFile(location);
  }
}
