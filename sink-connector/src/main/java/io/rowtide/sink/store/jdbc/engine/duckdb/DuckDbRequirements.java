package io.rowtide.sink.store.jdbc.engine.duckdb;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.jdbc.dialect.Requirements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** DuckDB has no users: whoever can write the file can do everything. */
record DuckDbRequirements(Connection connection) implements Requirements {
  @Override
  public List<String> ofServer() throws SQLException {
    if (holds("path IS NULL")) {
      return List.of(
          "The target is in memory, and would be lost whenever the sink is idle. Name a file, as in jdbc:duckdb:/data/mirror.duckdb.");
    }
    return holds("readonly")
        ? List.of("The target is opened read-only. Take that option out of connection.url.")
        : List.of();
  }

  @Override
  public List<String> ofSchema(String schema) {
    return List.of();
  }

  @Override
  public List<String> ofLedger(TableId table) {
    return List.of();
  }

  private boolean holds(String condition) throws SQLException {
    return Sql.one(
        connection,
        "SELECT " + condition + " FROM duckdb_databases() WHERE database_name = current_database()",
        row -> row.getBoolean(1));
  }
}
