package io.rowtide.source.engine.sqlserver.log;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How far the change tables have been read. They are read a window at a time, each table in turn.
 *
 * @param from every table has been read up to and including this
 * @param to the window's end; the same as {@code from} between windows
 * @param table the tables with a lower object id have been read up to {@code to}
 * @param done this table has been read up to here, and beyond that up to {@code lastRow}
 */
record SqlServerReadPosition(
    SqlServerLsn from, SqlServerLsn to, int table, SqlServerLsn done, @Nullable LastRow lastRow) {
  /**
   * The last change row that was taken from an instance.
   *
   * @param key its commit, command, sequence value and operation, as text
   * @param events how many the table has had in that commit
   */
  record LastRow(int instance, List<String> key, long events) {
    SqlServerLsn commit() {
      return SqlServerLsn.parse(key.get(0).substring("0x".length())).orElseThrow();
    }
  }

  private static final Pattern WINDOW =
      Pattern.compile(
          "(?<to>\\p{XDigit}{20}),(?<table>-?\\d{1,10}),(?<done>\\p{XDigit}{20})"
              + "(?:,(?<instance>-?\\d{1,10}),(?<events>\\d{1,10}),(?<key>0x\\p{XDigit}{20},-?\\d{1,10},0x\\p{XDigit}{20},[124]))?");

  static SqlServerReadPosition at(SqlServerLsn lsn) {
    return new SqlServerReadPosition(lsn, lsn, Integer.MIN_VALUE, lsn, null);
  }

  /** Reads what {@link #toString} wrote; nothing if that is not what it is. */
  static Optional<SqlServerReadPosition> parse(SqlServerLsn from, String text) {
    Matcher window = WINDOW.matcher(text);
    if (!window.matches()) {
      return text.isEmpty() ? Optional.of(at(from)) : Optional.empty();
    }
    LastRow lastRow =
        window.group("key") == null
            ? null
            : new LastRow(
                (int) Long.parseLong(window.group("instance")),
                List.of(window.group("key").split(",", -1)),
                Long.parseLong(window.group("events")));
    return Optional.of(
        new SqlServerReadPosition(
            from,
            SqlServerLsn.parse(window.group("to")).orElseThrow(),
            (int) Long.parseLong(window.group("table")),
            SqlServerLsn.parse(window.group("done")).orElseThrow(),
            lastRow));
  }

  boolean isBetweenWindows() {
    return from.equals(to);
  }

  SqlServerReadPosition openedTo(SqlServerLsn end) {
    return new SqlServerReadPosition(from, end, Integer.MIN_VALUE, from, null);
  }

  SqlServerReadPosition inTable(int objectId) {
    return objectId == table ? this : new SqlServerReadPosition(from, to, objectId, from, null);
  }

  SqlServerReadPosition after(LastRow reached) {
    return new SqlServerReadPosition(from, to, table, done, reached);
  }

  SqlServerReadPosition doneTo(SqlServerLsn reached) {
    return reached.equals(to)
        ? inTable(table + 1)
        : new SqlServerReadPosition(from, to, table, reached, null);
  }

  /** The first commit of which some of this table's changes may be unread. */
  SqlServerLsn firstUnread() {
    return lastRow == null ? done.next() : lastRow.commit();
  }

  /** All but {@code from}, which is the offset itself. */
  @Override
  public String toString() {
    if (isBetweenWindows()) {
      return "";
    }
    return "%s,%s,%s".formatted(to, table, done)
        + (lastRow == null
            ? ""
            : ",%s,%s,%s"
                .formatted(lastRow.instance(), lastRow.events(), String.join(",", lastRow.key())));
  }
}
