package io.rowtide.core.jdbc.generic;

import io.rowtide.core.jdbc.Login;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/** How to open a database and read its failures: as JDBC has it, unless a subclass knows better. */
class DriverRules {
  /** The standard's classes of failure that name only connections, accounts and objects. */
  private static final Pattern STATES_WITHOUT_VALUES = Pattern.compile("(08|0A|28|3D|3F|42)...");

  final Login login;

  DriverRules(Login login) {
    this.login = login;
  }

  /** The file that holds the database, if this process opens it itself. */
  Optional<DatabaseFile> file() {
    return Optional.empty();
  }

  OpenDatabase open(Driver driver) throws SQLException {
    return OpenDatabase.isolated(connect(driver, login.url(), login.properties()));
  }

  static Connection connect(Driver driver, String url, Properties properties) throws SQLException {
    return Objects.requireNonNull(driver.connect(url, properties), "the driver declined the URL");
  }

  /** Whether another session or process has locked what was to be read. */
  boolean isLocked(SQLException failure) {
    return String.valueOf(failure.getSQLState()).startsWith("40");
  }

  /** The failure's message, if that is known to quote no row's value. */
  Optional<String> safeMessage(SQLException failure) {
    return Optional.ofNullable(failure.getMessage())
        .filter(
            any -> STATES_WITHOUT_VALUES.matcher(String.valueOf(failure.getSQLState())).matches());
  }

  /** Refuses a user's SQL where it could reach beyond the database, into this machine. */
  void requireConfinedSql(Connection connection, String enclosed) throws SQLException {}
}
