package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.sink.store.jdbc.dialect.IndexDialect;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** Builds indexes online in the editions that can. In the others, writes wait for the build. */
final class SqlServerIndexes extends IndexDialect {
  private static final String INDEXES =
      """
      SELECT i.name, COL_NAME(k.object_id, k.column_id), i.is_disabled, i.has_filter
      FROM sys.indexes AS i JOIN sys.index_columns AS k ON k.object_id = i.object_id AND k.index_id = i.index_id
      WHERE i.object_id = OBJECT_ID(?) AND k.key_ordinal > 0 ORDER BY i.index_id, k.key_ordinal""";

  /** Enterprise and Developer, Azure SQL Database, and Managed Instance. */
  private static final String BUILDS_ONLINE =
      "SELECT CASE WHEN CAST(SERVERPROPERTY('EngineEdition') AS int) IN (3, 5, 8) THEN 1 ELSE 0 END";

  private static final Pattern NONE =
      Pattern.compile("\\w+\\(max\\).*|(xml|json|n?text|image|geometry|geography|vector)\\b.*");

  SqlServerIndexes(Connection connection, SqlStatements sql) {
    super(connection, sql, Hindrance.EVERY_RETYPE);
  }

  @Override
  public List<Existing> list(TableId table) throws SQLException {
    return listByColumn(
        INDEXES,
        row ->
            new Existing(
                row.getString(1),
                List.of(row.getString(2)),
                row.getBoolean(3)
                    ? State.BROKEN
                    : row.getBoolean(4) ? State.SPECIAL : State.ORDINARY),
        sql.quote(table));
  }

  @Override
  public boolean takes(List<String> types) {
    return types.stream().noneMatch(type -> NONE.matcher(type).matches());
  }

  @Override
  public String drop(TableId table, String name) {
    return "DROP INDEX IF EXISTS %s ON %s".formatted(sql.quote(name), sql.quote(table));
  }

  @Override
  public void prepare(Duration lockWait) throws SQLException {
    SqlServerDatabase.execute(connection, "SET LOCK_TIMEOUT " + lockWait.toMillis());
  }

  @Override
  public void run(String statement) throws SQLException {
    boolean online = statement.startsWith("CREATE") && Sql.isTrue(connection, BUILDS_ONLINE);
    SqlServerDatabase.execute(connection, statement + (online ? " WITH (ONLINE = ON)" : ""));
  }
}
