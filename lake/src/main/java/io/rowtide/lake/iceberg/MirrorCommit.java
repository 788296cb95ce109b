package io.rowtide.lake.iceberg;

import static java.util.Objects.requireNonNull;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.catalog.MirrorProperties;
import io.rowtide.lake.iceberg.catalog.NamespaceLedger;
import io.rowtide.lake.iceberg.catalog.StreamRecord;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.iceberg.ddl.TableLayout;
import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.LiveFile;
import io.rowtide.lake.iceberg.upkeep.SnapshotExpiry;
import io.rowtide.lake.iceberg.write.CellEdits;
import io.rowtide.lake.iceberg.write.StagedRefresh;
import io.rowtide.lake.iceberg.write.StepWriter;
import io.rowtide.lake.index.KeyIndex;
import io.rowtide.lake.ledger.StreamLedger;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.store.CellRewrite;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.RowPredicate;
import io.rowtide.sink.store.RowWrites;
import io.rowtide.sink.store.Writes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.Transaction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One commit of ledger entries, with any changes to rows. If another commit comes first, such as
 * another shard's or a compaction, it is tried again on top of that. It conflicts if that one has
 * changed its entries, the table's columns, or a file that it deletes from.
 */
final class MirrorCommit {
  private static final Logger log = LoggerFactory.getLogger(MirrorCommit.class);

  private static final Optional<Outcome> CONFLICT = Optional.of(new Outcome.Conflict());

  private final LakeCatalog catalog;
  private final Settings settings;
  private final MirrorFiles files;
  private final MirrorState expected;
  private final List<CellRewrite> cells;
  private Writes writes;
  private @Nullable FileEdit edit;
  private @Nullable StagedRefresh refresh;

  MirrorCommit(
      LakeCatalog catalog,
      Settings settings,
      MirrorFiles files,
      MirrorState expected,
      Writes writes,
      List<CellRewrite> cells) {
    this.catalog = catalog;
    this.settings = settings;
    this.files = files;
    this.expected = expected;
    this.writes = writes;
    this.cells = cells;
  }

  Outcome run() {
    try {
      for (int tries = 0; tries < LakeCatalog.MOST_TRIES; tries++) {
        Optional<Outcome> outcome = attempt();
        if (outcome.isPresent()) {
          return outcome.get();
        }
        LakeCatalog.backOff(tries);
      }
      return new Outcome.Conflict();
    } finally {
      Optional.ofNullable(edit).ifPresent(FileEdit::close);
    }
  }

  /** Empty if it is to be tried again. */
  private Optional<Outcome> attempt() {
    TableId id = expected.id();
    TableVersion version = IcebergStore.load(catalog, id);
    if (version != null && MirrorProperties.recordRollback(version)) {
      return Optional.empty();
    }
    NamespaceLedger ledger = new NamespaceLedger(catalog, id.schema());
    Map<String, StreamRecord> before = new HashMap<>();
    for (LedgerEntry entry : writes.entries()) {
      StreamRecord record =
          before.computeIfAbsent(
              entry.stream().name(),
              stream -> ledger.read(id, version, stream).orElse(StreamRecord.EMPTY));
      if (!record.ledger().agrees(expected, entry.stream())) {
        return CONFLICT;
      }
    }
    if (!expected.fingerprint().equals(version == null ? "" : version.fingerprint())) {
      return CONFLICT;
    }
    boolean changesRows = writes.rows() != null || !cells.isEmpty();
    if (version == null
        || !(changesRows
            || before.keySet().stream()
                .anyMatch(stream -> MirrorProperties.has(version, stream)))) {
      lookForRows(version, () -> files.list(requireNonNull(version)));
      return ledger.write(id, after(before)) ? committed() : Optional.empty();
    } else if (edit != null) {
      return edit.fits(version) ? publish(version, edit, before) : CONFLICT;
    }
    Optional<Transaction> layout = layoutChanges(version);
    if (layout.isPresent()) {
      TableVersion.commit(layout.get());
      return Optional.empty();
    }
    Optional<Outcome> failure = writeFiles(version, before);
    return failure.isPresent() ? failure : publish(version, requireNonNull(edit), before);
  }

  private Optional<Transaction> layoutChanges(TableVersion version) {
    RowWrites rows = writes.rows();
    return rows == null || rows.schema().cells().isEmpty()
        ? Optional.empty()
        : new TableLayout(rows.schema(), version.schema(), settings).changesTo(version);
  }

  /** Returns the outcome, if the rows have failed. */
  private Optional<Outcome> writeFiles(TableVersion version, Map<String, StreamRecord> before) {
    RowWrites rows = writes.rows();
    KeyIndex index = rows == null ? null : files.index(version, rows.schema());
    FileEdit open = files.edit(version);
    edit = open;
    if (rows != null && index != null) {
      LedgerEntry old = expected.entryOf(writes.entry().stream()).orElseThrow();
      if (old.contents().hasRows()
          && !files.hasRow(version.schema(), open.files(), RowPredicate.ANY)) {
        // Someone has emptied the mirror.
        return CONFLICT;
      }
      refresh =
          new StagedRefresh(
              version.table(), requireNonNull(before.get(old.stream().name())).staged());
      Optional<Outcome> failure =
          new StepWriter(open, rows.schema(), index, refresh).write(rows.steps());
      if (failure.isPresent()) {
        return failure;
      }
    } else if (!cells.isEmpty()) {
      CellEdits.rewrite(open, expected.shard(), cells);
    }
    open.flush();
    lookForRows(version, open::files);
    return Optional.empty();
  }

  private void lookForRows(@Nullable TableVersion version, Supplier<List<LiveFile>> all) {
    if (writes.checksRows()) {
      writes =
          writes.withRows(
              version != null && files.hasRow(version.schema(), all.get(), RowPredicate.ANY));
    }
  }

  private Optional<Outcome> publish(
      TableVersion version, FileEdit open, Map<String, StreamRecord> before) {
    Map<String, StreamRecord> after = after(before);
    Transaction transaction = version.begin();
    open.addSnapshot(transaction);
    MirrorProperties.write(transaction, after);
    if (!cells.isEmpty()) {
      SnapshotExpiry.orderPurge(transaction);
    }
    if (!open.commit(transaction)) {
      return Optional.empty();
    }
    after.forEach(
        (stream, record) -> {
          StagedRefresh staged =
              refresh != null
                  ? refresh
                  : new StagedRefresh(version.table(), requireNonNull(before.get(stream)).staged());
          open.discard(staged.unused(!record.staged().isMissingNode()));
        });
    after
        .entrySet()
        .removeIf(
            each ->
                NamespaceLedger.standing(each.getValue())
                    .equals(NamespaceLedger.standing(requireNonNull(before.get(each.getKey())))));
    try {
      new NamespaceLedger(catalog, expected.id().schema()).keepCopies(expected.id(), after);
    } catch (RuntimeException failure) {
      log.debug(
          "The next opening of {} will copy its record: {}",
          expected.id(),
          failure.getClass().getName());
    }
    return committed();
  }

  private Map<String, StreamRecord> after(Map<String, StreamRecord> before) {
    Map<String, StreamRecord> records = new HashMap<>(before);
    RowWrites rows = writes.rows();
    for (LedgerEntry entry : writes.entries()) {
      StreamRecord record = requireNonNull(records.get(entry.stream().name()));
      StreamLedger next = record.ledger().with(entry);
      if (rows != null && expected.addsShape(writes)) {
        next = next.withShape(entry.schemaVersion(), rows.schema().recorded());
      }
      records.put(
          entry.stream().name(),
          (refresh == null ? record : record.staging(refresh.toJson())).with(next));
    }
    return records;
  }

  private Optional<Outcome> committed() {
    return Optional.of(new Outcome.Committed(expected.after(writes)));
  }
}
