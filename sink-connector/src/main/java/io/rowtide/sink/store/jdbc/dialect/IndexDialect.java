package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** An engine's indexes: how they are listed, made and dropped, and which DDL they hinder. */
public abstract class IndexDialect {
  /** What an index is good for. */
  public enum State {
    /** It has every row, in the order of its columns. */
    ORDINARY,
    /** It is partial or of another method, or its columns are not known. */
    SPECIAL,
    BUILDING,
    /** A build that failed has left it. */
    BROKEN
  }

  /** The DDL that an index is in the way of, besides the dropping of its columns. */
  public enum Hindrance {
    /** A change of its columns' types, if it would have been made otherwise for the new ones. */
    SOME_RETYPES,
    EVERY_RETYPE,
    /** Every change to any column of its table, but for adding one. */
    EVERY_CHANGE
  }

  /** An index that a table has. */
  public record Existing(String name, List<String> columns, State state) {}

  protected final Connection connection;
  protected final SqlStatements sql;
  private final Hindrance hindrance;

  protected IndexDialect(Connection connection, SqlStatements sql, Hindrance hindrance) {
    this.connection = connection;
    this.sql = sql;
    this.hindrance = hindrance;
  }

  /** None if there is no such table. */
  public abstract List<Existing> list(TableId table) throws SQLException;

  /** Whether one index can have columns of these types. */
  public abstract boolean takes(List<String> types);

  /** Takes the columns in order, each with its type. */
  public String create(TableId table, String name, Map<String, String> columns) {
    return "CREATE INDEX %s ON %s (%s)"
        .formatted(sql.quote(name), sql.quote(table), quote(columns));
  }

  public abstract String drop(TableId table, String name);

  /** Sets the session up for statements that may take hours. It is in auto-commit mode. */
  public void prepare(Duration lockWait) throws SQLException {}

  /** Runs a statement of {@link #create} or {@link #drop}. */
  public void run(String statement) throws SQLException {
    Sql.execute(connection, statement);
  }

  public final Hindrance hindrance() {
    return hindrance;
  }

  protected final String quote(Map<String, String> columns) {
    return sql.quote(List.copyOf(columns.keySet()));
  }

  /**
   * For a query with a row for each column of each index, in order.
   *
   * @param part reads a row as an index of that one column
   */
  protected final List<Existing> listByColumn(
      String query, Sql.RowReader<Existing> part, Object... values) throws SQLException {
    return Sql.grouped(connection, query, row -> part.read(row).name(), part, values)
        .values()
        .stream()
        .map(
            parts ->
                new Existing(
                    parts.get(0).name(),
                    parts.stream().flatMap(each -> each.columns().stream()).toList(),
                    parts.get(0).state()))
        .toList();
  }
}
