package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.jdbc.dialect.BulkLoader;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.SqlFragment;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.StagedColumn;
import io.rowtide.sink.type.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;

/**
 * Loads by bulk copy into a temporary table, so no statement binds a row's value. A copy straight
 * into the mirror would need other privileges, and options to honour its constraints and triggers.
 */
final class SqlServerLoader implements BulkLoader {
  private static final String STAGE = "#rowtide_stage";

  private final Connection connection;
  private final SqlServerBulkWriter copy;
  private final List<StagedColumn> columns;
  private final String createStage;
  private final SqlFragment staged;
  private final String insert;

  SqlServerLoader(
      Connection connection,
      SqlServerBulkWriter copy,
      SqlStatements sql,
      TableId mirror,
      List<LoadField> fields) {
    this.connection = connection;
    this.copy = copy;
    columns = fields.stream().map(SqlServerEncoders::of).toList();
    StringJoiner definitions = new StringJoiner(", ");
    StringJoiner values = new StringJoiner(", ");
    for (int i = 0; i < fields.size(); i++) {
      String name = SqlServerBulkRows.name(i + 1);
      // Or else text would have tempdb's collation.
      String collation = SqlType.parse(fields.get(i).stagedAs()).collation();
      String collate = collation.isEmpty() ? "" : " COLLATE " + collation;
      definitions.add(name + " " + columns.get(i).type() + collate + " NULL");
      values.add(cast(name, fields.get(i).stagedAs()) + " AS " + sql.quote(fields.get(i).name()));
    }
    createStage = "CREATE TABLE %s (%s)".formatted(STAGE, definitions);
    staged = new SqlFragment("(SELECT %s FROM %s)".formatted(values, STAGE), List.of());
    List<String> names = fields.stream().map(LoadField::name).toList();
    insert = sql.insert(mirror, sql.staged(names), staged.sql() + " AS s");
  }

  @Override
  public void append(Rows rows) throws SQLException {
    stage(rows);
    Sql.update(connection, insert);
  }

  /** A temporary table that a prepared statement made would end with that statement. */
  @Override
  public SqlFragment stage(Rows rows) throws SQLException {
    SqlServerBulkRows encoded = new SqlServerBulkRows(columns, rows);
    SqlServerDatabase.execute(connection, "DROP TABLE IF EXISTS " + STAGE + "; " + createStage);
    if (rows.size() > 0) {
      copy.write(connection, STAGE, encoded);
    }
    return staged;
  }

  /** Style 1 keeps the white space of a document. */
  private static String cast(String column, String type) {
    if (SqlType.parse(type).isNationalText()) {
      return column;
    }
    return (type.equals("xml") ? "CONVERT(%2$s, %1$s, 1)" : "CAST(%s AS %s)")
        .formatted(column, type);
  }
}
