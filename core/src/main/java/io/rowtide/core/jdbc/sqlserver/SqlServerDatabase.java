package io.rowtide.core.jdbc.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;

/**
 * A SQL Server or Azure SQL database. Its driver logs to java.util.logging, and quotes statements
 * and errors there only at FINE and below, so it is left as the worker has it.
 */
public final class SqlServerDatabase implements Database {
  public static final String SQLSERVER = "sqlserver";
  public static final String SCHEME = "jdbc:sqlserver:";

  /** A statement gave up waiting for a lock, or gave way in a deadlock. */
  public static final Set<Integer> LOCK_ERRORS = Set.of(1222, 1205);

  /**
   * A server's {@code user options} and a login's language can change each of these. Errors are
   * read in English, counts of rows are needed, and any error rolls back the whole transaction. The
   * ANSI options are those that indexed views and filtered indexes require of a writer.
   */
  public static final String SESSION =
      "SET LANGUAGE us_english; SET DATEFORMAT ymd; SET TEXTSIZE 2147483647;"
          + " SET ANSI_NULLS, ANSI_NULL_DFLT_ON, ANSI_PADDING, ANSI_WARNINGS, ARITHABORT,"
          + " CONCAT_NULL_YIELDS_NULL, QUOTED_IDENTIFIER, XACT_ABORT ON;"
          + " SET NOCOUNT, NUMERIC_ROUNDABORT OFF;";

  /** The URL may give others. A server that is silent for five minutes is taken for dead. */
  private static final Map<String, String> DEFAULTS =
      Map.of("loginTimeout", "20", "socketTimeout", "300000", "applicationName", "Rowtide");

  /** These override the URL's. Callers reconnect by themselves, and vectors are read as text. */
  private static final Map<String, String> FIXED =
      Map.ofEntries(
          Map.entry("connectRetryCount", "0"),
          Map.entry("sendStringParametersAsUnicode", "true"),
          Map.entry("sendTimeAsDatetime", "false"),
          Map.entry("datetimeParameterType", "datetime2"),
          Map.entry("selectMethod", "direct"),
          Map.entry("responseBuffering", "adaptive"),
          Map.entry("lastUpdateCount", "true"),
          Map.entry("useBulkCopyForBatchInsert", "false"),
          Map.entry("vectorTypeSupport", "off"),
          Map.entry("xopenStates", "false"),
          Map.entry("prepareMethod", "prepexec"),
          Map.entry("cacheBulkCopyMetadata", "false"));

  /** Login failed; account disabled or locked; password expired, or to be changed. */
  private static final Set<Integer> REFUSED_LOGIN = Set.of(18456, 18470, 18486, 18487, 18488);

  private final Login login;

  public SqlServerDatabase(Login login) {
    this.login = login;
  }

  /** A Unicode string constant. */
  public static String literal(String text) {
    // A backslash before a line break would continue the line, and both would vanish.
    return "N'" + text.replace("'", "''").replaceAll("\\\\(\r?\n)", "\\\\\\\\\n$1") + "'";
  }

  /**
   * Runs a batch to its end. The driver reports an error only once the results before it are read.
   */
  public static void execute(Connection connection, String batch) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      boolean rows = statement.execute(batch);
      while (rows || statement.getUpdateCount() != -1) {
        rows = statement.getMoreResults();
      }
    }
  }

  @Override
  public Connection connect() throws SQLException {
    Connection connection = open();
    try {
      execute(connection, SESSION);
      return connection;
    } catch (SQLException failure) {
      connection.close();
      throw failure;
    }
  }

  private Connection open() throws SQLException {
    Properties properties = login.properties();
    DEFAULTS.forEach(
        (key, value) -> {
          if (!login.setsOption(key)) {
            properties.setProperty(key, value);
          }
        });
    properties.putAll(FIXED);
    try {
      return Objects.requireNonNull(new SQLServerDriver().connect(login.url(), properties));
    } catch (SQLException failure) {
      // The driver gives a refused login no standard state.
      throw REFUSED_LOGIN.contains(failure.getErrorCode())
          ? new SQLException(failure.getMessage(), "28000", failure.getErrorCode())
          : failure;
    } catch (RuntimeException malformed) {
      throw new SQLException(
          "connection.url is malformed. Write jdbc:sqlserver://host:1433;databaseName=shop.");
    } catch (NoClassDefFoundError missing) {
      throw new SQLException(
          "an option of connection.url needs a library that Rowtide's zip does not carry, such as Azure's for Entra ID. Put its jars in the plugin's lib folder, and restart the workers. The missing class is "
              + missing.getMessage());
    }
  }

  @Override
  public boolean mayLiftTimeout() {
    return !login.setsOption("socketTimeout");
  }

  @Override
  public String quote(String identifier) {
    return '[' + identifier.replace("]", "]]") + ']';
  }

  @Override
  public boolean isTransient(SQLException failure) {
    return SqlServerErrorMessages.isTransient(failure);
  }

  @Override
  public boolean isLockTimeout(SQLException failure) {
    return LOCK_ERRORS.contains(failure.getErrorCode());
  }

  @Override
  public boolean isMissing(SQLException failure) {
    return Set.of(207, 208, 539, 3961, 4413).contains(failure.getErrorCode());
  }

  @Override
  public String describe(SQLException failure) {
    String sentence = login.sentence(SqlServerErrorMessages.withoutValues(failure));
    int code = failure.getErrorCode();
    return code <= 0 ? sentence + "." : "%s (error %s).".formatted(sentence, code);
  }

  @Override
  public boolean isShared(Connection one, Connection other) throws SQLException {
    String place =
        "SELECT CONCAT(@@SERVERNAME, ' ', d.name, ' ', CONVERT(varchar(30), d.create_date, 126)) FROM sys.databases d WHERE d.name = DB_NAME()";
    return Sql.text(one, place).equals(Sql.text(other, place));
  }
}
