package io.rowtide.sink.store.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.Rows;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * The loader of an engine that has none of its own: plain JDBC batches of INSERTs, into the mirror
 * or into a temporary table. An engine may override just how the rows are inserted.
 */
public class JdbcBatchLoader implements BulkLoader {
  protected final Connection connection;
  protected final List<StagedColumn> columns;

  /** One row's question marks, in parentheses. */
  protected final String tuple;

  private final String mirror;
  private final String names;
  private final String stage;
  private final List<String> createStage;

  protected JdbcBatchLoader(
      Connection connection, SqlStatements sql, TableId mirror, List<StagedColumn> columns) {
    this.connection = connection;
    this.columns = columns;
    this.mirror = sql.quote(mirror);
    List<LoadField> fields = columns.stream().map(StagedColumn::field).toList();
    names = sql.quote(fields.stream().map(LoadField::name).toList());
    tuple = fields.stream().map(field -> "?").collect(joining(",", "(", ")"));
    String definitions =
        columns.stream()
            .map(column -> sql.quote(column.field().name()) + " " + column.type())
            .collect(joining(", "));
    stage =
        sql.one(
            SqlTemplate.STAGING_TABLE,
            "",
            Map.of("schema", sql.quote(mirror.schema()), "digest", Digest.hex(24, definitions)));
    String key = sql.quote(fields.stream().filter(LoadField::inKey).map(LoadField::name).toList());
    Map<String, String> parts = Map.of("rows", stage, "definitions", definitions, "key", key);
    createStage = sql.all(SqlTemplate.CREATE_STAGING_TABLE, "", parts::get);
  }

  @Override
  public final void append(Rows rows) throws SQLException {
    insert(insertInto(mirror), rows);
  }

  @Override
  public final SqlFragment stage(Rows rows) throws SQLException {
    for (String statement : createStage) {
      Sql.execute(connection, statement);
    }
    insert(insertInto(stage), rows);
    return new SqlFragment(stage, List.of());
  }

  /** Takes an INSERT statement up to where its tuples begin. */
  protected void insert(String head, Rows rows) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(head + tuple)) {
      for (int row = 0; row < rows.size(); row++) {
        Sql.bind(statement, StagedColumn.values(columns, rows, row));
        statement.addBatch();
      }
      statement.executeBatch();
    }
  }

  private String insertInto(String table) {
    return "INSERT INTO %s (%s) VALUES ".formatted(table, names);
  }
}
