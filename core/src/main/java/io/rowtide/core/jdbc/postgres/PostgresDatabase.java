package io.rowtide.core.jdbc.postgres;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
  private static final List<String> SESSION =
      List.of(
          "TimeZone = 'UTC'",
          "DateStyle = 'ISO, YMD'",
          "IntervalStyle = 'iso_8601'",
          "extra_float_digits = 3",
          "bytea_output = 'hex'",
          "lc_monetary = 'C'",
          "xmloption = 'content'",
          "array_nulls = on",
          "standard_conforming_strings = on",
          "row_security = off",
          "default_transaction_isolation = 'read committed'");

  /** The driver logs a URL of any other form, password and all. */
  private static final Pattern WELL_FORMED =
      Pattern.compile("jdbc:postgresql:(//[^/?]*/)?[^/?]*(\\?.*)?");

  /** A schema in a search path, with or without quotes. */
  private static final Pattern PATH_ENTRY = Pattern.compile("(\"(?:[^\"]|\"\")++\")|[^\\s,\"]+");

  private static final Pattern CAPITALS = Pattern.compile("[A-Z]+");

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

  /**
   * The URL may lead through a pooler, so use {@link #set} and {@link #begin} on the connection.
   */
  @Override
  public Connection connect() throws SQLException {
    Connection opened = open(Map.of());
    try {
      Connection connection = opened;
      if (PostgresPoolers.isBehindOne(opened)) {
        connection = PostgresPooledConnection.around(opened);
        set(connection, List.of(usersSearchPath()));
      }
      set(connection, SESSION);
      return connection;
    } catch (SQLException failure) {
      opened.close();
      throw failure;
    }
  }

  /**
   * Connects to a server session that is this connection's alone, with further driver properties.
   * Those in the URL win.
   */
  public Connection connectDedicated(Map<String, String> options) throws SQLException {
    Connection connection = open(options);
    try {
      if (PostgresPoolers.isBehindOne(connection)) {
        refuseSharedSessions(connection);
      }
      set(connection, SESSION);
      return connection;
    } catch (SQLException failure) {
      connection.close();
      throw failure;
    }
  }

  private void refuseSharedSessions(Connection connection) throws SQLException {
    try (Connection other = open(Map.of())) {
      if (PostgresPoolers.sharesSessions(connection, other)) {
        throw new SQLException(
            "connection.url leads through a transaction pooler, such as PgBouncer, and log and trigger capture need a server session of their own. Point it straight at the server, or use query capture");
      }
    }
  }

  /** Whether the connection's transactions may each run in another server session. */
  public static boolean isPooled(Connection connection) {
    return PostgresPooledConnection.of(connection).isPresent();
  }

  /** Makes settings, each as {@code name = value}, for this connection and for nobody else. */
  public static void set(Connection connection, List<String> assignments) throws SQLException {
    Optional<PostgresPooledConnection> pooled = PostgresPooledConnection.of(connection);
    if (pooled.isPresent()) {
      pooled.get().set(assignments);
    } else {
      Sql.execute(connection, each("SET", assignments));
    }
  }

  /** Begins a transaction on a connection in auto-commit mode, with settings that end with it. */
  public static void begin(Connection connection, String modes, List<String> assignments)
      throws SQLException {
    Optional<PostgresPooledConnection> pooled = PostgresPooledConnection.of(connection);
    if (pooled.isEmpty()) {
      Sql.execute(connection, "BEGIN " + modes + "; " + each("SET LOCAL", assignments));
      return;
    }
    pooled.get().begin(modes);
    if (!assignments.isEmpty()) {
      Sql.execute(connection, each("SET LOCAL", assignments));
    }
  }

  private static String each(String command, List<String> assignments) {
    return assignments.stream()
        .map(assignment -> command + " " + assignment)
        .collect(joining("; "));
  }

  /**
   * The assignment of the search path that the user expects. Behind a pooler, the URL's {@code
   * currentSchema} is not the session's default.
   */
  public String usersSearchPath() {
    Properties options = Driver.parseURL(login.url(), null);
    String named = options == null ? "" : options.getProperty("currentSchema", "");
    String path =
        PATH_ENTRY
            .matcher(named)
            .results()
            .map(entry -> entry.group(1) != null ? entry.group() : quote(folded(entry.group())))
            .collect(joining(", "));
    return "search_path = " + (path.isEmpty() ? "DEFAULT" : path);
  }

  /** The server folds only ASCII letters of a name that has no quotes. */
  private static String folded(String name) {
    return CAPITALS.matcher(name).replaceAll(letters -> letters.group().toLowerCase(Locale.ROOT));
  }

  private Connection open(Map<String, String> options) throws SQLException {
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
    return Objects.requireNonNull(new Driver().connect(login.url(), properties));
  }

  @Override
  public boolean mayLiftTimeout() {
    return !login.setsOption("socketTimeout");
  }

  @Override
  public String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  @Override
  public boolean isTransient(SQLException failure) {
    String state = state(failure);
    // 08004 is the driver's own refusal, as of a missing password.
    return TRANSIENT_STATES.contains(state)
        || (TRANSIENT_CLASSES.contains(state.substring(0, 2)) && !state.equals("08004"));
  }

  @Override
  public boolean isLockTimeout(SQLException failure) {
    return state(failure).equals("55P03");
  }

  @Override
  public boolean isMissing(SQLException failure) {
    return Set.of("42P01", "42703", "42704", "3F000").contains(state(failure));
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

  /** A copy has the same system identifier, but was not started in the same microsecond. */
  @Override
  public boolean isShared(Connection one, Connection other) throws SQLException {
    String place =
        "SELECT extract(epoch FROM pg_postmaster_start_time()) || ' ' || current_database()";
    return Sql.text(one, place).equals(Sql.text(other, place));
  }

  private static String state(SQLException failure) {
    String state = failure.getSQLState();
    return state == null || state.length() != 5 ? "XX000" : state;
  }
}
