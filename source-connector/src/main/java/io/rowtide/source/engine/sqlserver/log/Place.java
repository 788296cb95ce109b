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
record Place(Lsn from, Lsn to, int table, Lsn done, @Nullable Mark mark) {
  /**
   * The last change row that was taken from an instance.
   *
   * @param key its commit, command, sequence value and operation, as text
   * @param events how many the table has had in that commit
   */
  record Mark(int instance, List<String> key, long events) {
    Lsn commit() {
      return Lsn.parse(key.get(0).substring("0x".length())).orElseThrow();
    }
  }

  private static final Pattern WINDOW =
      Pattern.compile(
          "(?<to>\\p{XDigit}{20}),(?<table>-?\\d{1,10}),(?<done>\\p{XDigit}{20})"
              + "(?:,(?<instance>-?\\d{1,10}),(?<events>\\d{1,10}),(?<key>0x\\p{XDigit}{20},-?\\d{1,10},0x\\p{XDigit}{20},[124]))?");

  static Place at(Lsn lsn) {
    return new Place(lsn, lsn, Integer.MIN_VALUE, lsn, null);
  }

  /** Reads what {@link #toString} wrote; nothing if that is not what it is. */
  static Optional<Place> parse(Lsn from, String text) {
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
        new Place(
            from,
            Lsn.parse(window.group("to")).orElseThrow(),
            (int) Long.parseLong(window.group("table")),
            Lsn.parse(window.group("done")).orElseThrow(),
            mark));
  }

  boolean isBetweenWindows() {
    return from.equals(to);
  }

  Place openedTo(Lsn end) {
    return new Place(from, end, Integer.MIN_VALUE, from, null);
  }

  Place inTable(int objectId) {
    return objectId == table ? this : new Place(from, to, objectId, from, null);
  }

  Place marked(Mark reached) {
    return new Place(from, to, table, done, reached);
  }

  Place doneTo(Lsn reached) {
    return reached.equals(to) ? inTable(table + 1) : new Place(from, to, table, reached, null);
  }

  /** The first commit of which some of this table's changes may be unread. */
  Lsn firstUnread() {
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
