package io.rowtide.sink.store.jdbc;

import io.rowtide.core.change.TableId;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.store.RowPredicate;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.SQLException;
import java.util.Locale;

/** Puts a {@link RowPredicate} to a mirror. */
final class RowFilters {
  private RowFilters() {}

  static boolean hasRow(TargetSession session, TableId mirror, RowPredicate filter)
      throws SQLException {
    SqlStatements sql = session.sql();
    String column = filter.column().isEmpty() ? "" : sql.quote(filter.column());
    return switch (filter.test()) {
      case ANY -> session.hasRow(mirror);
      case NOT_NULL -> session.hasRow(mirror, column + " IS NOT NULL");
      case EQUALS -> session.hasRow(mirror, column + " = ?", filter.text());
      case UNLIKE -> session.hasRow(mirror, column + " NOT LIKE ?", filter.text());
      case HAS_MEMBER -> {
        String json = session.dialect().types().declare(ColumnType.of(Kind.JSON));
        String name = filter.text().toLowerCase(Locale.ROOT).replaceAll("\\P{Alnum}", "%");
        yield session.hasRow(
            mirror, "lower(%s) LIKE ?".formatted(sql.text(column, json)), "%\"" + name + "\":%");
      }
    };
  }
}
