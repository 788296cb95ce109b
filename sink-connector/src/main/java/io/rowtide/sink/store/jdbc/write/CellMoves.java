package io.rowtide.sink.store.jdbc.write;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.CellMove;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;

/** The statement that moves a shard's values between columns. Nothing here commits. */
public record CellMoves(TableId mirror, Shard shard, List<CellMove> moves) {
  public void run(TargetSession session) throws SQLException {
    Sql.update(session.connection(), statement(session.sql(), "?"), shard.value());
  }

  /** For a person to run. */
  public String script(SqlStatements sql) {
    return statement(sql, sql.literal(shard.value()));
  }

  /** MySQL assigns from left to right, so each column is read before it is set. */
  private String statement(SqlStatements sql, String value) {
    StringJoiner assignments = new StringJoiner(", ");
    StringJoiner anyValue = new StringJoiner(" OR ");
    List<String> filled = moves.stream().map(CellMove::to).toList();
    for (CellMove move : moves) {
      anyValue.add(sql.quote(move.from()) + " IS NOT NULL");
      if (!move.clears()) {
        assignments.add(sql.quote(move.to()) + " = " + sql.quote(move.from()));
      }
      if (!filled.contains(move.from())) {
        assignments.add(sql.quote(move.from()) + " = NULL");
      }
    }
    return "UPDATE %s SET %s WHERE %s = %s AND (%s)"
        .formatted(sql.quote(mirror), assignments, sql.quote(shard.column()), value, anyValue);
  }
}
