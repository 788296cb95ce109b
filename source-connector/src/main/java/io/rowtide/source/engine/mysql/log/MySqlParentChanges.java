package io.rowtide.source.engine.mysql.log;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.core.change.Unchanged;
import io.rowtide.source.catalog.Cascade;
import io.rowtide.source.catalog.Cascades;
import io.rowtide.source.engine.mysql.MySqlTable;
import io.rowtide.source.engine.mysql.binlog.BinlogEvent;
import io.rowtide.source.engine.mysql.binlog.BinlogEventKind;
import io.rowtide.source.engine.mysql.binlog.BinlogReadFailure;
import io.rowtide.source.engine.mysql.binlog.BinlogRowsEvent;
import io.rowtide.source.engine.mysql.binlog.BinlogTableMap;
import io.rowtide.source.engine.mysql.types.MySqlBinlogValues;
import io.rowtide.source.method.log.LogListener;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;

/** Finds the logged rows, of any table, whose change may have cascaded to a captured one. */
final class MySqlParentChanges {
  private final Cascades cascades = new Cascades();
  private final Map<BinlogTableMap, MySqlRowDecoder> decoders = new WeakHashMap<>();
  private final MySqlBinlogValues values;

  MySqlParentChanges(MySqlBinlogValues values) {
    this.values = values;
  }

  void follow(Collection<MySqlTable> captured) {
    cascades.follow(captured);
    decoders.clear();
  }

  boolean isParent(TableId table) {
    return !cascades.from(table).isEmpty();
  }

  /** For a table that has changed in a way that the log does not spell out. */
  void mayHaveChanged(TableId table, LogListener listener) {
    cascades.from(table).keySet().forEach(listener::needsComparison);
  }

  void notice(BinlogEvent event, BinlogTableMap map, LogListener listener) throws SQLException {
    Map<TableId, Cascade> children =
        event.kind() == BinlogEventKind.INSERTS ? Map.of() : cascades.from(map.table());
    if (children.isEmpty()) {
      return;
    }
    Cascade any = children.values().stream().reduce(Cascade.NONE, Cascade::or);
    boolean deletes = event.kind() == BinlogEventKind.DELETES;
    Set<String> changed =
        deletes || any.columns().isEmpty() ? Set.of() : changedColumns(event, map, any);
    children.forEach(
        (child, cascade) -> {
          if (deletes ? cascade.onDelete() : changed.stream().anyMatch(cascade::watches)) {
            listener.needsComparison(child);
          }
        });
  }

  /** Those of the watched columns that an update changed, or may have. */
  private Set<String> changedColumns(BinlogEvent event, BinlogTableMap map, Cascade watched)
      throws SQLException {
    if (event.kind() != BinlogEventKind.UPDATES) {
      return watched.columns();
    }
    try {
      MySqlRowDecoder decoder = decoders.get(map);
      if (decoder == null) {
        decoder = MySqlRowDecoder.of(watched::watches, map, values);
        decoders.put(map, decoder);
      }
      List<Column> columns = decoder.shape().columns();
      BinlogRowsEvent rows = BinlogRowsEvent.of(event);
      if (columns.size() < watched.columns().size() || rows.first().isEmpty()) {
        return watched.columns();
      }
      Set<String> changed = new HashSet<>();
      while (rows.images().remaining() > 0) {
        Row before = decoder.read(rows.images(), rows.first());
        Row after = decoder.read(rows.images(), rows.second());
        for (int i = 0; i < columns.size(); i++) {
          if (after.cell(i) != Unchanged.CELL
              && !Objects.deepEquals(before.cell(i), after.cell(i))) {
            changed.add(columns.get(i).name());
          }
        }
      }
      return changed;
    } catch (BinlogReadFailure unreadable) {
      return watched.columns();
    }
  }
}
