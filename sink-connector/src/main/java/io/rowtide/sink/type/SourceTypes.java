package io.rowtide.sink.type;

import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a source's declaration says that its kind does not. Any target may ask. */
public final class SourceTypes {
  private static final int FINEST_FRACTION = 6;
  private static final Pattern LENGTH =
      Pattern.compile("(?:n?(?:var)?(?:char|binary)|character|character varying)\\((\\d{1,8})\\)");
  private static final Pattern FRACTION =
      Pattern.compile("(?:time|timestamp|datetime|datetime2|datetimeoffset)\\(([0-7])\\).*");

  private SourceTypes() {}

  /** Whether the type, and so the text of its literals, is that of one of these engines. */
  public static boolean isOf(ColumnType type, String... engines) {
    SourceType declared = type.sourceType();
    return declared != null && Arrays.asList(engines).contains(declared.engine());
  }

  public static boolean isOfMySql(ColumnType type) {
    return isOf(type, MySqlDatabase.MYSQL, MySqlDatabase.MARIADB);
  }

  /** Whether a time can be negative, or longer than a day. */
  public static boolean isDuration(ColumnType type) {
    return type.kind() == Kind.TIME && isOfMySql(type);
  }

  /** Whether an instant's offset is part of the value, and not just how it was written down. */
  public static boolean hasOwnOffset(ColumnType type) {
    return type.kind() == Kind.ZONED_TIMESTAMP && isOf(type, SqlServerDatabase.SQLSERVER);
  }

  /** The most characters or bytes that a value has; empty if no limit is declared. */
  public static Optional<Integer> length(ColumnType type) {
    return number(LENGTH, type);
  }

  /** How many digits a time has after its seconds. */
  public static int fraction(ColumnType type) {
    SourceType declared = type.sourceType();
    if (declared != null
        && isOf(type, SqlServerDatabase.SQLSERVER)
        && declared.declaration().endsWith("datetime")) {
      return declared.declaration().equals("datetime") ? 3 : 0;
    }
    return number(FRACTION, type).orElse(FINEST_FRACTION);
  }

  private static Optional<Integer> number(Pattern pattern, ColumnType type) {
    return Optional.ofNullable(type.sourceType())
        .map(declared -> pattern.matcher(declared.declaration()))
        .filter(Matcher::matches)
        .map(found -> Integer.valueOf(found.group(1)));
  }
}
