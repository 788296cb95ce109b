package io.rowtide.source.engine.sqlserver.log;

import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.method.log.LogListener;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.PageReader;
import io.rowtide.source.read.PageSize;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableFaultException;
import io.rowtide.source.read.TableUnavailable;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the change tables, a page at a time, and knows how far it is. */
final class SqlServerLogReader {
  private static final int MOST_ROWS = 8192;

  private final SourceSessions sessions;
  private final SqlServerCommitHistory commitHistory;
  private final long pageBytes;
  private final NavigableMap<Integer, SqlServerTrackedTable> tables = new TreeMap<>();
  private final Map<Integer, PageSize> sizes = new HashMap<>();
  private boolean missedAnObject;
  private SqlServerReadPosition position = SqlServerReadPosition.at(SqlServerLsn.ZERO);

  /** The window's commits. It is empty until they have been read. */
  private NavigableMap<SqlServerLsn, Long> times = new TreeMap<>();

  SqlServerLogReader(
      SourceSessions sessions, Settings settings, SqlServerCommitHistory commitHistory) {
    this.sessions = sessions;
    this.commitHistory = commitHistory;
    pageBytes = settings.get(SourceSettings.BUFFER_BYTES) / 8;
  }

  SqlServerReadPosition position() {
    return position;
  }

  void startAt(SqlServerReadPosition start) {
    position = start;
    times = new TreeMap<>();
  }

  void follow(List<SqlServerTrackedTable> catalog) {
    tables.clear();
    catalog.forEach(table -> tables.put(table.table().objectId(), table));
    sizes.keySet().retainAll(tables.keySet());
  }

  /** Begins a window, which ends at this place or sooner. */
  void open(SqlServerLsn upTo) throws SQLException {
    NavigableMap<SqlServerLsn, Long> commits = commitHistory.window(position.from(), upTo);
    position =
        position.openedTo(
            commits.size() < SqlServerCommitHistory.WINDOW ? upTo : commits.lastKey());
    keep(commits);
  }

  /** A commit whose time cleanup has taken gets the present. */
  private void keep(NavigableMap<SqlServerLsn, Long> commits) {
    times = commits;
    times.put(SqlServerLsn.ZERO, sessions.control().clock().micros() / 1000);
  }

  /** Emits a page of the open window. Returns false, instead, once that has ended. */
  boolean step(LogListener listener) throws SQLException, TableUnavailable {
    Map.Entry<Integer, SqlServerTrackedTable> next = tables.ceilingEntry(position.table());
    if (next == null) {
      position = SqlServerReadPosition.at(position.to());
      return false;
    } else if (times.isEmpty()) {
      keep(commitHistory.window(position.from(), position.to()));
    }
    position = position.inTable(next.getKey());
    SqlServerTrackedTable table = next.getValue();
    Optional<TableRefusal> fault;
    try {
      fault = read(table, listener).map(LogListener::uncarried);
    } catch (TableFaultException unreadable) {
      // An instance may just have been dropped, which a fresh look at the catalog would show.
      if (!missedAnObject
          && unreadable.sqlFailure().filter(sessions.database()::isMissing).isPresent()) {
        missedAnObject = true;
        throw TableUnavailable.changed();
      }
      fault = Optional.of(unreadable.refusal());
    }
    missedAnObject = false;
    if (fault.isPresent()) { // This returns only if a snapshot is to come, which stands in for the
      // table's whole window.
      listener.cannotCarry(table.shape().table(), fault.get());
      position = position.doneTo(position.to());
    }
    return true;
  }

  /** Returns why the table's changes cannot be carried, if they cannot. */
  private Optional<String> read(SqlServerTrackedTable table, LogListener listener)
      throws SQLException, TableUnavailable {
    SqlServerReadPosition.LastRow lastRow = position.lastRow();
    SqlServerLsn first = position.firstUnread();
    SqlServerCaptureInstance instance =
        lastRow == null
            ? table.instanceAt(first)
            : table
                .instances()
                .filter(one -> one.objectId() == lastRow.instance())
                .findAny()
                .orElse(null);
    if (instance == null) {
      return Optional.of(
          "its capture instance was dropped while a transaction was being read from it");
    }
    SqlServerLsn low = table.current().low();
    SqlServerLsn end =
        instance.equals(table.current()) || !low.isAfter(first)
            ? position.to()
            : position.to().atMost(low.previous());
    SqlServerChangeTable changes = new SqlServerChangeTable(sessions.database(), table, instance);
    Page page = page(table, changes.between(position.done(), end, sessions), lastRow);
    // Only now can we know that cleanup had not been there first.
    SqlServerLsn kept =
        instance.lowNow(sessions.connection()).orElseThrow(TableUnavailable::changed);
    if (kept.isAfter(first) && (lastRow != null || !commitHistory.wasQuiet(first, kept))) {
      return Optional.of(
          "its capture instance %s begins at LSN 0x%s, and the connector had read only up to 0x%s. Cleanup passed it, or an older instance was dropped too soon, so changes may be missing. Keep changes for longer than the connector can be down, with sys.sp_cdc_change_job @job_type = N'cleanup', @retention = <minutes>"
              .formatted(instance.name(), kept, first.previous()));
    }
    SqlServerRowChanges emitted = new SqlServerRowChanges(table, changes, lastRow, times, listener);
    Optional<String> fault = emitted.emit(page.rows());
    if (fault.isEmpty()) {
      position =
          page.next() == null
              ? position.doneTo(end)
              : position.after(
                  new SqlServerReadPosition.LastRow(
                      instance.objectId(),
                      changes.key(page.rows().get(page.rows().size() - 1)),
                      emitted.events()));
    }
    return fault;
  }

  /** A page that does not end between the two rows of an update, unless the second is missing. */
  private Page page(
      SqlServerTrackedTable table,
      ReadableTable rows,
      SqlServerReadPosition.@Nullable LastRow after)
      throws SQLException, TableUnavailable {
    PageSize size =
        sizes.computeIfAbsent(table.table().objectId(), id -> new PageSize(MOST_ROWS, pageBytes));
    int most = Math.max(2, size.rows());
    Select select =
        Select.inOrder(rows.shape().key(), null, after == null ? List.of() : after.key(), most + 1);
    try (PageReader pages = new PageReader(rows, select)) {
      Page page = pages.next(most, size.bytes());
      size.learnFrom(page.rows());
      int last = page.rows().size() - 1;
      if (page.next() == null
          || SqlServerChangeTable.operation(page.rows().get(last)) != SqlServerChangeTable.BEFORE) {
        return page;
      } else if (last > 0) {
        return new Page(page.rows().subList(0, last), page.next());
      }
      Page rest = pages.next(1, Long.MAX_VALUE);
      return new Page(List.of(page.rows().get(0), rest.rows().get(0)), rest.next());
    }
  }
}
