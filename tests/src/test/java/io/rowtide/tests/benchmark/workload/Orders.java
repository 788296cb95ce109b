package io.rowtide.tests.benchmark.workload;

import static java.util.stream.Collectors.joining;

import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Sql;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Writes the source's tables. The last write to each inserts a new highest id, so a mirror that
 * holds its {@link #lastId} has reached its last change.
 */
public final class Orders implements AutoCloseable {
  private static final int INSERTS = 50;
  private static final int UPDATES = 40;
  private static final int DELETES = 10;
  private static final int HOT_KEYS = 100;
  private static final String TALLY =
      "SELECT count(*), count(CASE WHEN status = 'shipped' THEN 1 END), sum(amount) FROM ";

  private final Source source;
  private final Workload workload;
  private final Session session;
  private final List<Column> columns;
  private final String values;
  private final String assignments;
  private final Map<String, Long> lastIds = new LinkedHashMap<>();

  /** The one table {@code orders}. */
  public Orders(Source source, Database database) {
    this(source, database, Workload.ORDERS, 1);
  }

  public Orders(Source source, Database database, Workload workload, int tables) {
    this.source = source;
    this.workload = workload;
    columns = Column.of(workload, source);
    values = columns.stream().map(Column::value).collect(joining(", "));
    assignments =
        columns.stream()
            .flatMap(column -> column.update().map(sql -> column.name() + " = " + sql).stream())
            .collect(joining(", "));
    for (int number = 1; number <= tables; number++) {
      lastIds.put(tables == 1 ? "orders" : "orders_" + number, 0L);
    }
    session = database.open();
    source.hurried(session, () -> createIn(session, UnaryOperator.identity()));
  }

  /** Creates the tables, empty. {@code types} gives the type for each of the source's. */
  public void createIn(Sql database, UnaryOperator<String> types) {
    String definitions =
        columns.stream()
            .map(column -> column.name() + " " + types.apply(column.type()))
            .collect(joining(", "));
    tables().forEach(table -> database.execute("CREATE TABLE " + table + " (" + definitions + ")"));
  }

  /** The columns, each cast if {@code types} gives it another type. */
  public String selectList(UnaryOperator<String> types) {
    return columns.stream()
        .map(
            column ->
                types.apply(column.type()).equals(column.type())
                    ? column.name()
                    : "CAST(%s AS %s)".formatted(column.name(), types.apply(column.type())))
        .collect(joining(", "));
  }

  /** Counts and a sum, which a missed insert, update or delete would each change. */
  public static List<List<String>> tally(Sql database, String rows) {
    return database.rows(TALLY + rows);
  }

  public void requireSameTallies(Sql mirror) {
    for (String table : tables()) {
      if (!tally(session, table).equals(tally(mirror, table))) {
        throw new IllegalStateException("The mirror of " + table + " has other counts or sums.");
      }
    }
  }

  public List<String> tables() {
    return List.copyOf(lastIds.keySet());
  }

  public long lastId(String table) {
    return lastIds.get(table);
  }

  /** Shares rows out among the tables, in one transaction for each. */
  public void fill(int rows) {
    int each = workload == Workload.HOT ? HOT_KEYS : Math.max(1, rows / lastIds.size());
    source.hurried(session, () -> tables().forEach(table -> session.execute(append(table, each))));
  }

  /** Inserts into {@code orders} durably, and returns the time at which the commit was sent. */
  public Instant insert(int rows) {
    session.execute("BEGIN", append("orders", rows));
    Instant committing = Instant.now();
    session.execute("COMMIT");
    return committing;
  }

  /** Writes a backlog, in transactions of 100 changes that take the tables in turn. */
  public void change(int changes) {
    List<String> tables = tables();
    source.hurried(
        session,
        () -> {
          for (int number = 0; number < changes / Size.FEWEST_ROWS; number++) {
            String table = tables.get(number % tables.size());
            if (workload == Workload.HOT) {
              session.execute(update(table, 0, HOT_KEYS));
            } else {
              changeOnce(table, (long) (number / tables.size()) * (UPDATES + DELETES));
            }
          }
          if (workload == Workload.HOT) {
            session.execute(append(tables.get(0), 1));
          }
        });
  }

  @Override
  public void close() {
    session.close();
  }

  /** Touches no key that an earlier transaction did, so that no sink gains by collapsing. */
  private void changeOnce(String table, long after) {
    String delete = "DELETE FROM " + table + where(after + UPDATES, DELETES);
    session.execute(
        String.join(
            "; ",
            "BEGIN",
            update(table, after, UPDATES),
            delete,
            append(table, INSERTS),
            "COMMIT"));
  }

  private String update(String table, long after, int rows) {
    return "UPDATE " + table + " SET " + assignments + where(after, rows);
  }

  /** Takes the next ids, and returns the statement that inserts them. */
  private String append(String table, int rows) {
    long last = lastId(table);
    lastIds.put(table, last + rows);
    return "INSERT INTO " + table + " " + source.series(values, last + 1, last + rows);
  }

  private static String where(long after, int rows) {
    return " WHERE order_id > " + after + " AND order_id <= " + (after + rows);
  }
}
