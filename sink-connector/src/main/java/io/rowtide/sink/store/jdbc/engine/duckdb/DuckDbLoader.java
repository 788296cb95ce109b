package io.rowtide.sink.store.jdbc.engine.duckdb;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.fault.UnsupportedValueException;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.jdbc.dialect.BulkLoader;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.SqlFragment;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.StagedColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.StringJoiner;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/**
 * Loads by the appender, always through a temporary table: it can neither cast nor name columns.
 */
final class DuckDbLoader implements BulkLoader {
  private static final String STAGE = "_rowtide_stage";

  private final Connection connection;
  private final List<LoadField> fields;
  private final List<StagedColumn> columns;
  private final String createStage;
  private final String select;
  private final String insert;

  DuckDbLoader(Connection connection, SqlStatements sql, TableId mirror, List<LoadField> fields) {
    this.connection = connection;
    this.fields = fields;
    columns = fields.stream().map(DuckDbEncoders::of).toList();
    StringJoiner definitions = new StringJoiner(", ");
    StringJoiner casts = new StringJoiner(", ");
    for (int i = 0; i < fields.size(); i++) {
      LoadField field = fields.get(i);
      definitions.add("c" + i + " " + columns.get(i).type());
      casts.add("CAST(s.c%s AS %s) AS %s".formatted(i, field.stagedAs(), sql.quote(field.name())));
    }
    createStage = "CREATE OR REPLACE TEMPORARY TABLE %s (%s)".formatted(STAGE, definitions);
    select = "SELECT %s FROM %s AS s".formatted(casts, STAGE);
    insert =
        "INSERT INTO %s (%s) %s"
            .formatted(
                sql.quote(mirror),
                sql.quote(fields.stream().map(LoadField::name).toList()),
                select);
  }

  @Override
  public void append(Rows rows) throws SQLException {
    load(rows);
    Sql.execute(connection, insert);
  }

  @Override
  public SqlFragment stage(Rows rows) throws SQLException {
    load(rows);
    return new SqlFragment("(" + select + ")", List.of());
  }

  private void load(Rows rows) throws SQLException {
    Sql.execute(connection, createStage);
    try (DuckDBAppender out =
        connection.unwrap(DuckDBConnection.class).createAppender("temp", "main", STAGE)) {
      for (int row = 0; row < rows.size(); row++) {
        write(rows, row, out);
      }
      // Closing flushes too, but swallows a failure.
      out.flush();
    }
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).stagedAs().equals("JSON")) {
        requireJson(i);
      }
    }
  }

  private void write(Rows rows, int row, DuckDBAppender out) throws SQLException {
    out.beginRow();
    for (StagedColumn column : columns) {
      Object value = column.value(rows, row);
      if (value == null) {
        out.appendNull();
        continue;
      }
      switch (column.jdbcType()) {
        case Types.BOOLEAN -> out.append((Boolean) value);
        case Types.BIGINT -> out.append(((Number) value).longValue());
        case Types.DOUBLE -> out.append(((Number) value).doubleValue());
        case Types.BLOB -> out.append((byte[]) value);
        case Types.DATE -> out.appendEpochDays((Integer) value);
        case Types.TIMESTAMP -> out.appendEpochMicros((Long) value);
        case Types.ARRAY -> out.append((List<?>) value);
        default -> out.append((String) value);
      }
    }
    out.endRow();
  }

  /** Sources take documents that DuckDB does not, and a failed cast would not name the column. */
  private void requireJson(int index) throws SQLException {
    String query = "SELECT 1 FROM %s WHERE NOT json_valid(c%s) LIMIT 1".formatted(STAGE, index);
    if (!Sql.list(connection, query, row -> true).isEmpty()) {
      throw new UnsupportedValueException("holds a document that DuckDB does not take for JSON")
          .in(fields.get(index).name());
    }
  }
}
