package io.rowtide.source.engine.sqlserver;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Shape;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.engine.ColumnReader;
import io.rowtide.source.engine.JdbcTableSql;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.TableSql;
import io.rowtide.source.engine.sqlserver.types.SqlServerDeclaredType;
import io.rowtide.source.engine.sqlserver.types.SqlServerKeyText;
import io.rowtide.source.engine.sqlserver.types.SqlServerQueryValues;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.CursorType;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableFaultException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;

/** Reads a table in one statement, in which every value is a parameter of its column's own type. */
public final class SqlServerTableSql extends JdbcTableSql {
  /** A read of all rows cannot be taken up again, so it waits longer at a locked one. */
  private static final String PATIENT = "SET LOCK_TIMEOUT 60000;";

  private static final long FIRST_DATETIME =
      CursorType.ticks(Instant.parse("1753-01-01T00:00:00Z"));

  private final SourceSessions sessions;
  private final List<SqlServerColumn> columns;
  private final Check check;

  /** The columns are those of the shape. The check runs on the control connection. */
  public SqlServerTableSql(
      SourceSessions sessions,
      Shape shape,
      List<SqlServerColumn> columns,
      List<String> descending,
      String from,
      Check check) {
    super(sessions.database(), shape, from, descending);
    this.sessions = sessions;
    this.columns = columns;
    this.check = check;
  }

  public static TableSql of(SourceSessions sessions, SqlServerTable table) {
    SqlServerCatalogTable entry = table.entry();
    String name = sessions.database().quote(entry.id());
    Check check = entry.isView() ? hasColumns(name, entry.columns()) : entry::isUnaltered;
    return new SqlServerTableSql(
        sessions, table.shape(), table.columns(), table.descending(), name, check);
  }

  /** For what is derived from tables, and so changes with them. */
  static Check hasColumns(String from, List<SqlServerColumn> all) {
    return control -> SqlServerColumn.ofQuery(control, "SELECT * FROM " + from + " t").equals(all);
  }

  /** A running statement keeps its table's definition, so that is checked once it has begun. */
  @Override
  public boolean isUnchangedDuringQuery() throws SQLException {
    return check.isUnchanged(sessions.connection());
  }

  @Override
  public boolean isCausedByChange(SQLException failure) throws SQLException {
    return !sessions.database().isTransient(failure) && !isUnchangedDuringQuery();
  }

  @Override
  protected String statement(String body, Select select) {
    return "%s SELECT %s%s%s"
        .formatted(
            select.isResumable() ? SqlServerSourceDialect.WAITING : PATIENT,
            select.limit() == Select.ALL ? "" : "TOP (%s) ".formatted(select.limit()),
            body,
            // Only with the values in hand can the optimizer make ranges of the alternatives.
            select.after().size() > 1 ? " OPTION (RECOMPILE)" : "");
  }

  @Override
  protected ColumnReader reader(int column) {
    return SqlServerQueryValues.reader("t." + name(column), type(column));
  }

  @Override
  protected String positionText(int column, Object cell) {
    return SqlServerKeyText.text(cell, shape().columns().get(column).type().kind());
  }

  @Override
  protected String compare(int column, String operator, String text, List<Object> values) {
    values.add(SqlServerKeyText.value(text, type(column)));
    return "t." + name(column) + " " + operator + " " + SqlServerKeyText.marker(type(column));
  }

  @Override
  protected String among(List<List<String>> keys, List<Object> values) {
    List<Integer> key = shape().key();
    for (List<String> texts : keys) {
      for (int part = 0; part < key.size(); part++) {
        values.add(SqlServerKeyText.value(texts.get(part), type(key.get(part))));
      }
    }
    String row =
        key.stream().map(this::type).map(SqlServerKeyText::marker).collect(joining(", ", "(", ")"));
    return "EXISTS (SELECT 1 FROM (VALUES %s) k (%s) WHERE %s)"
        .formatted(
            String.join(", ", Collections.nCopies(keys.size(), row)),
            key.stream().map(column -> "c" + column).collect(joining(", ")),
            key.stream()
                .map(column -> "t." + name(column) + " = k.c" + column)
                .collect(joining(" AND ")));
  }

  @Override
  protected String bound(CursorBounds bounds, long ticks, List<Object> values) {
    SqlServerDeclaredType type = type(bounds.column());
    if (type.isRowVersion()) {
      values.add(ByteBuffer.allocate(Long.BYTES).putLong(Math.max(0, ticks)).array());
      return "CAST(? AS binary(8))";
    } else if (type.name().equals("datetime") && ticks >= FIRST_DATETIME) {
      values.add(bounds.cursorType().text(nextDatetime(ticks)));
      return "CAST(? AS datetime)";
    }
    values.add(bounds.cursorType().text(ticks));
    return switch (bounds.cursorType()) {
      case NUMBER -> "CAST(? AS bigint)";
      case DATE -> "CAST(? AS date)";
      case TIMESTAMP -> "CAST(? AS datetime2(6))";
      case INSTANT -> "CAST(? AS datetimeoffset(6))";
    };
  }

  /**
   * A datetime counts in thirds of 10 ms, which it prints as 0, 3 and 7. Against a finer type it
   * would compare as 3.33 and 6.67, and so unlike its cells.
   */
  private static long nextDatetime(long micros) {
    long within = Math.floorMod(micros, 10_000L);
    return micros
        - within
        + (within == 0 ? 0 : within <= 3000 ? 3000 : within <= 7000 ? 7000 : 10_000);
  }

  @Override
  protected ConnectException invalidText(String column, Exception failure) {
    return TableFaultException.of(
        shape().table(),
        "column %s holds half of a surrogate pair, as LEFT or SUBSTRING leaves when it cuts an emoji."
            .formatted(column),
        Remedy.of(RemedyStep.manual("correct the value")),
        ColumnChoice.leavingOut(column));
  }

  private SqlServerDeclaredType type(int column) {
    return columns.get(column).type();
  }
}
