package io.rowtide.source.method.trigger;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * The shadow table. Ids are handed out before commit, so rows are never chosen by id alone. A row's
 * {@code taken} is 0 until its change has been emitted, and then the number of that batch.
 */
public final class ShadowTable {
  /**
   * An engine's way to begin each statement so that it locks only the rows that it names.
   *
   * @param limit what follows ORDER BY, with %s for the number of rows
   */
  public record Statements(
      String table, String byTaken, String update, String delete, String limit) {}

  /** A noted change. Its op is I, U or D, or {@link #UNKNOWN}. */
  record Entry(long id, String tag, char op, String key) {
    /** A trigger escapes only the comma, and the escape itself. */
    List<String> keyParts() {
      return Stream.of(key.split(",", -1))
          .map(part -> part.replace("%2C", ",").replace("%25", "%"))
          .toList();
    }
  }

  /**
   * What the table's own row says. It goes with a truncate, and goes back with a restore.
   *
   * @param batch no batch with a higher number has been marked
   * @param purged no batch with a higher number has been deleted
   */
  record Header(String id, long batch, long purged) {}

  /** The op for rows that changed with no key noted: by a truncate, or under a stale trigger. */
  public static final char UNKNOWN = 'T';

  private static final int FORMAT = 1;
  private static final int PURGE_ROWS = 10_000;

  /** SQL Server may find no plan for a list of many thousands. */
  private static final int LIST_IDS = 2000;

  private static final String HEADER = " WHERE taken = -1 AND id = -1";

  private final Connection control;
  private final Statements sql;

  ShadowTable(Connection control, Statements sql) {
    this.control = control;
    this.sql = sql;
  }

  /** The SQL that makes one part of a key fit for joining with commas. */
  public static String escaped(String text) {
    return "replace(replace(" + text + ", '%', '%25'), ',', '%2C')";
  }

  /** Writes one, with a new id, if there is none. */
  Header header() throws SQLException {
    List<String> found =
        Sql.list(control, "SELECT row_key FROM " + sql.table() + HEADER, row -> row.getString(1));
    if (found.isEmpty()) {
      Header fresh = new Header(UUID.randomUUID().toString(), 0, 0);
      Sql.update(
          control,
          "INSERT INTO %s (id, taken, tbl, op, row_key) VALUES (-1, -1, '', 'H', ?)"
              .formatted(sql.table()),
          text(fresh));
      return fresh;
    }
    String[] words = found.get(0).split(" ", -1);
    if (!words[0].equals(Integer.toString(FORMAT))) {
      throw new ConnectException(
          "The shadow table %s is in a newer Rowtide's format; this one reads format %s. Upgrade the plugin."
              .formatted(sql.table(), FORMAT));
    }
    return new Header(words[1], Long.parseLong(words[2]), Long.parseLong(words[3]));
  }

  /** Returns false if the header has been lost. */
  boolean write(Header header) throws SQLException {
    return Sql.update(
            control,
            sql.update() + " SET row_key = ?" + HEADER + " AND row_key LIKE ?",
            text(header),
            FORMAT + " " + header.id() + " %")
        == 1;
  }

  private static String text(Header header) {
    return FORMAT + " " + header.id() + " " + header.batch() + " " + header.purged();
  }

  List<Entry> untaken(int most, Set<String> passedOver) throws SQLException {
    String others =
        passedOver.isEmpty()
            ? ""
            : " AND tbl NOT IN (%s)"
                .formatted(String.join(", ", Collections.nCopies(passedOver.size(), "?")));
    return Sql.list(
        control,
        "SELECT id, tbl, op, row_key FROM %s WHERE taken = 0%s ORDER BY taken, id %s"
            .formatted(sql.byTaken(), others, sql.limit().formatted(most)),
        row ->
            new Entry(
                row.getLong(1), row.getString(2), row.getString(3).charAt(0), row.getString(4)),
        passedOver.toArray());
  }

  void mark(List<Long> ids, long batch) throws SQLException {
    onEach(ids, "%s SET taken = %s WHERE taken = 0".formatted(sql.update(), batch));
  }

  /** Deletes some rows of the batches up to this one. Returns whether there may be more. */
  boolean purge(long batch) throws SQLException {
    return onSomeTaken(batch, sql.delete());
  }

  /** Makes some rows of any batch untaken. Returns whether there may be more. */
  boolean unmark() throws SQLException {
    return onSomeTaken(Long.MAX_VALUE, sql.update() + " SET taken = 0");
  }

  private boolean onSomeTaken(long lastBatch, String statement) throws SQLException {
    List<Map.Entry<Long, Long>> rows =
        Sql.list(
            control,
            "SELECT taken, id FROM %s WHERE taken BETWEEN 1 AND %s ORDER BY taken, id %s"
                .formatted(sql.byTaken(), lastBatch, sql.limit().formatted(PURGE_ROWS)),
            row -> Map.entry(row.getLong(1), row.getLong(2)));
    if (!rows.isEmpty()) {
      onEach(
          rows.stream().map(Map.Entry::getValue).toList(),
          "%s WHERE taken BETWEEN %s AND %s"
              .formatted(statement, rows.get(0).getKey(), rows.get(rows.size() - 1).getKey()));
    }
    return rows.size() == PURGE_ROWS;
  }

  /** About how many changes wait to be taken, without counting them. */
  long backlog() throws SQLException {
    return Sql.one(
        control,
        "SELECT coalesce(max(id) - min(id), 0) FROM %s WHERE taken = 0".formatted(sql.byTaken()),
        row -> row.getLong(1));
  }

  String name() {
    return sql.table();
  }

  private void onEach(List<Long> ids, String statement) throws SQLException {
    for (int from = 0; from < ids.size(); from += LIST_IDS) {
      Sql.execute(
          control,
          ids.subList(from, Math.min(ids.size(), from + LIST_IDS)).stream()
              .map(String::valueOf)
              .collect(joining(", ", statement + " AND id IN (", ")")));
    }
  }
}
