package io.rowtide.source.engine.mysql.log;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.source.engine.mysql.MySqlTable;
import io.rowtide.source.engine.mysql.binlog.BinlogBuffer;
import io.rowtide.source.engine.mysql.binlog.BinlogEvent;
import io.rowtide.source.engine.mysql.binlog.BinlogEventKind;
import io.rowtide.source.engine.mysql.binlog.BinlogReadFailure;
import io.rowtide.source.engine.mysql.binlog.BinlogRowsEvent;
import io.rowtide.source.engine.mysql.binlog.BinlogTableMap;
import io.rowtide.source.engine.mysql.types.MySqlBinlogValues;
import io.rowtide.source.method.log.LogListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Turns the row events of captured tables into changes. */
final class MySqlRowChanges {
  private static final int MOST_MAPS = 10_000;
  private static final String FULL_IMAGE = "Make every session use binlog_row_image = FULL";

  private final MySqlBinlogValues values;
  private final MySqlTransactionTracker tracker;
  private final MySqlParentChanges parents;
  private final Map<TableId, MySqlTable> tables;
  private final Map<Long, BinlogTableMap> maps = new HashMap<>();
  private final Map<Long, MySqlRowDecoder> decoders = new HashMap<>();
  private final Set<TableId> written = new HashSet<>();

  /** {@code tables} is the live set of captured tables. */
  MySqlRowChanges(
      MySqlBinlogValues values, MySqlTransactionTracker tracker, Map<TableId, MySqlTable> tables) {
    this.values = values;
    this.tracker = tracker;
    this.tables = tables;
    parents = new MySqlParentChanges(values);
  }

  MySqlParentChanges parents() {
    return parents;
  }

  void catalogChanged() {
    parents.follow(tables.values());
    decoders.clear();
  }

  /** Each transaction repeats the maps that it needs. */
  void transactionBegins() {
    written.clear();
    if (maps.size() > MOST_MAPS) {
      maps.clear();
      decoders.clear();
    }
  }

  /** The tables that this transaction has written so far. */
  Set<TableId> written() {
    return written;
  }

  void map(BinlogEvent event) {
    long id = BinlogTableMap.idOf(event);
    BinlogTableMap map = maps.get(id);
    if (map == null || !map.isRepeatedBy(event)) {
      map = new BinlogTableMap(event);
      maps.put(id, map);
      decoders.remove(id);
    }
    written.add(map.table());
  }

  void emit(BinlogEvent event, LogListener listener) throws SQLException {
    BinlogRowsEvent rows = BinlogRowsEvent.of(event);
    long ordinal = tracker.advance(rows.images().remaining());
    if (ordinal < 0 || rows.images().remaining() == 0) {
      return;
    }
    BinlogTableMap map = maps.get(rows.tableId());
    if (map == null) {
      throw new UncheckedIOException(new IOException("rows came with no table map"));
    }
    parents.notice(event, map, listener);
    MySqlTable table = tables.get(map.table());
    if (table == null) {
      return;
    } else if (table.isKeyless()) {
      listener.needsComparison(map.table());
      return;
    }
    try {
      if (event.kind() == BinlogEventKind.PARTIAL_JSON_UPDATES) {
        throw new BinlogReadFailure(
            "only the edits to its JSON were logged. Make every session use binlog_row_value_options = ''");
      }
      MySqlRowDecoder decoder = decoders.get(rows.tableId());
      if (decoder == null) {
        decoder = MySqlRowDecoder.of(table, map, values);
        decoders.put(rows.tableId(), decoder);
      }
      emit(event.kind(), rows, decoder, ordinal - rows.images().position(), listener);
    } catch (BinlogReadFailure unreadable) {
      listener.cannotCarry(table.shape().table(), String.valueOf(unreadable.getMessage()));
    }
  }

  private void emit(
      BinlogEventKind kind,
      BinlogRowsEvent rows,
      MySqlRowDecoder decoder,
      long base,
      LogListener listener)
      throws SQLException {
    Shape shape = decoder.shape();
    BinlogBuffer in = rows.images();
    long log = tracker.number();
    while (in.remaining() > 0) {
      Row first = keyed(shape, decoder.read(in, rows.first()));
      Row second =
          kind == BinlogEventKind.UPDATES
              ? keyed(shape, decoder.read(in, rows.second()).over(first))
              : null;
      long ordinal = base + in.position();
      if (second == null) {
        Change change =
            kind == BinlogEventKind.INSERTS ? insert(shape, first) : delete(shape, first);
        listener.changed(change, log, ordinal);
      } else if (first.key(shape).equals(second.key(shape))) {
        Row before = first.isPartial() ? null : first;
        listener.changed(
            Change.of(shape, Op.UPDATE, before, second, tracker.timeMs()), log, ordinal);
      } else {
        Change insert = insert(shape, second);
        listener.changed(delete(shape, first), log, ordinal - 1);
        listener.changed(insert, log, ordinal);
      }
    }
  }

  private Change insert(Shape shape, Row row) {
    if (row.isPartial()) {
      throw new BinlogReadFailure("a new row was logged without all its columns. " + FULL_IMAGE);
    }
    return Change.of(shape, Op.INSERT, null, row, tracker.timeMs());
  }

  private Change delete(Shape shape, Row row) {
    Row known = row.isPartial() ? row.over(new Row(new Object[row.size()])) : row;
    return Change.of(shape, Op.DELETE, known, null, tracker.timeMs());
  }

  private static Row keyed(Shape shape, Row row) {
    if (!row.hasKey(shape)) {
      throw new BinlogReadFailure(
          "a row was logged without its key %s. %s".formatted(shape.keyNames(), FULL_IMAGE));
    }
    return row;
  }
}
