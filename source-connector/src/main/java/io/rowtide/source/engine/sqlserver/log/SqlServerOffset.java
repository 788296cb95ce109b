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
 * @param done this table has been read up to here, and beyond that up to the mark
 */
record SqlServerOffset(
    SqlServerLsn from, SqlServerLsn to, int table, SqlServerLsn done, @Nullable Mark mark) {
  /**
   * The last change row that was taken from an instance.
   *
   * @param key its commit, command, sequence value and operation, as text
   * @param events how many the table has had in that commit
   */
  record Mark(int instance, List<String> key, long events) {
    SqlServerLsn commit() {
      return SqlServerLsn.parse(key.get(0).substring("0x".length())).orElseThrow();
    }
  }

  private static final Pattern WINDOW =
      Pattern.compile(
          "(?<to>\\p{XDigit}{20}),(?<table>-?\\d{1,10}),(?<done>\\p{XDigit}{20})"
              + "(?:,(?<instance>-?\\d{1,10}),(?<events>\\d{1,10}),(?<key>0x\\p{XDigit}{20},-?\\d{1,10},0x\\p{XDigit}{20},[124]))?");

  static SqlServerOffset at(SqlServerLsn lsn) {
    return new SqlServerOffset(lsn, lsn, Integer.MIN_VALUE, lsn, null);
  }

  /** Reads what {@link #toString} wrote; nothing if that is not what it is. */
  static Optional<SqlServerOffset> parse(SqlServerLsn from, String text) {
    Matcher window = WINDOW.matcher(text);
    if (!window.matches()) {
      return text.isEmpty() ? Optional.of(at(from)) : Optional.empty();
    }
    Mark mark =
        window.group("key") == null
            ? null
            : new Mark(
                (int) Long.parseLong(window.group("instance")),
                List.of(window.group("key").split(",", -1)),
                Long.parseLong(window.group("events")));
    return Optional.of(
        new SqlServerOffset(
            from,
            SqlServerLsn.parse(window.group("to")).orElseThrow(),
            (int) Long.parseLong(window.group("table")),
            SqlServerLsn.parse(window.group("done")).orElseThrow(),
            mark));
  }

  boolean isBetweenWindows() {
    return from.equals(to);
  }

  SqlServerOffset openedTo(SqlServerLsn end) {
    return new SqlServerOffset(from, end, Integer.MIN_VALUE, from, null);
  }

  SqlServerOffset inTable(int objectId) {
    return objectId == table ? this : new SqlServerOffset(from, to, objectId, from, null);
  }

  SqlServerOffset marked(Mark reached) {
    return new SqlServerOffset(from, to, table, done, reached);
  }

  SqlServerOffset doneTo(SqlServerLsn reached) {
    return reached.equals(to)
        ? inTable(table + 1)
        : new SqlServerOffset(from, to, table, reached, null);
  }

  /** The first commit of which some of this table's changes may be unread. */
  SqlServerLsn firstUnread() {
    return mark == null ? done.next() : mark.commit();
  }

  /** All but {@code from}, which is the offset itself. */
  @Override
  public String toString() {
    if (isBetweenWindows()) {
      return "";
    }
    return "%s,%s,%s".formatted(to, table, done)
        + (mark == null
            ? ""
            : ",%s,%s,%s".formatted(mark.instance(), mark.events(), String.join(",", mark.key())));
  }
}
