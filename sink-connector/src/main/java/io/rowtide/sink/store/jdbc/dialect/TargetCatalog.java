package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.Alteration.Action;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.TargetTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads what exists in the target, by the queries in the engine's {@link SqlSyntax}. */
public final class TargetCatalog {
  /** A foreign key, and the table that has it. */
  public record ForeignKey(TableId table, String name) {}

  private final Dialect dialect;
  private final Connection connection;
  private final SqlStatements sql;

  TargetCatalog(Dialect dialect) {
    this.dialect = dialect;
    connection = dialect.connection;
    sql = dialect.sql;
  }

  /** Where a table goes whose name has no schema; empty if the connection has no such place. */
  public Optional<String> currentSchema() throws SQLException {
    Optional<String> query = sql.optional(SqlTemplate.CURRENT_SCHEMA, "", Map.of());
    return query.isEmpty()
        ? Optional.ofNullable(connection.getSchema())
        : Sql.one(connection, query.get(), row -> Optional.ofNullable(row.getString(1)));
  }

  public boolean hasSchema(String schema) throws SQLException {
    String query = sql.one(SqlTemplate.HAS_SCHEMA, "", Map.of());
    return Sql.list(connection, query, row -> row.getObject(1) != null, schema).contains(true);
  }

  public Optional<TargetTable> inspect(TableId table) throws SQLException {
    return dialect.inspect(table);
  }

  /**
   * The foreign keys from or to a table by which a write to one table changes rows of another.
   *
   * @param thorough false if those may be left out which can be found only by opening every table
   */
  public List<ForeignKey> cascades(TableId table, boolean thorough) throws SQLException {
    Sql.RowReader<ForeignKey> reader =
        row -> new ForeignKey(new TableId(row.getString(1), row.getString(2)), row.getString(3));
    Set<ForeignKey> keys = new LinkedHashSet<>(query(SqlTemplate.CASCADES, table, reader));
    if (thorough) {
      keys.addAll(query(SqlTemplate.COSTLY_CASCADES, table, reader));
    }
    return List.copyOf(keys);
  }

  /** The statement that a table needs before a rollback undoes writes to it, if it needs one. */
  public Optional<String> makeTransactional(TableId table) throws SQLException {
    return sql.syntax.has(SqlTemplate.MAKE_TRANSACTIONAL)
        ? sql.optional(
            SqlTemplate.MAKE_TRANSACTIONAL,
            dialect.fingerprint(table),
            Map.of("table", sql.quote(table)))
        : Optional.empty();
  }

  /** Whether a source's engine and database have this target's names, so that they may be one. */
  public boolean mayBeSource(String engine, @Nullable String database) throws SQLException {
    return sql.syntax.isNamed(engine)
        && (sql.has(SqlFeature.DATABASE_IS_SCHEMA)
            || Objects.equals(database, connection.getCatalog()));
  }

  /** The replication slots and triggers through which Rowtide may be capturing a table. */
  public List<String> captureObjects(TableId table) throws SQLException {
    return query(SqlTemplate.CAPTURE_OBJECTS, table, row -> row.getString(1));
  }

  /** The user's objects that rest on the columns which a plan renames or widens, in words. */
  public List<String> dependents(AlterationPlan plan) throws SQLException {
    return objects(SqlTemplate.DEPENDENTS, plan);
  }

  List<String> objects(SqlTemplate template, AlterationPlan plan) throws SQLException {
    TableId table = plan.table().id();
    Set<String> objects = new TreeSet<>();
    for (Action action : List.of(Action.RENAME_COLUMN, Action.WIDEN_COLUMN)) {
      for (String column : plan.columns(action)) {
        for (String query : sql.syntax.texts(template, action.name())) {
          objects.addAll(
              Sql.list(
                  connection,
                  query,
                  row -> row.getString(1),
                  table.schema(),
                  table.name(),
                  column));
        }
      }
    }
    return List.copyOf(objects);
  }

  /** For an engine: the value of a condition. */
  public boolean isTrue(String condition, Object... values) throws SQLException {
    return Sql.one(connection, "SELECT " + condition, row -> row.getBoolean(1), values);
  }

  /** For an engine: the columns that a query lists, with their names under a label. */
  public Map<String, TargetTable.Column> columns(
      String query, String label, Sql.RowReader<TargetTable.Column> reader, Object... values)
      throws SQLException {
    Map<String, TargetTable.Column> columns = new LinkedHashMap<>();
    Sql.list(connection, query, row -> Map.entry(row.getString(label), reader.read(row)), values)
        .forEach(column -> columns.put(column.getKey(), column.getValue()));
    return columns;
  }

  /** For an engine: what to throw when a view or the like has a mirror's name. */
  public static TableBlockedException notATable(TableId table) {
    return new TableBlockedException(
        FaultKind.UNUSABLE_MIRROR,
        null,
        "%s exists, and is not a table.".formatted(table),
        Remedy.of(RemedyStep.manual("rename it")),
        Remedy.of(TargetName.another()));
  }

  /** No rows if the engine has no such query. */
  <T> List<T> query(SqlTemplate template, TableId table, Sql.RowReader<T> reader)
      throws SQLException {
    List<T> rows = new ArrayList<>();
    for (String query : sql.syntax.texts(template, "")) {
      rows.addAll(
          query.indexOf('?') == query.lastIndexOf('?')
              ? Sql.list(connection, query, reader, sql.quote(table))
              : Sql.list(connection, query, reader, table.schema(), table.name()));
    }
    return rows;
  }
}
