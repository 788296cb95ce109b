package io.rowtide.source.engine.mysql;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * MariaDB leaves a table that DDL has locked out of a query of its catalog, with only a warning: at
 * once if the session holds any lock, and else after a wait. Taken for dropped, the table would
 * leave, and join again with a snapshot. So this counts as an outage.
 */
record MySqlCatalogWarnings(Map<Integer, List<String>> warnings) {

  private static final int SKIPPED = 1684;
  private static final Pattern NAME = Pattern.compile("'(.*)'\\.'(.*)'", Pattern.DOTALL);

  static MySqlCatalogWarnings afterQuery(Connection connection) throws SQLException {
    return new MySqlCatalogWarnings(
        Sql.grouped(connection, "SHOW WARNINGS", row -> row.getInt(2), row -> row.getString(3)));
  }

  /** This warning names no table. */
  MySqlCatalogWarnings requireNoTimeout() throws SQLException {
    if (warnings.containsKey(MySqlDatabase.LOCK_TIMEOUT)) {
      throw locked();
    }
    return this;
  }

  void requireNoneSkipped(Predicate<TableId> matters) throws SQLException {
    for (String warning : warnings.getOrDefault(SKIPPED, List.of())) {
      Matcher name = NAME.matcher(warning);
      if (!name.find() || matters.test(new TableId(name.group(1), name.group(2)))) {
        throw locked();
      }
    }
  }

  private static SQLException locked() {
    return new SQLException("DDL has a table locked", "HY000", MySqlDatabase.LOCK_TIMEOUT);
  }
}
