package io.rowtide.sink.store.jdbc.engine.duckdb;

import io.rowtide.core.Version;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A DuckDB file. The driver shares it among a worker's connections, and unlocks it when the last
 * one closes. Its failures have no codes, but their messages begin with a category.
 */
final class DuckDbDatabase implements Database {
  private static final String DRIVER = "org.duckdb.DuckDBDriver";

  private static final Duration LOCK_WAIT = Duration.ofSeconds(1);
  private static final Duration LOCK_POLL = Duration.ofMillis(10);

  /** Marks a failure whose message is the sink's own. */
  private static final String CANNOT_CONNECT = "08001";

  private static final Pattern CATEGORY =
      Pattern.compile(
          "(?:Invalid Input Error: Attempting to execute [^\\n]*\\nError: )?+([A-Za-z ]{2,30}) Error: (.*)");
  private static final Pattern LOCKED =
      Pattern.compile(
          "Could not set lock on file|File is already open in|Unique file handle conflict");

  /** Messages that name only files and objects. Those of other categories quote values. */
  private static final Set<String> WITHOUT_VALUES =
      Set.of(
          "IO",
          "Catalog",
          "Binder",
          "Dependency",
          "Permission",
          "Connection",
          "Out of Memory",
          "Serialization",
          "Invalid type");

  private final Login login;

  DuckDbDatabase(Login login) {
    this.login = login;
  }

  static String category(SQLException failure) {
    Matcher parts = CATEGORY.matcher(String.valueOf(failure.getMessage()));
    return parts.lookingAt() ? parts.group(1) : "";
  }

  static boolean isOfForeignKey(SQLException failure) {
    return category(failure).equals("Constraint")
        && detail(failure).startsWith("Violates foreign key");
  }

  static boolean isLocked(SQLException failure) {
    return WITHOUT_VALUES.contains(category(failure)) && LOCKED.matcher(detail(failure)).find();
  }

  @Override
  public Connection connect() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("autoload_known_extensions", "false");
    try {
      Driver driver = Class.forName(DRIVER).asSubclass(Driver.class).getConstructor().newInstance();
      return open(driver, properties);
    } catch (ReflectiveOperationException missing) {
      throw new SQLException(
          "DuckDB's driver is missing. It is large, and so has an archive of its own: unzip rowtide-connect-duckdb-%s.zip where you unzipped the plugin, so that its jar lies beside %s, and restart the workers"
              .formatted(
                  Version.CURRENT,
                  DuckDbDatabase.class
                      .getProtectionDomain()
                      .getCodeSource()
                      .getLocation()
                      .getPath()),
          CANNOT_CONNECT);
    } catch (LinkageError unloadable) {
      throw new SQLException(
          "DuckDB's native library does not load (%s). It needs glibc, and a java.io.tmpdir from which programs may run"
              .formatted(unloadable),
          CANNOT_CONNECT);
    }
  }

  /** A reader that comes and goes could be there at each of an outage's few attempts. */
  private Connection open(Driver driver, Properties properties) throws SQLException {
    long startNanos = System.nanoTime();
    while (true) {
      try {
        // Two that open a file at the same moment do not share it, and one fails.
        synchronized (DuckDbDatabase.class) {
          return Objects.requireNonNull(driver.connect(login.url(), properties));
        }
      } catch (SQLException failure) {
        if (!isLocked(failure) || System.nanoTime() - startNanos > LOCK_WAIT.toNanos()) {
          throw failure;
        }
        LockSupport.parkNanos(LOCK_POLL.toNanos());
      }
    }
  }

  @Override
  public String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  /** Transactions do not wait for each other: one of two that conflict fails. */
  @Override
  public boolean isTransient(SQLException failure) {
    return isLocked(failure)
        || category(failure).equals("TransactionContext")
        || (category(failure).equals("IO") && detail(failure).contains("No space left"))
        || String.valueOf(failure.getSQLState()).startsWith("40");
  }

  @Override
  public String describe(SQLException failure) {
    String category = category(failure);
    String detail = detail(failure);
    String text;
    if (isLocked(failure)) {
      text = "another process has the file open, and must close it first. " + detail;
    } else if (WITHOUT_VALUES.contains(category)
        || detail.matches("(NOT NULL|CHECK) constraint failed.*")) {
      text = detail;
    } else if (failure.getSQLState() != null) {
      text = String.valueOf(failure.getMessage());
    } else {
      text =
          switch (category) {
            case "Constraint" ->
                "a %s key refused a value"
                    .formatted(isOfForeignKey(failure) ? "foreign" : "unique");
            case "TransactionContext" ->
                "the transaction conflicted with another, or did not commit";
            case "" -> "DuckDB's driver refused the request";
            default -> "DuckDB refused the request (" + category + " Error)";
          };
    }
    return login.redact(text).replaceFirst("[.!]?\\s*$", "") + ".";
  }

  /** The first line, after the category. */
  private static String detail(SQLException failure) {
    Matcher parts = CATEGORY.matcher(String.valueOf(failure.getMessage()));
    return parts.lookingAt() ? parts.group(2) : "";
  }
}
