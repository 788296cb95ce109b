package io.rowtide.core.jdbc.sqlserver;

import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What SQL Server's errors mean, and how much of each may be repeated. */
final class SqlServerErrorMessages {
  /**
   * Deadlock, lock timeout, no locks left, a conflict of snapshots or with DDL, a lost row version.
   */
  private static final Set<Integer> CONTENTION =
      Set.of(
          539, 601, 1204, 1205, 1222, 3941, 3948, 3949, 3950, 3953, 3957, 3958, 3960, 3961, 3966,
          41301, 41302, 41305, 41325, 41839);

  /** No memory or time to plan, a full file or log, too many connections. */
  private static final Set<Integer> SHORTAGE =
      Set.of(701, 802, 1101, 1105, 8628, 8645, 8651, 9002, 9020, 17809);

  /**
   * A killed session, a shutdown, a database that is starting, offline, read-only or failing over.
   */
  private static final Set<Integer> UNAVAILABLE =
      Set.of(
          596, 921, 922, 927, 941, 942, 952, 976, 978, 982, 983, 988, 3906, 4060, 4221, 6005, 17142,
          18401);

  /**
   * Azure SQL's reconfigurations, throttling and paused databases. Windows' numbers for broken
   * sockets, such as 233, mean other things from a server, and this driver never gives them.
   */
  private static final Set<Integer> AZURE =
      Set.of(
          615, 926, 3947, 10922, 10928, 10929, 10930, 10936, 40020, 40143, 40166, 40197, 40501,
          40540, 40613, 42108, 42109, 49918, 49919, 49920);

  /**
   * Messages that are known to name only accounts, types and objects. Many others quote a value.
   */
  private static final Set<Integer> WITHOUT_VALUES =
      Set.of(
          195, 206, 207, 208, 209, 213, 229, 230, 233, 257, 262, 271, 272, 273, 297, 300, 313, 319,
          331, 334, 402, 468, 511, 513, 515, 544, 545, 547, 574, 916, 1088, 1701, 1702, 1750, 1904,
          1919, 1934, 1944, 1946, 2705, 2714, 2715, 2759, 2760, 2812, 3701, 3726, 3728, 3952, 4104,
          4121, 4701, 4711, 4712, 4815, 4816, 4891, 4902, 4922, 4924, 5074, 8102, 8106, 8107, 8111,
          8114, 8115, 8152, 8672, 15151, 15247, 15248, 15335, 15336, 18452, 18456, 18470, 18486,
          18487, 18488, 40615);

  /** In these the value comes last, and what stands before it names the index or the column. */
  private static final Map<Integer, Pattern> BEFORE_VALUE =
      Map.of(
          1505, Pattern.compile("(?s)(.*?)\\. The duplicate key value is"),
          2601, Pattern.compile("(?s)(.*?)\\. The duplicate key value is"),
          2627, Pattern.compile("(?s)(.*?)\\. The duplicate key value is"),
          2628, Pattern.compile("(?s)(.*?)\\. Truncated value:"));

  private static final Set<Integer> CONVERSIONS = Set.of(220, 232, 235, 241, 242, 244, 245, 248);

  private SqlServerErrorMessages() {}

  static boolean isTransient(SQLException failure) {
    int code = failure.getErrorCode();
    return isOfConnection(failure)
        || failure instanceof SQLTimeoutException
        || "HY008".equals(failure.getSQLState())
        || CONTENTION.contains(code)
        || SHORTAGE.contains(code)
        || UNAVAILABLE.contains(code)
        || AZURE.contains(code);
  }

  static String withoutValues(SQLException failure) {
    int code = failure.getErrorCode();
    String text = String.valueOf(failure.getMessage()).replaceAll(" ?ClientConnectionId:\\S+", "");
    if (code <= 0) {
      return ofDriver(text.lines().findFirst().orElse(""), failure);
    } else if (WITHOUT_VALUES.contains(code) || isTransient(failure)) {
      return text;
    }
    Pattern start = BEFORE_VALUE.get(code);
    Matcher safe = start == null ? null : start.matcher(text);
    if (safe != null && safe.lookingAt()) {
      return safe.group(1);
    }
    return CONVERSIONS.contains(code)
        ? "the server could not convert a value to its column's type"
        : "the server refused the statement";
  }

  /** The driver puts a value that it cannot convert in quotes, or in the cause. */
  private static String ofDriver(String text, SQLException failure) {
    if (!isOfConnection(failure)) {
      return text.replaceFirst("'.*'|'.*", "a value");
    }
    return text.contains("PKIX")
        ? text
            + " Name a store that has the server's certificate with ;trustStore= in connection.url, or add ;trustServerCertificate=true to take any certificate"
        : text;
  }

  private static boolean isOfConnection(SQLException failure) {
    return String.valueOf(failure.getSQLState()).startsWith("08");
  }
}
