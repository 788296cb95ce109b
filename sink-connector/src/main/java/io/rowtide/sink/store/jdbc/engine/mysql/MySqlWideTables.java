package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Tables that are wider than InnoDB can promise to hold. In strict mode it refuses one whose
 * longest possible row would overfill a page. Out of it, it refuses only a row that does, and cuts
 * nothing.
 */
final class MySqlWideTables {
  private static final int TOO_MANY_COLUMNS = 1117;
  private static final int ROW_TOO_LARGE = 1118;
  private static final int NEEDS_PRIVILEGE = 1227;

  private final Connection connection;
  private final SqlStatements sql;
  private final MySqlServerTraits server;
  private boolean strict = true;

  MySqlWideTables(Connection connection, SqlStatements sql, MySqlServerTraits server) {
    this.connection = connection;
    this.sql = sql;
    this.server = server;
  }

  /** MySQL asks for a privilege, which takes effect in a session as soon as it is granted. */
  void leaveStrictMode() throws SQLException {
    try {
      Sql.execute(connection, "SET SESSION innodb_strict_mode = OFF");
      strict = false;
    } catch (SQLException failure) {
      if (failure.getErrorCode() != NEEDS_PRIVILEGE) {
        throw failure;
      }
    }
  }

  /** MariaDB gives too many columns the error of any table that cannot be made. */
  static boolean isCause(SQLException failure) {
    return failure.getErrorCode() == ROW_TOO_LARGE
        || failure.getErrorCode() == TOO_MANY_COLUMNS
        || String.valueOf(failure.getMessage()).contains("(errno: 185 ");
  }

  /** Takes the mirror if it exists, and the user as GRANT names it. */
  List<Remedy> remedies(Optional<TargetTable> mirror, String account, SQLException failure)
      throws SQLException {
    List<Remedy> remedies = new ArrayList<>();
    if (failure.getErrorCode() == ROW_TOO_LARGE) {
      boolean ofPage = !String.valueOf(failure.getMessage()).contains("65535");
      if (strict && ofPage) {
        remedies.add(
            Remedy.when(
                "To have the server judge each row by the bytes that it really has",
                RemedyStep.targetSql(
                    List.of("GRANT SESSION_VARIABLES_ADMIN ON *.* TO " + account))));
        leaveStrictMode();
      }
      if (mirror.isPresent()) {
        makeRoom(mirror.get()).ifPresent(remedies::add);
      }
    }
    remedies.add(
        Remedy.when(
            "If the mirror can do without some columns",
            RemedyStep.manual("leave them out at the source")));
    return remedies;
  }

  /** A column that is in an index, or is NOT NULL, would lose that. */
  private Optional<Remedy> makeRoom(TargetTable mirror) throws SQLException {
    List<String> fixed = new ArrayList<>();
    String table = sql.quote(mirror.id());
    fixed.addAll(
        Sql.list(connection, "SHOW INDEX FROM " + table, row -> row.getString("Column_name")));
    fixed.addAll(
        Sql.texts(connection, "SHOW COLUMNS FROM %s WHERE `Null` = 'NO'".formatted(table)));
    List<String> retypes = new ArrayList<>();
    mirror
        .columns()
        .forEach(
            (name, column) ->
                MySqlRowLimits.roomier(MySqlTypeLimits.parse(column.type()))
                    .filter(type -> !fixed.contains(name))
                    .map(type -> type.equals("text") ? "text COLLATE " + server.collation() : type)
                    .ifPresent(
                        type -> retypes.add(sql.about(mirror).retype(mirror.id(), name, type))));
    return retypes.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Remedy.when(
                "To make room in the row, with no value changed",
                RemedyStep.targetSql(sql.atOnce(mirror.id(), retypes))));
  }
}
