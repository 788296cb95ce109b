package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.source.engine.postgres.PostgresLogCatalog;
import io.rowtide.source.engine.postgres.PostgresTable;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import io.rowtide.source.method.log.LogListener;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows pgoutput's messages, and knows the place in the log. A change's place is its commit's LSN
 * and its ordinal, as rows' own LSNs are neither ordered nor unique. Every write is counted,
 * whether its table is captured or not, so that a replay gives the same places under any config.
 */
final class PostgresLogReader {
  private final PostgresLogCatalog catalog;
  private final PostgresTypeResolver types;
  private final PostgresCommitVisibility visibility;
  private final PostgresRowChanges rows;
  private final Map<Long, PostgresLogMessage.Relation> relations = new HashMap<>();
  private final Map<Long, PostgresRowDecoder> decoders = new HashMap<>();
  private final Map<Long, PostgresTable> tables = new HashMap<>();
  private Set<Long> existing = Set.of();

  private PostgresLogMessage.@Nullable Begin transaction;
  private long counted;
  private long log;
  private long ordinal;

  /** The relation described just before this message, or zero. */
  private long justDescribed;

  PostgresLogReader(
      PostgresLogCatalog catalog, PostgresCommitVisibility visibility, PostgresRowChanges rows) {
    this.catalog = catalog;
    types = catalog.types();
    this.visibility = visibility;
    this.rows = rows;
  }

  void follow(PostgresLogCatalog.Checked found) {
    decoders.clear();
    tables.clear();
    found.tables().stream()
        .filter(table -> !table.isKeyless())
        .forEach(table -> tables.put(table.oid(), table));
    existing = found.existing();
  }

  /** The server replays the transaction at this place whole; we pass over what is behind us. */
  void startAt(long startLog, long startOrdinal) {
    log = startLog;
    ordinal = startOrdinal;
    transaction = null;
  }

  long log() {
    return log;
  }

  long ordinal() {
    return ordinal;
  }

  /** The server has sent every transaction that committed before this LSN. */
  void reached(long lsn) {
    if (transaction == null && lsn > log) {
      log = lsn;
      ordinal = 0;
    }
  }

  void accept(PostgresLogMessage message, LogListener listener)
      throws SQLException, InterruptedException {
    if (message instanceof PostgresLogMessage.Write write) {
      if (advance()) {
        write(write, listener);
      }
    } else if (message instanceof PostgresLogMessage.Begin begin) {
      transaction = begin;
      counted = 0;
      visibility.streamed(begin.xid());
    } else if (message instanceof PostgresLogMessage.Commit commit) {
      transaction = null;
      reached(commit.end());
    } else if (message instanceof PostgresLogMessage.Relation relation) {
      describe(relation, listener);
    } else if (message instanceof PostgresLogMessage.Truncate truncate && advance()) {
      for (long oid : truncate.oids()) {
        truncate(oid, listener);
      }
    }
    justDescribed = message instanceof PostgresLogMessage.Relation relation ? relation.oid() : 0;
  }

  /** Gives a write two ordinals, for a key change. Returns false if it is behind us. */
  private boolean advance() {
    long commit = current().commit();
    counted += 2;
    if (commit < log || (commit == log && counted <= ordinal)) {
      return false;
    }
    log = commit;
    ordinal = counted;
    return true;
  }

  private void describe(PostgresLogMessage.Relation relation, LogListener listener)
      throws SQLException, InterruptedException {
    relations.put(relation.oid(), relation);
    decoders.remove(relation.oid());
    PostgresRowDecoder decoder = decoder(relation.oid());
    boolean news =
        decoder == null
            ? !existing.contains(relation.oid()) && catalog.chooses(relation.id())
            : !decoder.isCurrent() || !relation.id().equals(decoder.shape().table());
    if (news) {
      recheck(listener);
      decoder = decoder(relation.oid());
    }
    // A column can come and be renamed between two checks, and leave its name to another.
    if (decoder != null && decoder.hasMovedColumn()) {
      listener.needsSnapshot(decoder.shape().table(), "a column was renamed or dropped");
    }
  }

  private void write(PostgresLogMessage.Write write, LogListener listener)
      throws SQLException, InterruptedException {
    if (justDescribed != 0 && justDescribed != write.oid()) {
      checkPartition(write.oid(), justDescribed, listener);
    }
    PostgresRowDecoder decoder = decoder(write.oid());
    while (decoder != null && !rows.emit(decoder, write, current(), ordinal, listener)) {
      listener.catalogChanged();
      decoder = decoder(write.oid());
    }
    if (decoder != null && types.hasMetUnknownLabel()) {
      recheck(listener);
      if (types.wasAnyLabelRenamed() && tables.containsKey(write.oid())) {
        listener.needsSnapshot(decoder.shape().table(), "an enum's label was renamed");
      }
    }
  }

  /**
   * A partition is described after its root, before its first row. One that came and went between
   * two checks of the catalog shows nowhere else, and took its rows with it.
   */
  private void checkPartition(long root, long partition, LogListener listener)
      throws SQLException, InterruptedException {
    if (lacks(root, partition)) {
      recheck(listener);
    }
    PostgresTable table = tables.get(root);
    if (table != null && lacks(root, partition)) {
      listener.partitionLost(table.shape().table(), partition);
    }
  }

  private boolean lacks(long root, long partition) {
    PostgresTable table = tables.get(root);
    return table != null && !table.partitionOids().contains(partition);
  }

  /** Makes the catalog at least as new as this transaction. Behind a backlog, it is already. */
  private void recheck(LogListener listener) throws SQLException, InterruptedException {
    if (!visibility.wasSeenByCatalog(current().xid())) {
      visibility.awaitStreamed(Integer.MAX_VALUE);
      listener.catalogChanged();
    }
  }

  private void truncate(long oid, LogListener listener) throws SQLException {
    PostgresRowDecoder decoder = decoder(oid);
    if (decoder == null) {
      return;
    }
    if (decoder.shape().key().isEmpty()) {
      listener.cannotCarry(
          decoder.shape().table(), "its key's columns had other names at the time");
    } else {
      listener.changed(
          Change.of(decoder.shape(), Op.TRUNCATE, null, null, current().timeMs()), log, ordinal);
    }
  }

  /** Null for a table that is not captured. If it joins later, its snapshot covers this change. */
  private @Nullable PostgresRowDecoder decoder(long oid) throws SQLException {
    PostgresRowDecoder decoder = decoders.get(oid);
    PostgresTable table = decoder == null ? tables.get(oid) : null;
    if (table != null) {
      decoder = PostgresRowDecoder.of(table, Objects.requireNonNull(relations.get(oid)), types);
      decoders.put(oid, decoder);
    }
    return decoder;
  }

  private PostgresLogMessage.Begin current() {
    return Objects.requireNonNull(transaction, "a change outside any transaction");
  }
}
