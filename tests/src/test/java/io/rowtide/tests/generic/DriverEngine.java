package io.rowtide.tests.generic;

import io.rowtide.cli.server.LocalServer;
import io.rowtide.core.jdbc.Login;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Form;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Sql;
import io.rowtide.tests.fixture.SqlFailure;
import io.rowtide.tests.fixture.StoredColumn;
import io.rowtide.tests.server.FirebirdServer;
import io.rowtide.tests.server.H2Server;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/**
 * A source that has no engine of Rowtide's. The oracle reads each value as that database's own
 * text.
 */
abstract class DriverEngine implements Engine {
  /** An expression for the text of a quoted column. */
  abstract String text(String column, Form form);

  @Override
  public void dropDatabase(String name) {}

  @Override
  public String defaultSchema(String database) {
    return "main";
  }

  @Override
  public String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  @Override
  public List<String> sessionSetup() {
    return List.of();
  }

  @Override
  public List<StoredColumn> columns(Sql session, String quotedTable) {
    try (Statement statement = ((Session) session).connection().createStatement();
        ResultSet result = statement.executeQuery("SELECT * FROM " + quotedTable)) {
      ResultSetMetaData about = result.getMetaData();
      List<StoredColumn> columns = new ArrayList<>();
      for (int i = 1; i <= about.getColumnCount(); i++) {
        Form form = form(about.getColumnTypeName(i).toUpperCase(Locale.ROOT));
        columns.add(
            new StoredColumn(
                about.getColumnLabel(i), text(quote(about.getColumnLabel(i)), form), form, false));
      }
      return columns;
    } catch (SQLException e) {
      throw new SqlFailure(e);
    }
  }

  Form form(String type) {
    if (type.matches(".*INT|INTEGER|DECIMAL|NUMERIC|DECFLOAT")) {
      return Form.NUMBER;
    } else if (type.matches("BLOB|.*BINARY.*")) {
      return Form.BYTES;
    }
    return switch (type) {
      case "BOOLEAN" -> Form.BOOLEAN;
      case "REAL" -> Form.FLOAT;
      case "DOUBLE PRECISION" -> Form.DOUBLE;
      case "DATE", "DATETIME", "TIMESTAMP" -> Form.MOMENT;
      case "TIMESTAMP WITH TIME ZONE" -> Form.OFFSET_MOMENT;
      case "TIME" -> Form.DURATION;
      default -> Form.TEXT;
    };
  }

  /** Each database is a file, which a test has open only while it uses it. */
  static final class Sqlite extends DriverEngine {
    static Path file(String database) {
      return Servers.inbox().resolve(database + ".db");
    }

    @Override
    public LocalServer server() {
      throw new UnsupportedOperationException("SQLite has no server.");
    }

    @Override
    public boolean isRunning() {
      return true;
    }

    @Override
    public boolean isExclusive() {
      return true;
    }

    @Override
    public Login createDatabase(String name) {
      Servers.inbox().toFile().mkdirs();
      return new Login("jdbc:sqlite:" + file(name), null, null);
    }

    @Override
    Form form(String type) {
      return type.equals("REAL") ? Form.DOUBLE : super.form(type);
    }

    @Override
    String text(String column, Form form) {
      return (switch (form) {
            case BYTES -> "iif(%1$s IS NULL, NULL, hex(%1$s))";
            case DOUBLE ->
                "iif(%1$s IS NULL, NULL, replace(format('%%!.20g', %1$s), 'Inf', 'Infinity'))";
            default -> "CAST(%s AS TEXT)";
          })
          .formatted(column);
    }
  }

  static final class H2 extends DriverEngine {
    private static final String USER = "owner";

    private final H2Server server = new H2Server(Servers.workspace(), "h2");
    private final String password = UUID.randomUUID().toString();

    @Override
    public LocalServer server() {
      return server;
    }

    @Override
    public Login createDatabase(String name) throws SQLException {
      server.start();
      DriverManager.getConnection(server.fileUrl(name), USER, password).close();
      return new Login(server.url(name), USER, password);
    }

    @Override
    public String defaultSchema(String database) {
      return "PUBLIC";
    }

    @Override
    String text(String column, Form form) {
      return (switch (form) {
            case BYTES -> "RAWTOHEX(%s)";
            case BOOLEAN -> "LOWER(CAST(%s AS VARCHAR))";
            default -> "CAST(%s AS VARCHAR)";
          })
          .formatted(column);
    }
  }

  static final class Firebird extends DriverEngine {
    private final FirebirdServer server = new FirebirdServer(Servers.workspace(), "firebird");

    @Override
    public LocalServer server() {
      return server;
    }

    @Override
    public Login createDatabase(String name) throws SQLException {
      server.start();
      try (Session session =
          new Session(
              DriverManager.getConnection(
                  server.url(name) + "?createDatabaseIfNotExist=true",
                  FirebirdServer.USER,
                  server.password()))) {
        session.execute("ALTER DATABASE SET DEFAULT CHARACTER SET UTF8");
      }
      return new Login(server.url(name) + "?encoding=UTF8", FirebirdServer.USER, server.password());
    }

    @Override
    public String qualify(String schema, String table) {
      return quote(table);
    }

    /** Firebird prints too few of a float's digits, so the driver prints those. */
    @Override
    Form form(String type) {
      return type.equals("FLOAT") ? Form.DOUBLE : super.form(type);
    }

    @Override
    String text(String column, Form form) {
      return (switch (form) {
            case DOUBLE -> "CAST(%s AS DOUBLE PRECISION)";
            case BOOLEAN -> "LOWER(CAST(%s AS VARCHAR(5)))";
            default -> "CAST(%s AS VARCHAR(200))";
          })
          .formatted(column);
    }
  }
}
