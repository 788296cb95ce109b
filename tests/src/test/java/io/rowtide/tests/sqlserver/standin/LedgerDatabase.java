package io.rowtide.tests.sqlserver.standin;

import io.rowtide.tests.fixture.Session;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The sink's ledger on a stand-in for SQL Server. H2 runs the sink's own statements, in the sink's
 * own transactions, so an update counts only the rows that its WHERE matches.
 */
public final class LedgerDatabase implements AutoCloseable {
  private static final Pattern TABLE =
      Pattern.compile("(\\[(?:[^]]++|]])*+])\\.(\\[_rowtide_ledger\\w*])");

  private static final String COLUMNS =
      """
      SELECT COLUMN_NAME, DATA_TYPE FROM INFORMATION_SCHEMA.COLUMNS
      WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION""";

  private static final String KEY =
      """
      SELECT k.COLUMN_NAME FROM INFORMATION_SCHEMA.KEY_COLUMN_USAGE k
        JOIN INFORMATION_SCHEMA.TABLE_CONSTRAINTS c
          ON c.CONSTRAINT_SCHEMA = k.CONSTRAINT_SCHEMA AND c.CONSTRAINT_NAME = k.CONSTRAINT_NAME
      WHERE c.TABLE_SCHEMA = ? AND c.TABLE_NAME = ? AND c.CONSTRAINT_TYPE = 'PRIMARY KEY'
      ORDER BY k.ORDINAL_POSITION""";

  private final String url =
      "jdbc:h2:mem:%s;MODE=MSSQLServer;DATABASE_TO_UPPER=FALSE;TIME ZONE=UTC"
          .formatted(UUID.randomUUID());
  private final Session own = new Session(connect());

  /** The table of the ledger that a statement names, as the statement spells it. */
  public static Optional<String> tableOf(String tsql) {
    Matcher named = TABLE.matcher(tsql);
    return named.find() ? Optional.of(named.group()) : Optional.empty();
  }

  public Connection connect() {
    try {
      return DriverManager.getConnection(url);
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  /** Runs a statement on a table of the ledger. What it returns has the rows, or their count. */
  public PreparedStatement execute(Connection connection, String tsql, List<Object> values)
      throws SQLException {
    if (tsql.startsWith("CREATE TABLE")) {
      own.execute("CREATE SCHEMA IF NOT EXISTS " + Translation.quote(partsOf(tsql)[0]));
    }
    PreparedStatement statement = connection.prepareStatement(translate(tsql));
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
    statement.execute();
    return statement;
  }

  /** The rows of a query, as far as they are committed. */
  public List<List<String>> rows(String tsql) {
    return own.rows(translate(tsql));
  }

  /** A table's present columns and key, as CREATE TABLE lists them; empty if it is gone. */
  public Optional<String> definition(String table) {
    Object[] name = partsOf(table);
    List<String> parts = new ArrayList<>();
    own.rows(COLUMNS, name)
        .forEach(column -> parts.add("[%s] %s".formatted(column.get(0), typeOf(column.get(1)))));
    List<String> key = own.column(KEY, name);
    if (!key.isEmpty()) {
      parts.add("PRIMARY KEY ([%s])".formatted(String.join("], [", key)));
    }
    return parts.isEmpty() ? Optional.empty() : Optional.of("(" + String.join(", ", parts) + ")");
  }

  @Override
  public void close() {
    own.execute("SHUTDOWN");
  }

  /** The schema and the name of the ledger's table that a statement names. */
  private static String[] partsOf(String tsql) {
    return TABLE
        .matcher(tsql)
        .results()
        .map(
            table ->
                new String[] {
                  Translation.unquote(table.group(1)), Translation.unquote(table.group(2))
                })
        .findFirst()
        .orElseThrow();
  }

  private static String translate(String tsql) {
    return Translation.of(
        tsql.replace("SYSDATETIMEOFFSET()", "CURRENT_TIMESTAMP")
            .replaceAll("DROP CONSTRAINT .*", "DROP PRIMARY KEY")
            .replaceAll(" NONCLUSTERED| COLLATE \\w+", "")
            .replace("nvarchar(max)", "nvarchar")
            .replaceAll("datetimeoffset(\\(\\d\\))?", "TIMESTAMP$1 WITH TIME ZONE")
            .replaceAll(" WITH \\(\\w*LOCK[\\w, ]*\\)", ""));
  }

  private static String typeOf(String h2Type) {
    return switch (h2Type) {
      case "BOOLEAN" -> "bit";
      case "INTEGER" -> "int";
      case "BIGINT" -> "bigint";
      case "CHARACTER VARYING" -> "nvarchar(max)";
      case "TIMESTAMP WITH TIME ZONE" -> "datetimeoffset(7)";
      default -> throw new IllegalArgumentException("The stand-in has no type for " + h2Type);
    };
  }
}
