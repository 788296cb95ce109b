package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.Shard;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** A connection to the target, on which nothing takes effect until it is committed. */
public record TargetSession(Database database, Connection connection, Dialect dialect)
    implements AutoCloseable {

  public static TargetSession open(TargetEngine engine) throws SQLException {
    return open(engine, engine.database().connect());
  }

  /** Takes over a new connection, and closes it if it cannot be set up. */
  public static TargetSession open(TargetEngine engine, Connection connection) throws SQLException {
    try {
      Dialect dialect = engine.attach(connection);

      connection.setAutoCommit(false);
      return new TargetSession(engine.database(), connection, dialect);
    } catch (SQLException failure) {
      connection.close();
      throw failure;
    }
  }

  public SqlStatements sql() {
    return dialect.sql;
  }

  public TargetCatalog catalog() {
    return dialect.catalog();
  }

  public String quote(TableId table) {
    return sql().quote(table);
  }

  /** See {@link Dialect#fingerprint}. */
  public String fingerprint(TableId table) throws SQLException {
    return dialect.fingerprint(table);
  }

  /** The value of the ledger's {@code mirror} column. */
  public String ledgerName(TableId mirror) {
    return dialect.names().tableIdentity(mirror.name());
  }

  public boolean exists(TableId table) throws SQLException {
    return !fingerprint(table).isEmpty();
  }

  public boolean hasRow(TableId table) throws SQLException {
    return hasRow(table, SqlStatements.ALWAYS);
  }

  public boolean hasRow(TableId table, Optional<Shard> shard) throws SQLException {
    if (shard.isEmpty()) {
      return hasRow(table);
    } else if (!sql().has(SqlFeature.SCANS_FOR_FIRST_ROW)) {
      return hasRow(table, sql().quote(shard.get().column()) + " = ?", shard.get().value());
    }
    String query =
        "SELECT min(%1$s) FROM %2$s WHERE %1$s >= ?"
            .formatted(sql().quote(shard.get().column()), quote(table));
    String value = shard.get().value();
    return Sql.one(connection, query, row -> value.equals(row.getString(1)), value);
  }

  public boolean hasRow(TableId table, SqlFragment condition) throws SQLException {
    return hasRow(table, condition.sql(), condition.values().toArray());
  }

  public boolean hasRow(TableId table, String condition, Object... values) throws SQLException {
    String sql = sql().firstRow(table, condition);
    return !Sql.list(connection, sql, row -> true, values).isEmpty();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
