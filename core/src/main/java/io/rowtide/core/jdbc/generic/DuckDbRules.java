package io.rowtide.core.jdbc.generic;

import io.rowtide.core.Digest;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Opens a DuckDB file so that its SQL reaches no other file, and loads no extension. */
final class DuckDbRules extends DriverRules {
  static final String SCHEME = "jdbc:duckdb:";

  /** A failure has no code, but its message has a category. These quote no row's value. */
  private static final Pattern OF_NAMES =
      Pattern.compile(
          "(?:Invalid Input Error: Attempting to execute [^\\n]*\\nError: )?+((?:IO|Catalog|Binder|Parser|Permission|Connection|Out of Memory) Error: .*)");

  private static final Pattern LOCKED =
      Pattern.compile(
          "Could not set lock on file|File is already open in|Unique file handle conflict|with a different configuration");

  /** Where a sort that outgrows the memory goes. By default that would be beside the file. */
  private static final Path SPILL =
      Path.of(System.getProperty("java.io.tmpdir"), "rowtide-duckdb-" + UUID.randomUUID());

  private final DatabaseFile file;

  DuckDbRules(Login login) {
    super(login);
    file = new DatabaseFile(SCHEME, login.url().substring(SCHEME.length()), "", ".wal");
  }

  @Override
  Optional<DatabaseFile> file() {
    return Optional.of(file);
  }

  @Override
  OpenDatabase open(Driver driver) throws SQLException {
    Path path = file.require();
    Properties properties = new Properties();
    properties.setProperty("duckdb.read_only", "true");
    properties.setProperty("jdbc_stream_results", "true");
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("autoload_known_extensions", "false");
    properties.setProperty("memory_limit", "512MB");
    properties.setProperty("threads", "2");
    Connection connection;
    // Two that open a file at the same moment do not share it.
    synchronized (DuckDbRules.class) {
      connection = connect(driver, SCHEME + path, properties);
      try {
        confine(connection, path);
      } catch (SQLException failure) {
        connection.close();
        throw failure;
      }
    }
    return OpenDatabase.isolated(connection);
  }

  /** A process's connections to one file share these settings, and access cannot be given back. */
  private static void confine(Connection connection, Path path) throws SQLException {
    if (Sql.isTrue(connection, "SELECT current_setting('enable_external_access')")) {
      String spill = SPILL + "-" + Digest.hex(8, path.toString());
      Sql.execute(connection, "SET temp_directory = '%s'".formatted(spill.replace("'", "''")));
      Sql.execute(connection, "SET enable_external_access = false");
    }
    Sql.execute(connection, "SET TimeZone = 'UTC'");
  }

  /** The driver runs every statement of a text, and one could lift the limits set here. */
  @Override
  void requireConfinedSql(Connection connection, String enclosed) throws SQLException {
    String isOneSelect =
        "SELECT coalesce(json_array_length(json_serialize_sql(CAST(? AS VARCHAR)), '$.statements') = 1, false)";
    if (enclosed.contains(";") && !Sql.isTrue(connection, isOneSelect, "SELECT " + enclosed)) {
      throw new ExplainedException(
          "it is not one valid query or condition. Take out any semicolon that is not in quotes");
    }
  }

  @Override
  boolean isLocked(SQLException failure) {
    return safeMessage(failure).filter(text -> LOCKED.matcher(text).find()).isPresent();
  }

  @Override
  Optional<String> safeMessage(SQLException failure) {
    Matcher safe = OF_NAMES.matcher(String.valueOf(failure.getMessage()));
    return safe.lookingAt() ? Optional.of(safe.group(1)) : Optional.empty();
  }
}
