package io.rowtide.core.jdbc.mysql;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A MySQL or MariaDB server. The URL's scheme picks only the driver; the server says which. */
public final class MySqlDatabase implements Database {
  public static final String MYSQL = "mysql";
  public static final String MARIADB = "mariadb";
  public static final List<String> SCHEMES = List.of("jdbc:mysql:", "jdbc:mariadb:");
  public static final int LOCK_TIMEOUT = 1205;

  /** A server that is silent for this long in the middle of an answer is taken for dead. */
  private static final int PATIENCE_MS = 300_000;

  /**
   * Too many connections, shutdown, full disk, lock timeout, deadlock, read-only, interrupted or
   * timed-out query, killed connection.
   */
  private static final Set<Integer> TRANSIENT_CODES =
      Set.of(1040, 1203, 1053, 1021, 1114, 1205, 1213, 1290, 1836, 1317, 3024, 1969, 1927, 4031);

  /** Messages that are known to name only accounts and objects. Many others quote a value. */
  private static final Set<Integer> CODES_WITHOUT_VALUES =
      Set.of(
          1005, 1044, 1045, 1046, 1048, 1049, 1050, 1054, 1059, 1060, 1070, 1071, 1074, 1103, 1117,
          1118, 1129, 1130, 1142, 1143, 1146, 1153, 1166, 1170, 1193, 1227, 1236, 1264, 1265, 1364,
          1381, 1406, 1451, 1452, 1698, 1862, 3118, 3159, 3819, 4025);

  private static final Pattern COLUMN = Pattern.compile(" for column (\\S{1,200}) at row \\d+$");

  private static final Pattern INDEX = Pattern.compile(" for key ('[^']{1,200}')$");
  private static final String NO_MARIADB_LOG = "mariadb.logging.disable";

  static {
    silenceMariaDbDriver();
  }

  private final Login login;
  private final Map<Connection, Socket> sockets = Collections.synchronizedMap(new WeakHashMap<>());

  public MySqlDatabase(Login login) {
    this.login = login;
  }

  /** {@link #MYSQL} or {@link #MARIADB}. */
  public static String engineOf(Connection connection) throws SQLException {
    String version = Sql.text(connection, "SELECT VERSION()");
    return version.contains("MariaDB") ? MARIADB : MYSQL;
  }

  public Login login() {
    return login;
  }

  public boolean usesMySqlDriver() {
    return login.url().startsWith(SCHEMES.get(0));
  }

  @Override
  public Connection connect() throws SQLException {
    return connect(Map.of());
  }

  /** Connects with further driver properties. The session is in UTC, and takes any stored date. */
  public Connection connect(Map<String, String> options) throws SQLException {
    Properties properties = login.properties();
    properties.setProperty("connectTimeout", "20000");
    if (!login.setsOption("socketTimeout")) {
      properties.setProperty("socketTimeout", Integer.toString(PATIENCE_MS));
    }
    properties.setProperty("tinyInt1isBit", "false");
    properties.setProperty("yearIsDateType", "false");
    properties.setProperty("allowLocalInfile", "false");
    properties.setProperty("processEscapeCodesForPrepStmts", "false");
    if (!usesMySqlDriver() && canAbort()) {
      properties.setProperty("socketFactory", MariaDbSocketFactory.class.getName());
    }
    properties.putAll(options);
    Connection connection = open(properties);
    try {
      Sql.execute(
          connection,
          "SET NAMES utf8mb4, time_zone = '+00:00', sql_select_limit = 18446744073709551615,"
              + " sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'");
      return connection;
    } catch (SQLException failure) {
      connection.close();
      throw failure;
    }
  }

  private Connection open(Properties properties) throws SQLException {
    Driver driver = driver();
    try {
      Connection connection = Objects.requireNonNull(driver.connect(login.url(), properties));
      MariaDbSocketFactory.takeLatest().ifPresent(socket -> sockets.put(connection, socket));
      return connection;
    } catch (RuntimeException malformed) {
      throw new SQLException(
          "connection.url is malformed. Write jdbc:mysql://host:port/database or jdbc:mariadb://host:port/database.");
    } finally {
      MariaDbSocketFactory.takeLatest();
    }
  }

  @Override
  public void abort(Connection connection) throws SQLException {
    Socket socket = sockets.get(connection);
    if (socket == null) {
      Database.super.abort(connection);
      return;
    }
    try {
      socket.close();
    } catch (IOException failure) {
      throw new SQLException(failure);
    }
  }

  @Override
  public boolean mayLiftTimeout() {
    return canAbort() && !login.setsOption("socketTimeout");
  }

  /** Not where MariaDB's driver has sockets of another kind, or replaces them as it fails over. */
  private boolean canAbort() {
    return usesMySqlDriver()
        || (login.url().startsWith("jdbc:mariadb://")
            && Stream.of("socketFactory", "localSocket", "pipe", "pool")
                .noneMatch(login::setsOption));
  }

  /**
   * It logs each of the server's errors, with the values that they quote. It reads the property
   * once, so that is set only meanwhile, and other plugins' drivers are left as they were.
   */
  private static void silenceMariaDbDriver() {
    String earlier = System.setProperty(NO_MARIADB_LOG, "true");
    try {
      Class.forName("org.mariadb.jdbc.util.log.Loggers");
    } catch (ClassNotFoundException absent) {
      // There is nothing to silence, and a URL that needs the driver is refused.
    } finally {
      System.getProperties().compute(NO_MARIADB_LOG, (key, now) -> earlier);
    }
  }

  private Driver driver() throws SQLException {
    String name = usesMySqlDriver() ? "com.mysql.cj.jdbc.Driver" : "org.mariadb.jdbc.Driver";
    try {
      return Class.forName(name).asSubclass(Driver.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException missing) {
      throw new SQLException(
          "the driver %s is missing. MySQL's is under the GPL, so Rowtide's zip does not carry it: put the jar of com.mysql:mysql-connector-j in the plugin's lib folder, beside %s, and restart the workers. Or write jdbc:mariadb: to use MariaDB's driver, which the zip has and which speaks to MySQL too."
              .formatted(
                  name,
                  MySqlDatabase.class
                      .getProtectionDomain()
                      .getCodeSource()
                      .getLocation()
                      .getPath()));
    }
  }

  /** Makes a statement hand its rows over as they arrive. Each driver has its own sign for that. */
  public void stream(Statement statement) throws SQLException {
    statement.setFetchSize(usesMySqlDriver() ? Integer.MIN_VALUE : 4);
  }

  @Override
  public String quote(String identifier) {
    return '`' + identifier.replace("`", "``") + '`';
  }

  @Override
  public boolean isTransient(SQLException failure) {
    String state = String.valueOf(failure.getSQLState());
    // An oversized packet is reported as a lost connection, and would be on every attempt.
    return TRANSIENT_CODES.contains(failure.getErrorCode())
        || ((state.startsWith("08") || state.startsWith("40")) && failure.getErrorCode() != 1153);
  }

  @Override
  public boolean isLockTimeout(SQLException failure) {
    return failure.getErrorCode() == LOCK_TIMEOUT;
  }

  @Override
  public boolean isMissing(SQLException failure) {
    return Set.of(1049, 1054, 1146, 1412).contains(failure.getErrorCode());
  }

  @Override
  public String describe(SQLException failure) {
    int code = failure.getErrorCode();
    String text = String.valueOf(failure.getMessage()).replaceFirst("^\\(conn=\\d+\\) ", "");
    if (code <= 0) {
      Throwable cause = failure.getCause();
      text = text.lines().findFirst().orElse("") + (cause == null ? "" : " (" + cause + ")");
    } else if (!CODES_WITHOUT_VALUES.contains(code) && !isTransient(failure)) {
      Matcher column = COLUMN.matcher(text);
      Matcher index = INDEX.matcher(text);
      text =
          code == 1062
              ? "the unique index %shas the value already"
                  .formatted(index.find() ? index.group(1) + " " : "")
              : column.find()
                  ? "the server refused a value in column " + column.group(1)
                  : "the server refused the statement";
    }
    String sentence = login.sentence(text);
    return code <= 0 ? sentence + "." : "%s (error %s).".formatted(sentence, code);
  }

  /** Two MariaDB servers can have every name in common, but not a lock of a random name. */
  @Override
  public boolean isShared(Connection one, Connection other) throws SQLException {
    String name = "rowtide " + UUID.randomUUID();
    Sql.one(one, "SELECT GET_LOCK(?, 0)", row -> true, name);
    try {
      return Sql.isTrue(other, "SELECT IS_USED_LOCK(?) IS NOT NULL", name);
    } finally {
      Sql.one(one, "SELECT RELEASE_LOCK(?)", row -> true, name);
    }
  }
}
