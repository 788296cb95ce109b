package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.fault.UnsupportedValueException;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Guards a column of MySQL's JSON type. A document's text cannot say that a number was a decimal,
 * so the server reads it as a double. The server itself is asked whether that loses a digit.
 */
final class MySqlJsonNumbers {
  /** A double has this many decimal digits for certain. */
  private static final int SAFE_LENGTH = 15;

  private static final int NUMBERS_AT_ONCE = 10_000;
  private static final Pattern STRING_OR_NUMBER =
      Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|(-?\\d[\\d.eE+-]*+)");

  private MySqlJsonNumbers() {}

  static void requireExact(Connection connection, LoadField field, Rows rows) throws SQLException {
    List<String> doubtful = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      if (rows.cell(row, field.cell()) instanceof String document) {
        for (Matcher token = STRING_OR_NUMBER.matcher(document); token.find(); ) {
          String number = token.group(1);
          if (number != null && (number.length() > SAFE_LENGTH || number.matches(".*[eE].*"))) {
            doubtful.add(number);
          }
        }
      }
    }
    for (int from = 0; from < doubtful.size(); from += NUMBERS_AT_ONCE) {
      List<String> numbers =
          doubtful.subList(from, Math.min(doubtful.size(), from + NUMBERS_AT_ONCE));
      if (!survive(connection, numbers)) {
        throw new UnsupportedValueException(
                "holds a number whose digits MySQL's JSON type would change")
            .in(field.name());
      }
    }
  }

  private static boolean survive(Connection connection, List<String> numbers) throws SQLException {
    String stored =
        Sql.one(
            connection,
            "SELECT CAST(CAST(? AS JSON) AS CHAR)",
            row -> row.getString(1),
            numbers.toString());
    String[] back = stored.substring(1, stored.length() - 1).split(", ", -1);
    return IntStream.range(0, back.length)
        .allMatch(i -> new BigDecimal(back[i]).compareTo(new BigDecimal(numbers.get(i))) == 0);
  }
}
