package io.rowtide.source.engine.sqlserver.read;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.source.engine.sqlserver.types.SqlServerDeclaredType;
import io.rowtide.source.engine.sqlserver.types.SqlServerKeyText;
import io.rowtide.source.engine.sqlserver.types.SqlServerQueryValues;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.CursorType;
import io.rowtide.source.read.Select;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;

/** One read as a statement. Every value is a parameter of its column's own type. */
final class SelectText {
  private static final long FIRST_DATETIME =
      CursorType.ticks(Instant.parse("1753-01-01T00:00:00Z"));

  private final SqlServerDatabase database;
  private final Described table;
  private final Select select;
  private final List<Object> values = new ArrayList<>();
  private final String sql;

  SelectText(
      SqlServerDatabase database,
      Described table,
      Select select,
      List<SqlServerQueryValues> selected) {
    this.database = database;
    this.table = table;
    this.select = select;
    List<Object> bounding = new ArrayList<>();
    String keyCondition = select.keys().isEmpty() ? after(bounding) : among(bounding);
    values.addAll(table.filter().values());
    String clauses =
        select.clauses(
            table.shape(),
            database::quote,
            this::end,
            table.filter().sql(),
            keyCondition,
            orderBy());
    values.addAll(bounding);
    sql =
        "SELECT %s%s FROM %s t%s%s"
            .formatted(
                select.limit() == Select.ALL ? "" : "TOP (%s) ".formatted(select.limit()),
                selected.stream().map(SqlServerQueryValues::expression).collect(joining(", ")),
                table.from(),
                clauses,
                // Only with the values in hand can the optimizer make ordered ranges of the
                // alternatives.
                select.after().size() > 1 ? " OPTION (RECOMPILE)" : "");
  }

  String sql() {
    return sql;
  }

  Object[] values() {
    return values.toArray();
  }

  private String orderBy() {
    return select.order().stream()
        .map(column -> name(column) + (isDescending(column) ? " DESC" : ""))
        .collect(joining(", "));
  }

  /** A cursor must rise, even if it is a key whose index goes downwards. */
  private boolean isDescending(int column) {
    return !select.isByCursor() && table.descending().contains(table.columns().get(column).name());
  }

  /** T-SQL cannot compare rows. */
  private String after(List<Object> bound) {
    StringJoiner alternatives = new StringJoiner(" OR ");
    for (int last = 0; last < select.after().size(); last++) {
      StringJoiner parts = new StringJoiner(" AND ", "(", ")");
      for (int part = 0; part <= last; part++) {
        int column = select.order().get(part);
        parts.add(
            name(column)
                + (part < last ? " = " : isDescending(column) ? " < " : " > ")
                + SqlServerKeyText.marker(table.type(column)));
        bound.add(SqlServerKeyText.value(select.after().get(part), table.type(column)));
      }
      alternatives.add(parts.toString());
    }
    return alternatives.toString();
  }

  private String among(List<Object> bound) {
    List<Integer> key = table.shape().key();
    for (List<String> texts : select.keys()) {
      for (int part = 0; part < key.size(); part++) {
        bound.add(SqlServerKeyText.value(texts.get(part), table.type(key.get(part))));
      }
    }
    String row =
        key.stream()
            .map(column -> SqlServerKeyText.marker(table.type(column)))
            .collect(joining(", ", "(", ")"));
    return "EXISTS (SELECT 1 FROM (VALUES %s) k (%s) WHERE %s)"
        .formatted(
            String.join(", ", Collections.nCopies(select.keys().size(), row)),
            key.stream().map(column -> "c" + column).collect(joining(", ")),
            key.stream().map(column -> name(column) + " = k.c" + column).collect(joining(" AND ")));
  }

  private String end(CursorBounds bounds, long ticks) {
    SqlServerDeclaredType type = table.type(bounds.column());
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

  private String name(int column) {
    return "t." + database.quote(table.columns().get(column).name());
  }
}
