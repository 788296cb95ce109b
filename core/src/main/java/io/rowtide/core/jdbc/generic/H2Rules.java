package io.rowtide.core.jdbc.generic;

import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.AllowedFolders;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Pattern;

/** Opens an H2 database. Its URL can run code, so only options known to be harmless are taken. */
final class H2Rules extends DriverRules {
  static final String SCHEME = "jdbc:h2:";

  private static final int FILE_IN_USE = 90020;
  private static final int LOCK_TIMEOUT = 50200;

  private static final String OPTIONS =
      "MODE|SCHEMA|CIPHER|IFEXISTS|NON_KEYWORDS|DATABASE_TO_LOWER|DATABASE_TO_UPPER|CASE_INSENSITIVE_IDENTIFIERS|DEFAULT_NULL_ORDERING";

  /** H2 puts some options' values into SQL as they are. */
  private static final Pattern HARMLESS =
      Pattern.compile("(?i)(;((%s)=[\\w,]*|(USER|PASSWORD)=[^;\\\\]*))*;?".formatted(OPTIONS));

  private final String place;
  private final String options;

  H2Rules(Login login) {
    super(login);
    place = login.url().substring(SCHEME.length()).split(";", 2)[0];
    options = login.url().substring(SCHEME.length() + place.length());
  }

  @Override
  Optional<DatabaseFile> file() {
    return place.matches("(tcp|ssl):.*")
        ? Optional.empty()
        : Optional.of(new DatabaseFile(SCHEME, place.replaceFirst("^file:", ""), ".mv.db", ".log"));
  }

  @Override
  OpenDatabase open(Driver driver) throws SQLException {
    if (!HARMLESS.matcher(options).matches()) {
      throw new ExplainedException(
          "some of H2's options run code or change the database, so the URL may have only these: %s"
              .formatted(OPTIONS.replace("|", ", ")));
    }
    String url = SCHEME + place;
    Optional<DatabaseFile> file = file();
    if (file.isPresent()) {
      url =
          SCHEME
              + "file:"
              + file.get().require().toString().replaceFirst("\\.mv\\.db$", "")
              + ";ACCESS_MODE_DATA=r;TRACE_LEVEL_FILE=0;LAZY_QUERY_EXECUTION=1";
    }
    url += options.replaceAll("(?i);IFEXISTS=\\w*|;$", "") + ";IFEXISTS=TRUE";
    return OpenDatabase.isolated(connect(driver, url, login.properties()));
  }

  @Override
  boolean isLocked(SQLException failure) {
    return failure.getErrorCode() == FILE_IN_USE
        || failure.getErrorCode() == LOCK_TIMEOUT
        || super.isLocked(failure);
  }

  @Override
  Optional<String> safeMessage(SQLException failure) {
    return super.safeMessage(failure).map(text -> text.split("; SQL statement:", 2)[0]);
  }

  /** An administrator's SQL can read any file and call any class, in the process that runs it. */
  @Override
  void requireConfinedSql(Connection connection, String enclosed) throws SQLException {
    String isAdministrator =
        "SELECT IS_ADMIN FROM INFORMATION_SCHEMA.USERS WHERE UPPER(USER_NAME) = UPPER(CURRENT_USER)";
    if (file().isPresent()
        && !AllowedFolders.areLifted()
        && Sql.isTrue(connection, isAdministrator)) {
      throw new ExplainedException(
          "H2 would run it inside this process as an administrator, who can read any file. Connect as a user who has only SELECT");
    }
  }
}
