package io.rowtide.sink.store.jdbc.write;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.math.BigDecimal;
import java.sql.SQLException;

/** Shows by one look-up that a mirror lacks all of some rows, as in a first snapshot it does. */
final class KeyRanges {
  private KeyRanges() {}

  /**
   * Whether the mirror has no row from the lowest to the highest of the rows' values in a column.
   * False unless those are whole numbers, which alone have one order here and in every database.
   */
  static boolean isVacant(TargetSession session, TableId mirror, LoadField field, Rows rows)
      throws SQLException {
    if (!field.stagedAs().matches("(?i)(small|big)?int(eger|\\(\\d+\\))?( unsigned)?")) {
      return false;
    }
    long lowest = Long.MAX_VALUE;
    long highest = Long.MIN_VALUE;
    for (int row = 0; row < rows.size(); row++) {
      Object cell = rows.cell(row, field.cell());
      if (!(cell instanceof Long || cell instanceof Integer)) {
        return false;
      }
      lowest = Math.min(lowest, ((Number) cell).longValue());
      highest = Math.max(highest, ((Number) cell).longValue());
    }
    // Asked for any one row of the range, a server with no statistics would scan the table.
    String query =
        "SELECT min(%1$s) FROM %2$s WHERE %1$s >= ?"
            .formatted(session.sql().quote(field.name()), session.quote(mirror));
    BigDecimal limit = BigDecimal.valueOf(highest);
    return Sql.one(
        session.connection(),
        query,
        row -> {
          BigDecimal next = row.getBigDecimal(1);
          return next == null || next.compareTo(limit) > 0;
        },
        lowest);
  }
}
