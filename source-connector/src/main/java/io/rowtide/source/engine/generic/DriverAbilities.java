package io.rowtide.source.engine.generic;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.type.CellText;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a database and its driver were seen to do, on a table that the user may read.
 *
 * @param limit the clause that limits a result to {@code %s} rows; empty if it takes none
 * @param timestamp a constant, with {@code %s} for its text; empty if it takes none
 * @param times a way that gave a timestamp back unchanged; null if none did
 */
record DriverAbilities(String limit, String timestamp, @Nullable TimeAccess times) {
  private static final List<String> LIMITS = List.of(" FETCH FIRST %s ROWS ONLY", " LIMIT %s");
  private static final List<String> TIMESTAMPS =
      List.of("TIMESTAMP '%s'", "CAST('%s' AS TIMESTAMP)");
  private static final LocalDateTime ANY_TIME = LocalDateTime.of(2020, 3, 8, 2, 30);

  private interface Trial {
    boolean passes(ResultSet result) throws SQLException;
  }

  static DriverAbilities of(Database database, Connection connection, Relation relation)
      throws SQLException {
    String noRows = " FROM %s t WHERE 1 = 0".formatted(relation.from());
    String limit = "";
    for (String clause : LIMITS) {
      if (limit.isEmpty()
          && tryOut(database, connection, "SELECT 1" + noRows + clause.formatted(1), any -> true)) {
        limit = clause;
      }
    }
    LocalDateTime time = awkwardTime();
    for (String constant : TIMESTAMPS) {
      // A count has a row on any database, which a SELECT with no table has not.
      String sql =
          "SELECT %s, COUNT(*)%s"
              .formatted(
                  constant.formatted(CellText.sqlTimestamp(ExactValues.micros(time))), noRows);
      if (tryOut(database, connection, sql, ResultSet::next)) {
        for (TimeAccess access : TimeAccess.values()) {
          if (tryOut(
              database,
              connection,
              sql,
              row -> row.next() && time.equals(access.timestamp(row, 1)))) {
            return new DriverAbilities(limit, constant, access);
          }
        }
        return new DriverAbilities(limit, constant, null);
      }
    }
    return new DriverAbilities(limit, "", null);
  }

  /** A time that this process's zone skips, if it skips any. A careless driver would move it. */
  private static LocalDateTime awkwardTime() {
    return Stream.iterate(
            ZoneId.systemDefault().getRules().previousTransition(Instant.now()),
            Objects::nonNull,
            later -> ZoneId.systemDefault().getRules().previousTransition(later.getInstant()))
        .filter(ZoneOffsetTransition::isGap)
        .map(ZoneOffsetTransition::getDateTimeBefore)
        .findFirst()
        .orElse(ANY_TIME);
  }

  private static boolean tryOut(Database database, Connection connection, String sql, Trial trial)
      throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      return trial.passes(result);
    } catch (SQLException refused) {
      if (database.isTransient(refused)) {
        throw refused;
      }
      GenericSessions.rollBack(connection);
      return false;
    } catch (RuntimeException | AbstractMethodError unsupported) {
      return false;
    }
  }
}
