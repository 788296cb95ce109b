package io.rowtide.source.engine.generic;

import io.rowtide.core.change.Row;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.generic.OpenDatabase;
import io.rowtide.core.type.Kind;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.CursorType;
import io.rowtide.source.read.PageReader;
import io.rowtide.source.read.RowStream;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableFaultException;
import io.rowtide.source.read.TableUnavailable;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One query's rows. It holds them to the order, bounds and limit that the database was asked for.
 */
final class CheckedRows implements RowStream {
  /** The kinds whose order is the same anywhere, and whose text gives the same value back. */
  static final Set<Kind> NUMBERS = Set.of(Kind.INT16, Kind.INT32, Kind.INT64, Kind.DECIMAL);

  private static final int RECENT_KEYS = 1000;

  private final GenericTable table;
  private final GenericTableSql sql;
  private final OpenDatabase open;
  private final Select select;
  private final boolean resumes;
  private final RowQuery query;
  private final PreparedStatement statement;
  private final ResultSet result;

  /** The columns whose order is checked. */
  private final int[] rising;

  /** A collation may rank a and A alike, so that equal keys are near each other but apart. */
  private final @Nullable Set<Object> recentKeys;

  private @Nullable Row last;
  private long fetched;
  private long given;
  private boolean endsPage;
  private boolean closed;

  CheckedRows(
      GenericTable table,
      OpenDatabase open,
      Select select,
      boolean resumes,
      RowQuery query,
      PreparedStatement statement)
      throws SQLException {
    this.table = table;
    this.open = open;
    this.select = select;
    this.resumes = resumes;
    this.query = query;
    this.statement = statement;
    sql = table.sql;
    rising =
        select.order().stream()
            .takeWhile(
                column -> resumes && !select.descending() && NUMBERS.contains(sql.kind(column)))
            .mapToInt(column -> column)
            .toArray();
    recentKeys =
        select.order().equals(sql.shape.key())
                && !resumes
                && select.order().stream().anyMatch(column -> sql.kind(column) == Kind.STRING)
            ? new LinkedHashSet<>()
            : null;
    result = statement.executeQuery();
  }

  /**
   * A page's rows are handed on only after the call that follows its last, which checks the file.
   */
  @Override
  public @Nullable Row next() throws SQLException, TableUnavailable {
    try {
      Row row;
      try {
        row = given < select.limit() ? fetch() : null;
      } catch (TableFaultException unreadable) {
        open.check().run();
        throw unreadable;
      }
      if (row == null || endsPage) {
        endsPage = false;
        open.check().run();
      }
      return row;
    } catch (SQLException failure) {
      throw table.explain(open, failure, select.isResumable());
    }
  }

  private @Nullable Row fetch() throws SQLException {
    while (result.next()) {
      fetched++;
      Row row = sql.row(result);
      if (isInBounds(row)) {
        if (last != null && isBefore(row, last)) {
          throw table.outOfOrder();
        }
        requireNewKey(row);
        last = row;
        given++;
        return row;
      }
    }
    requireWhole();
    return null;
  }

  private void requireNewKey(Row row) {
    if (recentKeys == null || !row.hasKey(sql.shape)) {
      return;
    } else if (!recentKeys.add(row.key(sql.shape))) {
      throw PageReader.repeatedKey(sql.shape);
    } else if (recentKeys.size() > RECENT_KEYS) {
      recentKeys.remove(recentKeys.iterator().next());
    }
  }

  private boolean isInBounds(Row row) {
    CursorBounds bounds = select.bounds();
    if (bounds == null || sql.flavor.boundsExactly(bounds.cursorType())) {
      return true;
    }
    long ticks =
        CursorType.ticks(
            Objects.requireNonNull(row.cell(bounds.column())), sql.kind(bounds.column()));
    return ticks >= bounds.from() && (bounds.to() == Long.MAX_VALUE || ticks < bounds.to());
  }

  private boolean isBefore(Row row, Row earlier) {
    for (int column : rising) {
      if (row.cell(column) instanceof Number one && earlier.cell(column) instanceof Number other) {
        int sign =
            one instanceof BigDecimal decimal
                ? decimal.compareTo((BigDecimal) other)
                : Long.compare(one.longValue(), other.longValue());
        if (sign != 0) {
          return sign < 0;
        }
      }
    }
    return false;
  }

  /** A server may cut every result short, at a round number. The rest would seem to be deleted. */
  private void requireWhole() throws SQLException {
    boolean round =
        fetched >= 100
            && (fetched % 50 == 0
                || Long.bitCount(fetched) == 1
                || Long.bitCount(fetched + 1) == 1);
    if (round && !sql.flavor.database.isFile() && query.isCutAt(open.connection(), fetched)) {
      throw TableFaultException.of(
          sql.shape.table(),
          "the database ends each result after %,d rows, though it has more.".formatted(fetched),
          Remedy.of(RemedyStep.manual("lift that limit for the connector's user")));
    }
  }

  /** Empty for an order that cannot be resumed, so that a restart begins again. */
  @Override
  public List<String> position() {
    endsPage = true;
    Row row = Objects.requireNonNull(last);
    return resumes
        ? select.order().stream()
            .map(column -> sql.positionText(Objects.requireNonNull(row.cell(column))))
            .toList()
        : List.of();
  }

  @Override
  public void close() throws SQLException {
    if (closed) {
      return;
    }
    closed = true;
    try {
      statement.close();
    } finally {
      table.sessions.giveBack(open);
    }
  }
}
