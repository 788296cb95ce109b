package io.rowtide.lake.iceberg.ddl;

import static java.util.Objects.requireNonNull;

import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.catalog.MirrorProperties;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.FileListing;
import io.rowtide.lake.iceberg.file.LiveFile;
import io.rowtide.lake.iceberg.upkeep.SnapshotExpiry;
import io.rowtide.lake.iceberg.write.CellEdits;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * Carries out changes to a table's definition in one commit, and writes its rows anew if it must.
 * If another commit comes first, it writes only the files that are new or have changed.
 */
public final class TableAlteration {
  private final List<TableChange> changes;
  private final boolean purges;
  private final FileListing listing = new FileListing(Optional.empty());

  /** The files that take the place of each old one, by its {@link LiveFile#version}. */
  private final Map<String, List<LiveFile>> converted = new HashMap<>();

  private @Nullable FileEdit writer;

  /** Takes whether the snapshots that have the old values must go. */
  public TableAlteration(List<TableChange> changes, boolean purges) {
    this.changes = changes;
    this.purges = purges;
  }

  /** See {@link LakeCatalog#commit}. Every version that it is meant for must have one schema. */
  public boolean commit(LakeCatalog catalog, TableVersion first, Predicate<TableVersion> isMeant) {
    try {
      return catalog.commit(first, isMeant, this::attempt);
    } finally {
      Optional.ofNullable(writer).ifPresent(FileEdit::close);
    }
  }

  /** Sets the key that a person has ordered, if any. Returns whether the version is now stale. */
  public static boolean takeKeyOrder(LakeCatalog catalog, TableVersion version) {
    String order = version.metadata().properties().get(MirrorProperties.KEY);
    if (order != null) {
      TableChange change =
          new TableChange(version.id(), TableChange.Verb.SET_PROPERTY, MirrorProperties.KEY, order);
      new TableAlteration(List.of(change), false)
          .commit(catalog, version, now -> now.fingerprint().equals(version.fingerprint()));
    }
    return order != null;
  }

  private boolean attempt(TableVersion version) {
    SchemaEditor editor = new SchemaEditor(version, changes);
    Transaction transaction = editor.transaction();
    if (!editor.replacesFiles()) {
      return TableVersion.commit(transaction);
    }
    FileEdit files =
        writer != null ? writer : new FileEdit(version, listing, transaction.table(), null);
    writer = files;
    Set<String> outdated = new HashSet<>(converted.keySet());
    try (FileEdit edit = new FileEdit(version, listing, transaction.table(), null)) {
      for (LiveFile file : edit.files()) {
        if (!editor.empties() && !outdated.remove(file.version())) {
          CellEdits.copy(file, version.schema(), editor.conversion(), files);
          converted.put(file.version(), files.setAside());
        }
        edit.addAll(converted.getOrDefault(file.version(), List.of()));
        file.deleteAll();
      }
      outdated.forEach(
          old ->
              files.discard(
                  requireNonNull(converted.remove(old)).stream().map(LiveFile::location).toList()));
      edit.addSnapshot(transaction);
    }
    if (purges) {
      SnapshotExpiry.orderPurge(transaction);
    }
    return files.commit(transaction);
  }
}
