package io.rowtide.sink.store.jdbc.ledger;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultFormat;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.metrics.RowProgress;
import io.rowtide.sink.ledger.ChangeCounts;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.MirrorContents;
import io.rowtide.sink.ledger.SnapshotCoverage;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.ledger.StreamProgress;
import io.rowtide.sink.ledger.TransformState;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the ledger entries of one mirror, or of one of its shards. Nothing here commits.
 */
public final class LedgerStatements {
  private static final String IS_ENTRY =
      "mirror = ? AND stream = ? AND kafka_partition = ? AND revision = ? AND format = ?";

  /** What MySQL's text holds. The reason stands for a fault that is longer. */
  private static final int LONGEST_FAULT = 65_535;

  private final TargetSession session;
  private final TableId ledger;
  private final String name;
  private final Optional<Shard> shard;
  private final String update;

  public LedgerStatements(TargetSession session, TableId mirror, Optional<Shard> shard) {
    this.session = session;
    this.shard = shard;
    ledger = new LedgerTables(mirror.schema()).entries();
    name = session.ledgerName(mirror);
    SqlStatements sql = session.sql();
    update =
        """
        revision = ?, state = ?, reason = ?, schema_version = ?,
          mark = ?, kafka_offset = ?, last_seq = ?, generation = ?, generation_floor = ?,
          needed_generation = ?, snapshotting = ?, snapshot_coverage = ?, snapshot_progress = ?,
          owned = ?, has_rows = ?, oldest_seq = ?, truncated_seq = ?, flagged_seq = ?,
          staged_rows = ?, source_time_ms = ?, write_mode = ?,
          read_offset = ?, incomplete_until_ms = ?,
          inserted = inserted + ?, updated = updated + ?, deleted = deleted + ?,
          duplicates = duplicates + ?, flagged = flagged + ?,
          applied_at = CASE WHEN ? = %s THEN %s ELSE applied_at END"""
            .formatted(sql.flag(true), sql.now());
  }

  /** The entries, in the order of their streams and partitions. */
  public List<LedgerEntry> read() throws SQLException {
    if (shard.isEmpty()) {
      return read(session, ledger, " WHERE mirror = ?", name);
    }
    // The command can meet a ledger that no sink has given the column yet.
    return hasStreams()
        ? read(session, ledger, " WHERE mirror = ? AND stream = ?", name, shard.get().value())
        : List.of();
  }

  /** Makes the transactions of the mirror's other shards conflict with this one. */
  public void touchOtherShards() throws SQLException {
    Sql.update(
        session.connection(),
        "UPDATE %s SET revision = revision + 1 WHERE mirror = ? AND stream <> ?"
            .formatted(session.quote(ledger)),
        name,
        shard.orElseThrow().value());
  }

  /** Every entry of one schema's ledger; none if it has no ledger. */
  public static List<LedgerEntry> readAll(TargetSession session, String schema)
      throws SQLException {
    TableId ledger = new LedgerTables(schema).entries();
    return session.exists(ledger) ? read(session, ledger, "") : List.of();
  }

  /** Adds a {@link LedgerEntry#first first} entry. The table's defaults are the rest of it. */
  public void add(LedgerEntry entry) throws SQLException {
    StreamPartition stream = entry.stream();
    Sql.update(
        session.connection(),
        "INSERT INTO "
            + session.quote(ledger)
            + " (mirror, stream, kafka_partition, format, topic, source_schema, source_table, state, revision, hidden_columns) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        name,
        stream.name(),
        stream.partition(),
        LedgerTables.FORMAT,
        stream.topic(),
        stream.table().schema(),
        stream.table().name(),
        entry.status().state(),
        entry.revision(),
        entry.transforms().hiddenText());
  }

  /** Replaces an entry, or returns false if it has changed. */
  public boolean compareAndSet(LedgerEntry old, LedgerEntry next) throws SQLException {
    StreamProgress progress = next.progress();
    MirrorContents contents = next.contents();
    ChangeCounts added = next.counts().minus(old.counts());
    Position mark = progress.mark();
    int updated =
        set(
            old,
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
            next.snapshotRows().text(),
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
            added.inserted(),
            added.updated(),
            added.deleted(),
            added.duplicates(),
            added.flagged(),
            progress.seq() > old.progress().seq() && progress.hasHadEvent());
    // A driver can be set to count only the rows that changed.
    boolean matched =
        updated == 1
            || (next.revision() == old.revision() && session.hasRow(ledger, IS_ENTRY, keyOf(old)));
    LedgerStatus status = next.status();
    if (matched && !status.equals(old.status())) {
      LedgerStatus.Hold hold = status.hold();
      set(
          next,
          "fault = ?, held_by = ?, held_at_ms = ?",
          status
              .fault()
              .map(FaultFormat::write)
              .filter(text -> text.length() <= LONGEST_FAULT)
              .orElse(null),
          hold == null ? null : hold.sink(),
          hold == null ? 0L : hold.confirmedMs());
    }
    TransformState transforms = next.transforms();
    if (matched && !transforms.equals(old.transforms())) {
      // These can be long, and seldom change.
      set(
          next,
          "transforms = ?, hidden_columns = ?, stale_seq = ?",
          transforms.rules(),
          transforms.hiddenText(),
          transforms.staleSeq());
    }
    return matched;
  }

  /** The statement with which a person makes the mirror's rows the sink's. */
  public String handOver() {
    return byHand("owned = " + session.sql().flag(true));
  }

  /** The statement with which a person gives the mirror to another stream. */
  public String reassign(StreamPartition stream) {
    SqlStatements sql = session.sql();
    return byHand(
        "topic = %s, source_schema = %s, source_table = %s, mark = NULL, kafka_offset = -1, needed_generation = 0, revision = revision + 1"
            .formatted(
                sql.literal(stream.topic()),
                sql.literal(stream.table().schema()),
                sql.literal(stream.table().name())));
  }

  private String byHand(String assignments) {
    SqlStatements sql = session.sql();
    return "UPDATE %s SET %s WHERE mirror = %s%s"
        .formatted(
            session.quote(ledger),
            assignments,
            sql.literal(name),
            shard.map(each -> " AND stream = " + sql.literal(each.value())).orElse(""));
  }

  private boolean hasStreams() throws SQLException {
    String query = "SELECT * FROM " + session.quote(ledger) + " WHERE 1 = 0";
    try (PreparedStatement statement = session.connection().prepareStatement(query);
        ResultSet none = statement.executeQuery()) {
      return has(none, "stream");
    }
  }

  private int set(LedgerEntry entry, String assignments, @Nullable Object... values)
      throws SQLException {
    return Sql.update(
        session.connection(),
        "UPDATE " + session.quote(ledger) + " SET " + assignments + " WHERE " + IS_ENTRY,
        Stream.concat(Arrays.stream(values), Arrays.stream(keyOf(entry))).toArray());
  }

  private Object[] keyOf(LedgerEntry entry) {
    return new Object[] {
      name, entry.stream().name(), entry.stream().partition(), entry.revision(), LedgerTables.FORMAT
    };
  }

  private static List<LedgerEntry> read(
      TargetSession session, TableId ledger, String condition, Object... values)
      throws SQLException {
    String query = "SELECT * FROM " + session.quote(ledger) + condition;
    return Sql.list(session.connection(), query, row -> entry(ledger.schema(), row), values)
        .stream()
        .sorted(
            Comparator.comparing((LedgerEntry entry) -> entry.stream().name())
                .thenComparingInt(entry -> entry.stream().partition()))
        .toList();
  }

  private static LedgerEntry entry(String schema, ResultSet row) throws SQLException {
    String mark = row.getString("mark");
    String coverage = added(row, "snapshot_coverage");
    TableId source = new TableId(row.getString("source_schema"), row.getString("source_table"));
    return new LedgerEntry(
        new TableId(schema, row.getString("mirror")),
        new StreamPartition(
            Objects.requireNonNullElse(added(row, "stream"), StreamPartition.SOLE),
            source,
            row.getString("topic"),
            row.getInt("kafka_partition")),
        row.getLong("revision"),
        added(row, "read_offset", -1),
        new StreamProgress(
            mark == null ? null : Position.parse(mark),
            row.getLong("kafka_offset"),
            row.getLong("last_seq"),
            row.getLong("generation"),
            row.getLong("generation_floor"),
            row.getLong("needed_generation"),
            row.getBoolean("snapshotting"),
            coverage == null
                ? SnapshotCoverage.assumed(row.getLong("generation"))
                : SnapshotCoverage.parse(coverage)),
        new MirrorContents(
            row.getBoolean("owned"),
            row.getString("write_mode"),
            row.getBoolean("has_rows"),
            row.getLong("oldest_seq"),
            row.getLong("truncated_seq"),
            row.getLong("flagged_seq"),
            row.getLong("staged_rows"),
            row.getLong("source_time_ms"),
            added(row, "incomplete_until_ms", 0)),
        row.getInt("schema_version"),
        status(source, row),
        new TransformState(
            added(row, "transforms"),
            added(row, "stale_seq", 0),
            TransformState.parseHidden(added(row, "hidden_columns"))),
        new ChangeCounts(
            row.getLong("inserted"),
            row.getLong("updated"),
            row.getLong("deleted"),
            row.getLong("duplicates"),
            row.getLong("flagged")),
        RowProgress.parse(added(row, "snapshot_progress")));
  }

  private static LedgerStatus status(TableId source, ResultSet row) throws SQLException {
    String sink = added(row, "held_by");
    return LedgerStatus.stored(
            source, row.getString("state"), row.getString("reason"), added(row, "fault"))
        .with(sink == null ? null : new LedgerStatus.Hold(sink, added(row, "held_at_ms", 0)));
  }

  private static long added(ResultSet row, String column, long otherwise) throws SQLException {
    String text = added(row, column);
    return text == null ? otherwise : Long.parseLong(text);
  }

  /** A column that the ledger lacks until a sink of this release has migrated it. */
  private static @Nullable String added(ResultSet row, String column) throws SQLException {
    return has(row, column) ? row.getString(column) : null;
  }

  private static boolean has(ResultSet rows, String column) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    for (int i = columns.getColumnCount(); i > 0; i--) {
      if (columns.getColumnLabel(i).equalsIgnoreCase(column)) {
        return true;
      }
    }
    return false;
  }
}
