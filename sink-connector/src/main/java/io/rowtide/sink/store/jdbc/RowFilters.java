package io.rowtide.sink.store.jdbc;

import io.rowtide.core.change.TableId;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.store.RowPredicate;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.jdbc.dialect.SqlFragment;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Puts a {@link RowPredicate} to a mirror. */
final class RowFilters {
  private RowFilters() {}

  static boolean hasRow(
      TargetSession session, TableId mirror, Optional<Shard> shard, RowPredicate filter)
      throws SQLException {
    return filter.test() == RowPredicate.Test.ANY
        ? session.hasRow(mirror, shard)
        : session.hasRow(mirror, session.sql().within(shard, condition(session, filter)));
  }

  private static SqlFragment condition(TargetSession session, RowPredicate filter) {
    SqlStatements sql = session.sql();
    String column = sql.quote(filter.column());
    return switch (filter.test()) {
      case ANY -> new SqlFragment(SqlStatements.ALWAYS, List.of());
      case NOT_NULL -> new SqlFragment(column + " IS NOT NULL", List.of());
      case EQUALS -> new SqlFragment(column + " = ?", List.of(filter.text()));
      case UNLIKE -> new SqlFragment(column + " NOT LIKE ?", List.of(filter.text()));
      case HAS_MEMBER -> {
        String json = session.dialect().types().declare(ColumnType.of(Kind.JSON));
        String name = filter.text().toLowerCase(Locale.ROOT).replaceAll("\\P{Alnum}", "%");
        yield new SqlFragment(
            "lower(%s) LIKE ?".formatted(sql.text(column, json)), List.of("%\"" + name + "\":%"));
      }
    };
  }
}
