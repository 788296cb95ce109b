package io.rowtide.sink.store.jdbc.engine.postgres;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.jdbc.dialect.Requirements;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The version, state and privileges that the sink needs of PostgreSQL. */
final class PostgresRequirements implements Requirements {
  private static final int OLDEST_VERSION = 14;

  private final Connection connection;
  private final Statements sql;
  private final int version;

  PostgresRequirements(Connection connection, Statements sql, int version) {
    this.connection = connection;
    this.sql = sql;
    this.version = version;
  }

  @Override
  public List<String> ofServer() throws SQLException {
    List<String> lacking = new ArrayList<>();
    if (version < OLDEST_VERSION) {
      lacking.add(
          "The target is PostgreSQL %s. Upgrade it to %s or later."
              .formatted(version, OLDEST_VERSION));
    }
    if (holds("pg_is_in_recovery()")) {
      lacking.add("The target is a standby. Connect to its primary.");
    } else if (holds("current_setting('transaction_read_only')::boolean")) {
      lacking.add(
          "The target is read-only. Run: ALTER ROLE %s IN DATABASE %s SET default_transaction_read_only = off;"
              .formatted(user(), database()));
    }
    if (!holds("has_database_privilege(current_database(), 'TEMPORARY')")) {
      lacking.add(grant("stage rows in temporary tables", "TEMPORARY ON DATABASE " + database()));
    }
    return lacking;
  }

  @Override
  public List<String> ofSchema(String schema) throws SQLException {
    if (!new PostgresCatalog(connection).hasSchema(schema)) {
      return holds("has_database_privilege(current_database(), 'CREATE')")
          ? List.of()
          : List.of(
              "Schema %s does not exist, and the user cannot create it. Run: CREATE SCHEMA %s AUTHORIZATION %s;"
                  .formatted(schema, sql.quote(schema), user()));
    }
    return holds(
            "has_schema_privilege(?, 'USAGE') AND has_schema_privilege(?, 'CREATE')",
            schema,
            schema)
        ? List.of()
        : List.of(
            grant(
                "create mirrors in schema " + schema,
                "USAGE, CREATE ON SCHEMA " + sql.quote(schema)));
  }

  @Override
  public List<String> ofLedger(TableId table) throws SQLException {
    String allowed =
        """
        NOT EXISTS (SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace,
            unnest(ARRAY['SELECT', 'INSERT', 'UPDATE']) AS privilege
          WHERE n.nspname = ? AND c.relname = ? AND NOT has_table_privilege(c.oid, privilege))""";
    return holds(allowed, table.schema(), table.name())
        ? List.of()
        : List.of(
            grant("keep the ledger " + table, "SELECT, INSERT, UPDATE ON " + sql.quote(table)));
  }

  private String grant(String purpose, String privilege) throws SQLException {
    return "The user cannot %s. Run: GRANT %s TO %s;".formatted(purpose, privilege, user());
  }

  private boolean holds(String condition, Object... values) throws SQLException {
    return Sql.one(connection, "SELECT " + condition, row -> row.getBoolean(1), values);
  }

  private String user() throws SQLException {
    return sql.quote(Sql.<String>one(connection, "SELECT current_user", row -> row.getString(1)));
  }

  private String database() throws SQLException {
    return sql.quote(connection.getCatalog());
  }
}
