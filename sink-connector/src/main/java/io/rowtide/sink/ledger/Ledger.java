package io.rowtide.sink.ledger;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.apply.admit.Progress;
import io.rowtide.sink.apply.admit.SnapshotCoverage;
import io.rowtide.sink.intake.Source;
import io.rowtide.sink.store.jdbc.dialect.Session;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One mirror's entries. Nothing here commits. */
public final class Ledger {
  private final Session session;
  private final TableId mirror;
  private final String table;
  private final String name;
  private final String update;

  public Ledger(Session session, TableId mirror) {
    this.session = session;
    this.mirror = mirror;
    table = session.quote(new LedgerTables(mirror.schema()).entries());
    name = session.ledgerName(mirror);
    Statements sql = session.dialect().statements();
    update =
        """
        UPDATE %s SET revision = ?, state = ?, reason = ?, schema_version = ?,
          mark = ?, kafka_offset = ?, last_seq = ?, generation = ?, generation_floor = ?,
          needed_generation = ?, snapshotting = ?, snapshot_coverage = ?,
          owned = ?, has_rows = ?, oldest_seq = ?, truncated_seq = ?, flagged_seq = ?,
          staged_rows = ?, source_time_ms = ?, write_mode = ?,
          read_offset = ?, incomplete_until_ms = ?,
          inserted = inserted + ?, updated = updated + ?, deleted = deleted + ?,
          duplicates = duplicates + ?, flagged = flagged + ?,
          applied_at = CASE WHEN ? = %s THEN %s ELSE applied_at END
        WHERE mirror = ? AND kafka_partition = ? AND revision = ? AND format = ? """
            .formatted(table, sql.flag(true), sql.now());
  }

  /** The entries in the order of their partitions. */
  public List<Entry> read() throws SQLException {
    return Sql.list(
        session.connection(),
        "SELECT * FROM " + table + " WHERE mirror = ? ORDER BY kafka_partition",
        Ledger::entry,
        name);
  }

  /** Every entry of one schema's ledger, by mirror; none if it has no ledger. */
  public static Map<TableId, List<Entry>> readAll(Session session, String schema)
      throws SQLException {
    TableId ledger = new LedgerTables(schema).entries();
    return session.exists(ledger)
        ? Sql.grouped(
            session.connection(),
            "SELECT * FROM " + session.quote(ledger),
            row -> new TableId(schema, row.getString("mirror")),
            Ledger::entry)
        : Map.of();
  }

  /**
   * Gives up an orphaned mirror, whose table and rows stay. The entries stay too, so that a replay
   * of the topic is still known for one. Returns whether the mirror was orphaned.
   */
  public boolean release() throws SQLException, Outdated {
    return releaseIf(entry -> entry.status().is(Status.ORPHANED));
  }

  /** The same, if an entry passes a test. A table that went unannounced is in no entry's state. */
  public boolean releaseIf(Predicate<Entry> orphaned) throws SQLException, Outdated {
    List<Entry> entries = read();
    if (entries.stream().noneMatch(orphaned)) {
      return false;
    }
    String fingerprint = session.fingerprint(mirror);
    for (Entry entry : entries) {
      compareAndSet(entry, entry.released(), Counts.NONE, fingerprint);
    }
    return true;
  }

  /**
   * For a table that its source no longer chooses. The mirror may now be dropped, and is the sink's
   * again if the table comes back.
   */
  public void stopWatching() throws SQLException, Outdated {
    String fingerprint = session.fingerprint(mirror);
    for (Entry entry : read()) {
      compareAndSet(entry, entry.next(new Status(Status.RELEASED, null)), Counts.NONE, fingerprint);
    }
  }

  /** Adds an entry. Its revision begins at the clock, so as not to repeat a deleted entry's. */
  public void add(Source source, int partition) throws SQLException {
    Sql.update(
        session.connection(),
        "INSERT INTO "
            + table
            + " (mirror, kafka_partition, format, topic, source_schema, source_table, state, revision, hidden_columns) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        name,
        partition,
        LedgerTables.FORMAT,
        source.topic(),
        source.table().schema(),
        source.table().name(),
        Status.WAITING.state(),
        System.currentTimeMillis() * 1000,
        "");
  }

  /**
   * Replaces an entry, provided that neither it nor the mirror's definition has changed. Call it
   * after writing the rows: their lock then keeps the definition as it is until the commit.
   *
   * @param mirrorFingerprint the mirror's, as it was when it was inspected
   */
  public void compareAndSet(Entry old, Entry next, Counts counts, String mirrorFingerprint)
      throws SQLException, Outdated {
    Progress progress = next.progress();
    Contents contents = next.contents();
    Position mark = progress.mark();
    int updated =
        Sql.update(
            session.connection(),
            update,
            next.revision(),
            next.status().state(),
            next.status().reason(),
            next.schemaVersion(),
            mark == null ? null : mark.toString(),
            progress.offset(),
            progress.seq(),
            progress.generation(),
            progress.floor(),
            progress.neededGeneration(),
            progress.snapshotting(),
            progress.coverage().text(),
            contents.owned(),
            contents.hasRows(),
            contents.oldestSeq(),
            contents.truncatedSeq(),
            contents.flaggedSeq(),
            contents.stagedRows(),
            contents.sourceTimeMs(),
            contents.mode(),
            next.readOffset(),
            contents.incompleteUntilMs(),
            counts.inserted(),
            counts.updated(),
            counts.deleted(),
            counts.duplicates(),
            counts.flagged(),
            progress.seq() > old.progress().seq() && progress.offset() >= 0,
            name,
            old.partition(),
            old.revision(),
            LedgerTables.FORMAT);
    // A driver can be set to count only the rows that changed.
    boolean matched = updated == 1 || (next.revision() == old.revision() && isCurrent(old));
    if (!matched || !session.fingerprint(mirror).equals(mirrorFingerprint)) {
      throw new Outdated();
    }
    TransformState transforms = next.transforms();
    if (!transforms.equals(old.transforms())) {
      // These can be long, and seldom change.
      Sql.update(
          session.connection(),
          "UPDATE "
              + table
              + " SET transforms = ?, hidden_columns = ?, stale_seq = ? WHERE mirror = ? AND kafka_partition = ? AND revision = ? AND format = ?",
          transforms.rules(),
          transforms.hiddenText(),
          transforms.staleSeq(),
          name,
          next.partition(),
          next.revision(),
          LedgerTables.FORMAT);
    }
  }

  private boolean isCurrent(Entry entry) throws SQLException {
    return session.hasRow(
        new LedgerTables(mirror.schema()).entries(),
        "mirror = ? AND kafka_partition = ? AND revision = ? AND format = ?",
        name,
        entry.partition(),
        entry.revision(),
        LedgerTables.FORMAT);
  }

  static Entry entry(ResultSet row) throws SQLException {
    String mark = row.getString("mark");
    return new Entry(
        row.getInt("kafka_partition"),
        row.getString("topic"),
        new TableId(row.getString("source_schema"), row.getString("source_table")),
        row.getLong("revision"),
        added(row, "read_offset") instanceof Number read ? read.longValue() : -1,
        new Progress(
            mark == null ? null : Position.parse(mark),
            row.getLong("kafka_offset"),
            row.getLong("last_seq"),
            row.getLong("generation"),
            row.getLong("generation_floor"),
            row.getLong("needed_generation"),
            row.getBoolean("snapshotting"),
            added(row, "snapshot_coverage") instanceof String text
                ? SnapshotCoverage.parse(text)
                : SnapshotCoverage.assumed(row.getLong("generation"))),
        new Contents(
            row.getBoolean("owned"),
            row.getString("write_mode"),
            row.getBoolean("has_rows"),
            row.getLong("oldest_seq"),
            row.getLong("truncated_seq"),
            row.getLong("flagged_seq"),
            row.getLong("staged_rows"),
            row.getLong("source_time_ms"),
            added(row, "incomplete_until_ms") instanceof Number until ? until.longValue() : 0),
        row.getInt("schema_version"),
        new Status(row.getString("state"), row.getString("reason")),
        new TransformState(
            addedText(row, "transforms"),
            added(row, "stale_seq") instanceof Number stale ? stale.longValue() : 0,
            TransformState.parseHidden(addedText(row, "hidden_columns"))));
  }

  private static @Nullable String addedText(ResultSet row, String column) throws SQLException {
    return added(row, column) == null ? null : row.getString(column);
  }

  /** A column that the ledger lacks until a sink of this release has written to it. */
  private static @Nullable Object added(ResultSet row, String column) throws SQLException {
    ResultSetMetaData columns = row.getMetaData();
    for (int i = columns.getColumnCount(); i > 0; i--) {
      if (columns.getColumnLabel(i).equals(column)) {
        return row.getObject(column);
      }
    }
    return null;
  }
}
