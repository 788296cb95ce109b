package io.rowtide.core.postgres;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.postgresql.Driver;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** A PostgreSQL database. */
public final class PostgresDatabase implements Database {
  public static final String ENGINE = "postgresql";
  public static final String SCHEME = "jdbc:postgresql:";

  /** Fixes the text of every type, whatever the server's, role's or JVM's defaults are. */
  private static final String SESSION =
      """
      SET TimeZone = 'UTC'; SET DateStyle = 'ISO, YMD'; SET IntervalStyle = 'iso_8601';
      SET extra_float_digits = 3; SET bytea_output = 'hex'; SET lc_monetary = 'C';
      SET xmloption = 'content'; SET array_nulls = on; SET standard_conforming_strings = on;
      SET row_security = off""";

  /** The driver logs a URL of any other form, password and all. */
  private static final Pattern WELL_FORMED =
      Pattern.compile("jdbc:postgresql:(//[^/?]*/)?[^/?]*(\\?.*)?");

  /** Lost connections, rollbacks, full disks, shutdowns and cancelled statements. */
  private static final Set<String> TRANSIENT_CLASSES = Set.of("08", "40", "53", "57");

  /** A standby before its promotion, a timed-out session, a slot in use, a lock not granted. */
  private static final Set<String> TRANSIENT_STATES = Set.of("25006", "25P03", "55006", "55P03");

  /** Bad data, constraints and errors raised by triggers: their messages quote values. */
  private static final Set<String> CLASSES_WITH_VALUES = Set.of("22", "23", "P0", "27", "44");

  private final Login login;
  private final String clientName;

  /** The client's name shows in {@code pg_stat_activity}. */
  public PostgresDatabase(Login login, String clientName) {
    this.login = login;
    this.clientName = clientName;
  }

  @Override
  public Connection connect() throws SQLException {
    return connect(Map.of());
  }

  /** Connects with further driver properties. Those in the URL win. */
  public Connection connect(Map<String, String> options) throws SQLException {
    Properties properties = login.properties();
    properties.setProperty("ApplicationName", clientName);
    properties.setProperty("logServerErrorDetail", "false");
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("loginTimeout", "20");
    properties.setProperty("assumeMinServerVersion", "10");
    properties.putAll(options);
    if (!WELL_FORMED.matcher(login.url()).matches()
        || Driver.parseURL(login.url(), properties) == null) {
      throw new SQLException(
          "connection.url is malformed. Write jdbc:postgresql://host:port/database.");
    }
    Connection connection = Objects.requireNonNull(new Driver().connect(login.url(), properties));
    try {
      Sql.execute(connection, SESSION);
      return connection;
    } catch (SQLException failure) {
      connection.close();
      throw failure;
    }
  }

  @Override
  public String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  public String quote(TableId table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  @Override
  public boolean isTransient(SQLException failure) {
    String state = state(failure);
    // 08004 is the driver's own refusal, as of a missing password.
    return TRANSIENT_STATES.contains(state)
        || (TRANSIENT_CLASSES.contains(state.substring(0, 2)) && !state.equals("08004"));
  }

  @Override
  public String describe(SQLException failure) {
    String state = state(failure);
    ServerErrorMessage server =
        failure instanceof PSQLException error ? error.getServerErrorMessage() : null;
    String text;
    if (server == null) {
      Throwable cause = failure.getCause();
      text = failure.getMessage() + (cause == null ? "" : " (" + cause + ")");
    } else if (CLASSES_WITH_VALUES.contains(state.substring(0, 2))) {
      text =
          "the server refused a value"
              + (server.getColumn() == null ? "" : " in column " + server.getColumn())
              + (server.getConstraint() == null ? "" : " by constraint " + server.getConstraint());
    } else {
      text = String.valueOf(server.getMessage());
    }
    String sentence = login.sentence(text);
    return failure.getSQLState() == null
        ? sentence + "."
        : "%s (SQLSTATE %s).".formatted(sentence, state);
  }

  private static String state(SQLException failure) {
    String state = failure.getSQLState();
    return state == null || state.length() != 5 ? "XX000" : state;
  }
}
