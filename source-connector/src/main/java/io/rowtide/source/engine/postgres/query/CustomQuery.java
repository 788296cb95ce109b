package io.rowtide.source.engine.postgres.query;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.postgres.read.Described;
import io.rowtide.source.engine.postgres.read.RowReader;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import io.rowtide.source.read.Select;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.postgresql.jdbc.PgResultSet;

/** A user's SELECT, described by the columns of its result. */
record CustomQuery(
    String sql, List<Output> outputs, Shape shape, List<PostgresTypeResolver.Resolved> types)
    implements Described {
  record Output(String name, long type, int modifier) {}

  private static final int HEADER = 4;

  /** Empty if its columns do not suit the settings. */
  static Optional<CustomQuery> describe(
      TableId id,
      String sql,
      Connection connection,
      RowReader reader,
      TableSelection selection,
      PostgresTypeResolver known,
      Problems problems)
      throws SQLException {
    List<Output> outputs;
    try {
      reader.beginAsUser(connection);
      outputs = outputs(sql, connection);
    } finally {
      Sql.execute(connection, "ROLLBACK");
    }
    Optional<ColumnChoice> choice =
        selection.judgeQuery(id, outputs.stream().map(Output::name).toList(), problems);
    if (choice.isEmpty()) {
      return Optional.empty();
    }
    List<Column> columns = new ArrayList<>();
    List<PostgresTypeResolver.Resolved> types = new ArrayList<>();
    for (Output output : outputs) {
      if (!choice.get().excluded().contains(output.name())) {
        PostgresTypeResolver.Resolved type = known.resolve(output.type(), output.modifier());
        types.add(type);
        columns.add(new Column(output.name(), type.codec().type()));
      }
    }
    return Optional.of(
        new CustomQuery(sql, outputs, Shape.keyedBy(id, columns, choice.get().key()), types));
  }

  private static List<Output> outputs(String sql, Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet result =
          statement.executeQuery("SELECT * FROM " + Select.enclose(sql) + " t LIMIT 0")) {
        ResultSetMetaData about = result.getMetaData();
        List<Output> outputs = new ArrayList<>();
        for (int column = 1; column <= about.getColumnCount(); column++) {
          int type = result.unwrap(PgResultSet.class).getColumnOID(column);
          outputs.add(
              new Output(
                  about.getColumnLabel(column),
                  Integer.toUnsignedLong(type),
                  modifier(about, column)));
        }
        return outputs;
      }
    }
  }

  /**
   * The driver keeps a type's modifier to itself, so the ones that matter are put together again.
   */
  private static int modifier(ResultSetMetaData about, int column) throws SQLException {
    int size = about.getPrecision(column);
    if (size <= 0 || size == Integer.MAX_VALUE) {
      return -1;
    }
    return switch (about.getColumnTypeName(column)) {
      case "numeric" -> HEADER + (size << 16 | (about.getScale(column) & 0x7ff));
      case "varchar", "bpchar" -> HEADER + size;
      case "bit", "varbit" -> size;
      default -> -1;
    };
  }

  TableColumns allColumns() {
    return new TableColumns(
        shape.table(),
        "",
        outputs.stream()
            .map(output -> new TableColumns.Entry(output.name(), Long.toString(output.type())))
            .toList(),
        shape.keyNames());
  }

  @Override
  public PostgresTypeResolver.Resolved type(int column) {
    return types.get(column);
  }

  @Override
  public String from(PostgresDatabase database) {
    return Select.enclose(sql);
  }

  @Override
  public boolean isDerived() {
    return true;
  }

  @Override
  public boolean isStillSo(PostgresDatabase database, Connection transaction) throws SQLException {
    return outputs.equals(outputs(sql, transaction));
  }
}
