package io.rowtide.source.engine.sqlserver.log;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.source.method.log.LogListener;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns one page of change rows into changes, and numbers them within their transactions. */
final class SqlServerRowChanges {
  private final SqlServerTrackedTable table;
  private final SqlServerChangeTable rows;
  private final NavigableMap<SqlServerLsn, Long> times;
  private final LogListener listener;
  private SqlServerLsn commit;
  private long events;

  SqlServerRowChanges(
      SqlServerTrackedTable table,
      SqlServerChangeTable rows,
      SqlServerReadPosition.@Nullable LastRow after,
      NavigableMap<SqlServerLsn, Long> times,
      LogListener listener) {
    this.table = table;
    this.rows = rows;
    this.times = times;
    this.listener = listener;
    commit = after == null ? SqlServerLsn.ZERO : after.commit();
    events = after == null ? 0 : after.events();
  }

  /** How many events the last commit has had. */
  long events() {
    return events;
  }

  /** The rows must not end inside an update. Returns why it gave up, if it did. */
  Optional<String> emit(List<Row> page) {
    for (int i = 0; i < page.size(); i++) {
      Row row = page.get(i);
      int operation = SqlServerChangeTable.operation(row);
      if (!SqlServerChangeTable.commit(row).equals(commit)) {
        commit = SqlServerChangeTable.commit(row);
        events = 0;
      }
      if (events + 2 >= SqlServerLsn.MOST_EVENTS) {
        return Optional.of("one transaction changed it over four billion times");
      } else if (operation == SqlServerChangeTable.DELETE) {
        emit(Op.DELETE, rows.image(row), null);
      } else if (operation == SqlServerChangeTable.INSERT) {
        emit(Op.INSERT, null, rows.image(row));
      } else if (operation != SqlServerChangeTable.BEFORE
          || i + 1 == page.size()
          || !SqlServerChangeTable.arePair(row, page.get(i + 1))) {
        return Optional.of(
            "its change table has one half of an update without the other, or an unknown operation");
      } else if (!update(row, page.get(++i))) {
        return Optional.of(
            "a row's key changed, and the change table lacks one of its values. Rebuild the table's clustered index");
      }
    }
    return Optional.empty();
  }

  private boolean update(Row before, Row after) {
    Shape shape = rows.shape();
    Row old = rows.image(before);
    Row row = rows.newImage(before, after);
    if (old.key(shape).equals(row.key(shape))) {
      emit(Op.UPDATE, rows.oldImage(before, after), row);
      return true;
    } else if (row.isPartial()) {
      return false;
    }
    emit(Op.DELETE, Objects.requireNonNullElse(rows.oldImage(before, after), old), null);
    emit(Op.INSERT, null, row);
    // With no unique index, one statement can move a row onto a key that another has yet to leave.
    if (!table.table().entry().isUnique(shape.keyNames())) {
      listener.mayHaveChanged(shape.table());
    }
    return true;
  }

  private void emit(Op op, @Nullable Row before, @Nullable Row after) {
    Map.Entry<SqlServerLsn, Long> time = times.floorEntry(commit);
    listener.changed(
        Change.of(rows.shape(), op, before, after, Objects.requireNonNull(time).getValue()),
        commit.block(),
        commit.ordinal(++events));
  }
}
