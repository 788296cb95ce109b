package io.rowtide.sink.store.jdbc;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.RowWrites;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.WriteStep;
import io.rowtide.sink.store.Writes;
import io.rowtide.sink.store.jdbc.dialect.SqlFeature;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import io.rowtide.sink.store.jdbc.ledger.LedgerStatements;
import io.rowtide.sink.store.jdbc.ledger.SchemaVersions;
import io.rowtide.sink.store.jdbc.write.CellMoves;
import io.rowtide.sink.store.jdbc.write.RangeCondition;
import io.rowtide.sink.store.jdbc.write.RefreshTable;
import io.rowtide.sink.store.jdbc.write.RowWriter;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the transactions that change one mirror, or one shard of it. Each has a compare-and-set of
 * the ledger. The caller rolls back any that is not committed.
 */
final class MirrorTransactions {
  private static final Logger log = LoggerFactory.getLogger(MirrorTransactions.class);

  private final TargetSession session;
  private final TableId mirror;
  private final Optional<Shard> shard;
  private final Settings settings;
  private final LedgerStatements ledger;
  private final RefreshTable refresh;

  /** That of the last commit, with its loaders. */
  private @Nullable RowWriter lastWriter;

  private final Map<TableId, SqlHooks> hooksBySource = new HashMap<>();

  MirrorTransactions(
      TargetSession session, TableId mirror, Optional<Shard> shard, Settings settings) {
    this.shard = shard;
    this.session = session;
    this.mirror = mirror;
    this.settings = settings;
    ledger = new LedgerStatements(session, mirror, shard);
    refresh = new RefreshTable(session, mirror, shard);
  }

  Outcome commit(MirrorState expected, Writes writes) throws SQLException {
    RowWrites rows = writes.rows();
    if (rows == null) {
      return record(expected, writes, null);
    } else if (rows.onlyRecords()) {
      for (WriteStep step : rows.steps()) {
        new CellMoves(mirror, shard.orElseThrow(), ((WriteStep.Move) step).moves()).run(session);
      }
      addVersion(writes.entry(), rows);
      return record(expected, writes, null);
    }
    LedgerEntry old = expected.entryOf(writes.entry().stream()).orElseThrow();
    // Someone may have emptied the mirror, where the compare-and-set would not notice.
    if (old.contents().hasRows()
        && !session.sql().has(SqlFeature.FINGERPRINT_SHOWS_TRUNCATES)
        && !session.hasRow(mirror, shard)) {
      return new Outcome.Conflict();
    }
    RowWriter writer =
        lastWriter != null && lastWriter.takes(rows)
            ? lastWriter
            : new RowWriter(session, rows.table(), rows.schema(), settings);
    lastWriter = null;
    SqlHooks hooks =
        hooksBySource.computeIfAbsent(
            old.stream().table(), source -> new SqlHooks(session, mirror, source, settings));
    Optional<Outcome> failure = write(expected, old, rows, writer, hooks);
    if (failure.isPresent()) {
      return failure.get();
    } else if (expected.addsShape(writes)) {
      addVersion(writes.entry(), rows);
    }
    Outcome outcome = record(expected, writes, rows.onlyStages() ? null : hooks);
    if (outcome instanceof Outcome.Committed committed) {
      lastWriter = writer;
      if (old.contents().stagedRows() > 0
          || rows.steps().stream().anyMatch(WriteStep.Swap.class::isInstance)) {
        dropUnusedRefresh(committed.state());
        session.connection().rollback();
      }
    }
    return outcome;
  }

  /**
   * Runs DDL on the mirror itself. A shard's entry does not keep the other shards' tasks out, and a
   * plan that is carried out after another's could narrow the column which that one has widened.
   */
  boolean alter(MirrorState expected, LedgerEntry holder, List<String> statements)
      throws SQLException {
    if (shard.isEmpty() || expected.table() == null) {
      return define(expected, List.of(holder), statements);
    } else if (session.sql().has(SqlFeature.OPTIMISTIC)) {
      ledger.touchOtherShards();
    }
    session.dialect().lockDefinition(mirror);
    try {
      return define(expected, List.of(holder), statements);
    } finally {
      session.dialect().unlockDefinition(mirror);
    }
  }

  /** Runs DDL, which commits by itself as some engines demand. Returns false for a conflict. */
  private boolean define(MirrorState expected, List<LedgerEntry> holders, List<String> statements)
      throws SQLException {
    // The entries stay as they are, since some engines commit this even if the DDL then fails.
    for (LedgerEntry holder : holders) {
      if (!ledger.compareAndSet(holder, holder)) {
        return false;
      }
    }
    if (!session.fingerprint(mirror).equals(expected.fingerprint())) {
      return false;
    }
    for (String statement : statements) {
      log.info("Running {}", statement);
      try {
        Sql.execute(session.connection(), statement);
      } catch (SQLException failure) {
        TableChecks.refuseIfTooWide(session, mirror, holders.get(0).stream().table(), failure);
        throw failure;
      }
    }
    session.connection().commit();
    return true;
  }

  /**
   * Drops the rows of a full refresh that is over. After a conflict, that is another task's job.
   */
  void dropUnusedRefresh(MirrorState state) throws SQLException {
    if (!state.entries().isEmpty()
        && state.entries().stream().allMatch(entry -> entry.contents().stagedRows() == 0)
        && session.exists(refresh.id())) {
      dropRefresh(state, state.entries());
    }
  }

  /** Returns the outcome, if the rows have failed. */
  private Optional<Outcome> write(
      MirrorState expected, LedgerEntry holder, RowWrites rows, RowWriter writer, SqlHooks hooks)
      throws SQLException {
    List<WriteStep> steps = rows.steps();
    if (!steps.isEmpty() && steps.get(0) instanceof WriteStep.Stage stage) {
      RangeCondition.of(stage.range(), rows.schema(), session);
      // It is dropped even if it is not there, so that a user who could not drop it is told now.
      if (stage.earlier() == 0
          && !(dropRefresh(expected, List.of(holder))
              && define(
                  expected,
                  List.of(holder),
                  List.of(refresh.create(rows.table(), rows.schema()))))) {
        return Optional.of(new Outcome.Conflict());
      }
      Optional<Outcome> failure = writer.write(steps.subList(0, 1), refresh);
      if (failure.isPresent() || rows.onlyStages()) {
        return failure;
      } else if (steps.get(1) instanceof WriteStep.Swap swap && refresh.count() != swap.staged()) {
        return Optional.of(new Outcome.StagedRowsLost());
      }
      steps = steps.subList(1, steps.size());
    }
    hooks.beforeMerge();
    return writer.write(steps, refresh);
  }

  /**
   * Writes the entries and commits. This follows the rows, whose lock then keeps the mirror's
   * definition as it is. Hooks come last, so that they see the new entry, and may alter the mirror.
   */
  private Outcome record(MirrorState expected, Writes given, @Nullable SqlHooks hooks)
      throws SQLException {
    Writes writes = given.checksRows() ? given.withRows(session.hasRow(mirror, shard)) : given;
    for (LedgerEntry next : writes.entries()) {
      Optional<LedgerEntry> old = expected.entryOf(next.stream());
      if (old.isEmpty()) {
        ledger.add(next);
      } else if (!ledger.compareAndSet(old.get(), next)) {
        return new Outcome.Conflict();
      }
    }
    if (!session.fingerprint(mirror).equals(expected.fingerprint())) {
      return new Outcome.Conflict();
    }
    RowWrites rows = writes.rows();
    if (hooks != null && rows != null) {
      hooks.afterMerge(rows.endsSnapshot());
      if (hooks.exist() && writes.entry().contents().hasRows() && !session.hasRow(mirror, shard)) {
        // Rows that a hook has removed are not lost.
        LedgerEntry emptied = writes.entry().next().build().withRows(false);
        if (!ledger.compareAndSet(writes.entry(), emptied)) {
          return new Outcome.Conflict();
        }
        writes = new Writes(List.of(emptied), rows, false);
      }
    }
    session.connection().commit();
    return new Outcome.Committed(expected.after(writes));
  }

  private void addVersion(LedgerEntry entry, RowWrites rows) throws SQLException {
    new SchemaVersions(session, mirror, shard).add(entry.schemaVersion(), rows.schema().recorded());
  }

  private boolean dropRefresh(MirrorState expected, List<LedgerEntry> holders) throws SQLException {
    try {
      return define(expected, holders, List.of(refresh.drop()));
    } catch (SQLException failure) {
      Optional<String> lack = session.dialect().remedy(mirror.schema(), failure);
      if (lack.isEmpty()) {
        throw failure;
      }
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          null,
          "Cannot refresh the mirror %s. %s".formatted(mirror, lack.get()));
    }
  }
}
