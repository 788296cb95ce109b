package io.rowtide.core.jdbc.generic;

import io.rowtide.core.jdbc.Login;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Opens a SQLite file so that its writers never wait. With a write-ahead log in use, a reader
 * blocks nobody. Without one, a reader's lock would fail their commits, and to open an idle
 * database would leave a log that they might not be allowed to write. So the file is then read with
 * no lock at all, and what was read counts only if the file has stayed as it was.
 */
final class SqliteRules extends DriverRules {
  static final String SCHEME = "jdbc:sqlite:";

  /** SQLITE_OPEN_READONLY and SQLITE_OPEN_URI. */
  private static final String OPEN_MODE = "65";

  private static final int GENERAL_ERROR = 1;
  private static final Set<Integer> BUSY_CODES = Set.of(5, 6);
  private static final Pattern OF_NAMES =
      Pattern.compile(
          "\\((no such |near \"|ambiguous column|incomplete input|unrecognized token|wrong number of|misuse of|not authorized|parameters are not)");

  private final DatabaseFile file;

  SqliteRules(Login login) {
    super(login);
    file = new DatabaseFile(SCHEME, login.url().substring(SCHEME.length()), "", "-wal");
  }

  @Override
  Optional<DatabaseFile> file() {
    return Optional.of(file);
  }

  @Override
  OpenDatabase open(Driver driver) throws SQLException {
    Path path = file.require();
    Properties properties = new Properties();
    properties.setProperty("open_mode", OPEN_MODE);
    properties.setProperty("busy_timeout", "1000");
    String url = SCHEME + path.toUri().toASCIIString() + "?mode=ro";
    // The stamp comes first, so that any write which the other two looks miss will change it.
    Optional<String> stamp = DatabaseFile.stamp(path);
    if (Files.exists(Path.of(path + file.logSuffix()))) {
      return OpenDatabase.isolated(connect(driver, url, properties));
    } else if (stamp.isEmpty() || isHalfWritten(path)) {
      throw beingWritten();
    }
    return new OpenDatabase(
        connect(driver, url + "&immutable=1", properties),
        () -> {
          if (!stamp.equals(DatabaseFile.stamp(path))) {
            throw beingWritten();
          }
        });
  }

  /**
   * As SQLite itself judges: a journal's first byte is set while the file has uncommitted pages.
   */
  private static boolean isHalfWritten(Path path) throws SQLException {
    try (InputStream journal = Files.newInputStream(Path.of(path + "-journal"))) {
      return journal.read() > 0;
    } catch (NoSuchFileException none) {
      return false;
    } catch (IOException unreadable) {
      throw beingWritten();
    }
  }

  private static SQLException beingWritten() {
    return ExplainedException.busy(
        "the file is being written, or its writer has crashed and must open it again. To have it read during writes, run PRAGMA journal_mode=WAL in it once");
  }

  @Override
  boolean isLocked(SQLException failure) {
    return BUSY_CODES.contains(failure.getErrorCode());
  }

  /** Only the general error has messages that quote values. */
  @Override
  Optional<String> safeMessage(SQLException failure) {
    return Optional.ofNullable(failure.getMessage())
        .filter(text -> failure.getErrorCode() != GENERAL_ERROR || OF_NAMES.matcher(text).find());
  }
}
