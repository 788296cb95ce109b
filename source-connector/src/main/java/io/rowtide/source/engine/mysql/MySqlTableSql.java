package io.rowtide.source.engine.mysql;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Literal;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.type.Kind;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.engine.ColumnReader;
import io.rowtide.source.engine.JdbcTableSql;
import io.rowtide.source.engine.TableSql;
import io.rowtide.source.engine.mysql.types.MySqlQueryValues;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableFaultException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.connect.errors.ConnectException;

/** Reads a table so that its rows give the cells that the binlog would. */
public final class MySqlTableSql extends JdbcTableSql {
  /** Starts a read's transaction. Returns false, with none open, if none can be had just now. */
  public interface Transaction {
    boolean begin(Connection reader) throws SQLException;
  }

  /** For a read that need not wait for the binlog. */
  public static final Transaction READ_ONLY =
      reader -> {
        Sql.execute(reader, "START TRANSACTION READ ONLY");
        return true;
      };

  private static final int DEFINITION_CHANGED = 1412;
  private static final Set<Kind> TEMPORAL =
      Set.of(Kind.DATE, Kind.TIME, Kind.TIMESTAMP, Kind.ZONED_TIMESTAMP);

  private final MySqlDatabase database;
  private final MySqlTable table;
  private final Transaction transaction;
  private final Check check;

  MySqlTableSql(
      MySqlDatabase database, MySqlTable table, String from, Transaction transaction, Check check) {
    super(database, table.shape(), from, table.descending());
    this.database = database;
    this.table = table;
    this.transaction = transaction;
    this.check = check;
  }

  public static TableSql of(MySqlDatabase database, MySqlTable table, Transaction transaction) {
    String name = database.quote(table.shape().table());
    Check check =
        reader -> {
          Sql.execute(reader, "SELECT 1 FROM %s LIMIT 0".formatted(name));
          return table.hasSameColumns(reader);
        };
    return new MySqlTableSql(database, table, name, transaction, check);
  }

  /** A read of no rows only asks whether the table is locked, so it waits for no commit. */
  @Override
  public boolean begin(Connection reader, Select select) throws SQLException {
    return (select.limit() == 0 ? READ_ONLY : transaction).begin(reader);
  }

  @Override
  public boolean isUnchangedBeforeQuery(Connection reader) throws SQLException {
    return check.isUnchanged(reader);
  }

  @Override
  public boolean isCausedByChange(SQLException failure) {
    return failure.getErrorCode() == DEFINITION_CHANGED;
  }

  @Override
  protected ColumnReader reader(int column) {
    return MySqlQueryValues.reader(
        name(column), table.columns().get(column).type(), table.kind(column));
  }

  @Override
  protected String positionText(int column, Object cell) {
    if (cell instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    } else if (cell instanceof Float number) {
      return Double.toString(number.doubleValue());
    } else if (cell instanceof Boolean bit) {
      return bit ? "1" : "0";
    }
    return cell instanceof Literal literal ? literal.text() : cell.toString();
  }

  /** An enum or set sorts by its number, but compares with text as text. */
  @Override
  protected Optional<String> positionExpression(int column) {
    boolean hasLabels = table.columns().get(column).hasLabels();
    return hasLabels || TEMPORAL.contains(table.kind(column))
        ? Optional.of("CAST(%s AS %s)".formatted(name(column), hasLabels ? "UNSIGNED" : "CHAR"))
        : Optional.empty();
  }

  @Override
  protected String compare(int column, String operator, String text, List<Object> values) {
    MySqlColumn described = table.columns().get(column);
    if (operator.equals("=") || !described.type().name().equals("enum")) {
      values.add(described.hasLabels() ? new BigDecimal(text) : parameter(column, text));
      return name(column) + " " + operator + " ?";
    }
    // An enum's index serves only equality. Counting too many labels does no harm.
    int number = Integer.parseInt(text);
    int labels = described.definition().split("','", -1).length;
    IntStream later =
        operator.equals("<")
            ? IntStream.range(0, number)
            : IntStream.rangeClosed(number + 1, labels);
    String list = later.mapToObj(Integer::toString).collect(joining(", "));
    return list.isEmpty() ? "FALSE" : name(column) + " IN (" + list + ")";
  }

  /** The keys are as a trigger wrote them. */
  @Override
  protected String among(List<List<String>> keys, List<Object> values) {
    List<Integer> key = shape().key();
    for (List<String> texts : keys) {
      for (int part = 0; part < texts.size(); part++) {
        int column = key.get(part);
        values.add(parameter(column, MySqlKeyText.plain(table.kind(column), texts.get(part))));
      }
    }
    List<String> names = key.stream().map(this::name).toList();
    return names.size() == 1
        ? names.get(0) + " IN (" + String.join(", ", Collections.nCopies(keys.size(), "?")) + ")"
        : String.join(
            " OR ",
            Collections.nCopies(keys.size(), "(" + String.join(" = ? AND ", names) + " = ?)"));
  }

  /** A number bound as text would be compared as a double. */
  private Object parameter(int column, String text) {
    return switch (table.kind(column)) {
      case BYTES -> HexFormat.of().parseHex(text);
      case FLOAT32 -> Double.valueOf(Float.parseFloat(text));
      case FLOAT64 -> Double.valueOf(text);
      case BOOLEAN, INT16, INT32, INT64, DECIMAL -> new BigDecimal(text);
      default -> text;
    };
  }

  @Override
  protected void stream(Statement statement) throws SQLException {
    database.stream(statement);
  }

  @Override
  protected ConnectException invalidText(String column, Exception failure) {
    return TableFaultException.of(
        shape().table(),
        TableRefusal.unreadable("in column %s, %s".formatted(column, failure.getMessage())));
  }
}
