package io.rowtide.sink.store.jdbc.write;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.SqlFragment;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** From the lowest to the highest of some rows' values in a column of their key. */
public record KeyRange(String column, long lowest, long highest) {
  /** Empty but for whole numbers, which alone have one order here and in every database. */
  public static Optional<KeyRange> of(LoadField field, Rows rows) {
    if (!field.stagedAs().matches("(?i)(small|big)?int(eger|\\(\\d+\\))?( unsigned)?")) {
      return Optional.empty();
    }
    long lowest = Long.MAX_VALUE;
    long highest = Long.MIN_VALUE;
    for (int row = 0; row < rows.size(); row++) {
      Object cell = rows.cell(row, field.cell());
      if (!(cell instanceof Long || cell instanceof Integer)) {
        return Optional.empty();
      }
      lowest = Math.min(lowest, ((Number) cell).longValue());
      highest = Math.max(highest, ((Number) cell).longValue());
    }
    return Optional.of(new KeyRange(field.name(), lowest, highest));
  }

  /** How many numbers it spans, roughly. */
  public double width() {
    return (double) highest - (double) lowest + 1;
  }

  /** Shows by one look-up that a mirror has no row in it, as in a first snapshot it has none. */
  boolean isVacant(TargetSession session, TableId mirror, Optional<Shard> shard)
      throws SQLException {
    // Asked for any one row of the range, a server with no statistics would scan the table.
    String name = session.sql().quote(column);
    SqlFragment from =
        session.sql().within(shard, new SqlFragment(name + " >= ?", List.of(lowest)));
    String query = "SELECT min(%s) FROM %s WHERE %s".formatted(name, session.quote(mirror), from);
    BigDecimal limit = BigDecimal.valueOf(highest);
    return Sql.one(
        session.connection(),
        query,
        row -> {
          BigDecimal next = row.getBigDecimal(1);
          return next == null || next.compareTo(limit) > 0;
        },
        from.values().toArray());
  }
}
