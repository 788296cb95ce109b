package io.rowtide.source.engine;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.RowStream;
import io.rowtide.source.read.Select;
import java.nio.charset.CharacterCodingException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table with a prepared SELECT, in which the table has the alias {@code t}. An engine gives
 * only the pieces of SQL that differ. Each method that takes {@code values} adds to that list the
 * parameters of the SQL that it returns.
 */
public abstract class JdbcTableSql implements TableSql {
  private final Database database;
  private final Shape shape;
  private final String from;
  private final List<String> descending;

  /**
   * Describes a table, view or query.
   *
   * @param from what follows FROM, but for the alias
   * @param descending the key's columns that are read downwards, as their index has them
   */
  protected JdbcTableSql(Database database, Shape shape, String from, List<String> descending) {
    this.database = database;
    this.shape = shape;
    this.from = from;
    this.descending = descending;
  }

  protected abstract ColumnReader reader(int column);

  /** A cell as the text of a {@link RowStream#position}. */
  protected abstract String positionText(int column, Object cell);

  /** What to select for that text instead, if the column's cell does not spell it out. */
  protected Optional<String> positionExpression(int column) {
    return Optional.empty();
  }

  /** The condition that a column is {@code =}, {@code <} or {@code >} a position's text. */
  protected abstract String compare(int column, String operator, String text, List<Object> values);

  /** The condition that a row has one of these keys. */
  protected abstract String among(List<List<String>> keys, List<Object> values);

  /** One end of a cursor's bounds. */
  protected String bound(CursorBounds bounds, long ticks, List<Object> values) {
    return bounds.literal(ticks);
  }

  /** The whole statement, with its limit. {@code body} is all that follows the word SELECT. */
  protected String statement(String body, Select select) {
    return "SELECT " + body + select.limitClause();
  }

  /** Makes the driver hand rows over as they arrive, if it does not by itself. */
  protected void stream(Statement statement) throws SQLException {}

  /** The failure to report for a column whose text is not valid in its character set. */
  protected abstract ConnectException invalidText(String column, Exception failure);

  @Override
  public final Shape shape() {
    return shape;
  }

  /** A column's quoted name. */
  protected final String name(int column) {
    return database.quote(shape.columns().get(column).name());
  }

  @Override
  public final RowStream query(Connection reader, Select select) throws SQLException {
    List<ColumnReader> columns =
        IntStream.range(0, shape.columns().size()).mapToObj(this::reader).toList();
    String selected =
        Stream.concat(
                columns.stream().map(ColumnReader::expression),
                select.order().stream().flatMap(column -> positionExpression(column).stream()))
            .collect(joining(", "));
    List<Object> keyValues = new ArrayList<>();
    String keyCondition =
        select.keys().isEmpty() ? after(select, keyValues) : among(select.keys(), keyValues);
    List<Object> values = new ArrayList<>(select.filter().values());
    String clauses =
        select.clauses(
            shape,
            database::quote,
            (bounds, ticks) -> bound(bounds, ticks, values),
            keyCondition,
            orderBy(select));
    values.addAll(keyValues);

    PreparedStatement statement =
        reader.prepareStatement(statement(selected + " FROM " + from + " t" + clauses, select));
    Sql.bind(statement, values.toArray());
    stream(statement);
    return new ResultRows(columns, select.order(), statement);
  }

  /** The alias keeps a name from meaning an expression that was selected. */
  private String orderBy(Select select) {
    return select.order().stream()
        .map(column -> "t." + name(column) + (isDescending(column, select) ? " DESC" : ""))
        .collect(joining(", "));
  }

  /** T-SQL cannot compare rows, and MySQL's optimizer makes a range only of this form. */
  private String after(Select select, List<Object> values) {
    StringJoiner alternatives = new StringJoiner(" OR ");
    for (int last = 0; last < select.after().size(); last++) {
      StringJoiner parts = new StringJoiner(" AND ", "(", ")");
      for (int part = 0; part <= last; part++) {
        int column = select.order().get(part);
        String operator = part < last ? "=" : isDescending(column, select) ? "<" : ">";
        parts.add(compare(column, operator, select.after().get(part), values));
      }
      alternatives.add(parts.toString());
    }
    return alternatives.toString();
  }

  /** A cursor must rise, even if it is a key whose index goes downwards. */
  private boolean isDescending(int column, Select select) {
    return !select.isByCursor() && descending.contains(shape.columns().get(column).name());
  }

  private final class ResultRows implements RowStream {
    private final List<ColumnReader> columns;
    private final List<Integer> order;
    private final PreparedStatement statement;
    private final ResultSet result;
    private final boolean hasRows;
    private @Nullable Row last;

    ResultRows(List<ColumnReader> columns, List<Integer> order, PreparedStatement statement)
        throws SQLException {
      this.columns = columns;
      this.order = order;
      this.statement = statement;
      result = statement.executeQuery();
      // MySQL says only with the first row that the table was rebuilt after the transaction began.
      hasRows = result.next();
    }

    @Override
    public @Nullable Row next() throws SQLException {
      if (!(last == null ? hasRows : result.next())) {
        return null;
      }
      @Nullable Object[] cells = new Object[columns.size()];
      for (int i = 0; i < cells.length; i++) {
        try {
          cells[i] = columns.get(i).cell().read(result, i + 1);
        } catch (CharacterCodingException | ConnectException invalid) {
          throw invalidText(shape.columns().get(i).name(), invalid);
        }
      }
      last = new Row(cells);
      return last;
    }

    /** The expressions for a position are selected after the row's own columns. */
    @Override
    public List<String> position() throws SQLException {
      Row row = Objects.requireNonNull(last);
      List<String> texts = new ArrayList<>();
      int index = columns.size();
      for (int column : order) {
        texts.add(
            positionExpression(column).isPresent()
                ? result.getString(++index)
                : positionText(column, Objects.requireNonNull(row.cell(column))));
      }
      return texts;
    }

    @Override
    public void close() throws SQLException {
      statement.close();
    }
  }
}
