package io.rowtide.core.jdbc.generic;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A database that is known only through its JDBC driver, and that Rowtide only reads. */
public final class GenericDatabase implements Database {
  /** How long to wait for a file that another process is using. */
  private static final Duration FILE_WAIT = Duration.ofSeconds(1);

  private static final Duration FILE_POLL = Duration.ofMillis(10);
  private static final String CANNOT_CONNECT = "08001";

  private final Login login;
  private final DriverRules rules;
  private volatile @Nullable Driver driver;
  private volatile String quoteMark = "\"";

  public GenericDatabase(Login login) {
    this.login = login;
    rules =
        switch ("jdbc:" + subprotocol() + ":") {
          case SqliteRules.SCHEME -> new SqliteRules(login);
          case DuckDbRules.SCHEME -> new DuckDbRules(login);
          case H2Rules.SCHEME -> new H2Rules(login);
          default -> new DriverRules(login);
        };
  }

  /** The same URL, with the path of any file made absolute, as a worker needs it. */
  public static String withAbsolutePath(String url) {
    return new GenericDatabase(new Login(url, "", ""))
        .rules
        .file()
        .filter(DatabaseFile::isPath)
        .map(
            file ->
                file.scheme()
                    + file.absolute().normalize()
                    + url.substring(url.split(";", 2)[0].length()))
        .orElse(url);
  }

  /** Drivers begin their options after a question mark, a semicolon, a colon or a slash. */
  public static String withoutOptions(String url) {
    return url.split("[?;]|[:/,][\\w .-]+=", 2)[0];
  }

  /** Throws if no driver takes the URL. */
  public void requireDriver() throws SQLException {
    InstalledDrivers.find(login.url());
  }

  static String subprotocol(String url) {
    return url.split(":", 3)[1].toLowerCase(Locale.ROOT);
  }

  /** The URL's word for the database, such as {@code sqlite}. */
  public String subprotocol() {
    return subprotocol(login.url());
  }

  /** Whether this process opens the database's file itself. */
  public boolean isFile() {
    return rules.file().isPresent();
  }

  /** Where the URL leads, without its options. */
  public String location() {
    Optional<DatabaseFile> file = rules.file();
    return file.isPresent()
        ? file.get().absolute().normalize().toString()
        : withoutOptions(login.url());
  }

  /** A text that differs after any write. It is empty if only a query can tell. */
  public Optional<String> changeStamp() throws SQLException {
    Optional<DatabaseFile> file = rules.file();
    return file.isPresent() ? file.get().stamp() : Optional.empty();
  }

  /** Throws if a user's query or condition, in its parentheses, could do more than read. */
  public void requireConfinedSql(Connection connection, String enclosed) throws SQLException {
    rules.requireConfinedSql(connection, enclosed);
  }

  @Override
  public Connection connect() throws SQLException {
    return open().connection();
  }

  /** Opens a connection. Names are quoted in the driver's own way from the first on. */
  public OpenDatabase open() throws SQLException {
    long began = System.nanoTime();
    while (true) {
      try {
        return learnNames(openOnce());
      } catch (SQLException failure) {
        if (!isFile()
            || !isLockTimeout(failure)
            || System.nanoTime() - began > FILE_WAIT.toNanos()) {
          throw failure;
        }
        LockSupport.parkNanos(FILE_POLL.toNanos());
      }
    }
  }

  /** No row has been read yet, so the driver's own words can be passed on. */
  private OpenDatabase openOnce() throws SQLException {
    try {
      Driver found = driver == null ? InstalledDrivers.find(login.url()) : driver;
      driver = found;
      return rules.open(found);
    } catch (ExplainedException explained) {
      throw explained;
    } catch (SQLException failure) {
      String message = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
      if (rules.isLocked(failure)) {
        throw ExplainedException.busy(
            "another process is using it, and must let go first. " + message);
      }
      throw new ExplainedException(
          message, isTransient(failure) ? CANNOT_CONNECT : failure.getSQLState());
    } catch (RuntimeException | LinkageError broken) {
      throw new ExplainedException("the driver fails, with " + broken);
    }
  }

  private OpenDatabase learnNames(OpenDatabase open) throws SQLException {
    try {
      quoteMark = open.connection().getMetaData().getIdentifierQuoteString().strip();
      return open;
    } catch (SQLException failure) {
      open.connection().close();
      throw failure;
    }
  }

  /** A driver that names no mark gets the standard's, so that no name is ever taken for SQL. */
  @Override
  public String quote(String identifier) {
    String mark = quoteMark.isEmpty() ? "\"" : quoteMark;
    return mark + identifier.replace(mark, mark + mark) + mark;
  }

  @Override
  public boolean isTransient(SQLException failure) {
    return isLockTimeout(failure)
        || String.valueOf(failure.getSQLState()).startsWith("08")
        || failure instanceof SQLTransientException
        || failure instanceof SQLRecoverableException
        || (!isFile() && isOutage(failure));
  }

  /** JDBC calls a lost connection not transient, since only a new one helps. */
  private static boolean isOutage(SQLException failure) {
    return failure.getCause() instanceof IOException
        || (failure instanceof SQLNonTransientConnectionException
            && !String.valueOf(failure.getSQLState()).startsWith("28"));
  }

  @Override
  public boolean isLockTimeout(SQLException failure) {
    return failure instanceof ExplainedException own ? own.isBusy() : rules.isLocked(failure);
  }

  @Override
  public String describe(SQLException failure) {
    Optional<String> message =
        failure instanceof ExplainedException
            ? Optional.ofNullable(failure.getMessage())
            : rules.safeMessage(failure);
    String withheld =
        "the database refused the request%s. Its message may quote a row, so run the same SQL yourself to see it"
            .formatted(
                failure.getSQLState() == null
                    ? ""
                    : " (SQLSTATE %s, code %s)"
                        .formatted(failure.getSQLState(), failure.getErrorCode()));
    return login.sentence(message.orElse(withheld)) + ".";
  }
}
