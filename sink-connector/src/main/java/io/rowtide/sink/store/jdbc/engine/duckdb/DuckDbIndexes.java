package io.rowtide.sink.store.jdbc.engine.duckdb;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.jdbc.dialect.IndexDialect;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/** DuckDB's catalog gives an index's columns only as SQL, so they are not read. */
final class DuckDbIndexes extends IndexDialect {
  private static final String INDEXES =
      """
      SELECT index_name FROM duckdb_indexes() WHERE database_name = current_database()
        AND lower(schema_name) = lower(?) AND lower(table_name) = lower(?) ORDER BY 1""";

  private static final Pattern NONE = Pattern.compile("INTERVAL|.*]|(STRUCT|MAP|UNION).*");

  DuckDbIndexes(Connection connection, SqlStatements sql) {
    super(connection, sql, Hindrance.EVERY_CHANGE);
  }

  @Override
  public List<Existing> list(TableId table) throws SQLException {
    return Sql.list(
        connection,
        INDEXES,
        row -> new Existing(row.getString(1), List.of(), State.SPECIAL),
        table.schema(),
        table.name());
  }

  @Override
  public boolean takes(List<String> types) {
    return types.stream().noneMatch(type -> NONE.matcher(type).matches());
  }

  @Override
  public String drop(TableId table, String name) {
    return "DROP INDEX IF EXISTS " + sql.quote(new TableId(table.schema(), name));
  }
}
