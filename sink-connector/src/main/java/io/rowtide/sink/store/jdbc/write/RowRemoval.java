package io.rowtide.sink.store.jdbc.write;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.EventStamp;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.SqlFragment;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import io.rowtide.sink.type.ExactTimes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What it means in each write mode that the source no longer has some rows. It needs only a
 * mirror's key and the sink's own columns. Nothing here commits.
 */
final class RowRemoval {
  private final TargetSession session;
  private final SqlStatements sql;
  private final WriteMode mode;
  private final List<String> key;
  private final Optional<Shard> shard;
  private final TableId id;

  // It has no alias, which MariaDB does not take in a DELETE.
  private final String mirror;
  private final String time;

  RowRemoval(TargetSession session, TargetTable table, MirrorSchema schema) {
    this.session = session;
    id = table.id();
    mode = schema.mode();
    key = schema.key();
    shard = schema.shard();
    sql = session.sql().about(table);
    mirror = sql.quote(id);
    time = RangeCondition.timeParameter(Kind.ZONED_TIMESTAMP, session);
  }

  /** TRUNCATE would lock readers out, and not every engine can roll it back. */
  void truncate(EventStamp at) throws SQLException {
    if (onlyMarks()) {
      mark(at.seq(), at);
    } else {
      remove(RangeCondition.ALL, at);
    }
  }

  /** Removes the rows that no event has brought since a {@code _seq}. */
  void sweep(long floor, EventStamp at) throws SQLException {
    if (!onlyMarks()) {
      remove(below(floor), at);
    } else if (wouldSweep(floor)) {
      mark(floor, at);
    }
  }

  /** The same within a range, for a mirror that has a key. */
  void sweep(SqlFragment range, long floor, EventStamp at) throws SQLException {
    remove(range.and(below(floor)), at);
  }

  boolean wouldSweep(long floor) throws SQLException {
    return session.hasRow(id, live(below(floor)));
  }

  /** Removes the rows in a range that a full refresh, which began at a {@code _seq}, lacks. */
  void makeWayFor(TableId refresh, SqlFragment range, long floor, EventStamp at)
      throws SQLException {
    if (!key.isEmpty()) {
      // An alias could hide a mirror of that name.
      String absent =
          "%s AND NOT EXISTS (SELECT 1 FROM %s WHERE %s)"
              .formatted(
                  range.sql(), sql.quote(refresh), sql.match(mirror, sql.quote(refresh), key));
      remove(new SqlFragment(absent, range.values()), at);
    } else if (!onlyMarks()) {
      remove(range, at);
    } else if (range.equals(RangeCondition.ALL)) {
      sweep(floor, at);
    }
  }

  /** With no key, a log of events cannot say which rows went. */
  private boolean onlyMarks() {
    return mode == WriteMode.APPEND && key.isEmpty();
  }

  /** Appends a row which says that all below a {@code _seq} are gone. */
  private void mark(long seq, EventStamp at) throws SQLException {
    List<Object> values = new ArrayList<>(List.of(seq, syncedAt(at)));
    shard.ifPresent(each -> values.add(each.value()));
    Sql.update(
        session.connection(),
        "INSERT INTO %s (_op, _seq, _synced_at, _partial%s) VALUES ('T', ?, %s, %s%s)"
            .formatted(
                mirror,
                shard.map(each -> ", " + sql.quote(each.column())).orElse(""),
                time,
                sql.flag(false),
                shard.isPresent() ? ", ?" : ""),
        values.toArray());
  }

  private void remove(SqlFragment rows, EventStamp at) throws SQLException {
    SqlFragment action =
        switch (mode) {
          case MIRROR -> new SqlFragment("DELETE FROM " + mirror, List.of());
          case SOFT_DELETE ->
              new SqlFragment(
                  "UPDATE %s SET _deleted = %s, _op = 'D', _seq = ?, _synced_at = %s"
                      .formatted(mirror, sql.flag(true), time),
                  List.of(at.seq(), syncedAt(at)));
          case HISTORY ->
              new SqlFragment(
                  "UPDATE %s SET _current = %s, _valid_to = %s"
                      .formatted(mirror, sql.flag(false), time),
                  List.of(CellText.sqlTimestamp(at.timeMs() * 1000)));
          case APPEND ->
              new SqlFragment(
                  "INSERT INTO %1$s (%2$s, _op, _seq, _synced_at, _partial) SELECT %2$s, 'D', ?, %3$s, %4$s FROM %1$s"
                      .formatted(mirror, sql.quote(key), time, sql.flag(false)),
                  List.of(at.seq(), syncedAt(at)));
        };
    SqlFragment live = live(rows);
    Sql.update(
        session.connection(),
        action.sql() + " WHERE " + live.sql(),
        Stream.concat(action.values().stream(), live.values().stream()).toArray());
  }

  /** Those of some rows that stand for a row of the source's. */
  private SqlFragment live(SqlFragment rows) {
    String condition =
        "("
            + rows.sql()
            + ")"
            + switch (mode) {
              case MIRROR -> "";
              case SOFT_DELETE -> " AND " + sql.is(MetadataColumns.DELETED, false);
              case HISTORY -> " AND _current = " + sql.flag(true);
              case APPEND -> key.isEmpty() ? "" : " AND _op <> 'D'";
            };
    SqlFragment live = new SqlFragment(condition, rows.values());
    if (mode == WriteMode.APPEND && !key.isEmpty()) {
      live = live.and(sql.isLatest(id, shard, key, MetadataColumns.SEQ));
    }
    return sql.within(shard, live);
  }

  /** A row that someone else wrote has no {@code _seq}. */
  private SqlFragment below(long floor) {
    String seen = mode == WriteMode.HISTORY ? MetadataColumns.SEEN_SEQ : MetadataColumns.SEQ;
    return new SqlFragment("%1$s < ? OR %1$s IS NULL".formatted(seen), List.of(floor));
  }

  private static String syncedAt(EventStamp at) {
    return CellText.sqlTimestamp(ExactTimes.instant(at.syncedAt()));
  }
}
