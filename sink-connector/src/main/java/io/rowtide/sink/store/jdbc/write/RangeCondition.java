package io.rowtide.sink.store.jdbc.write;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.TableId;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.RangeColumn;
import io.rowtide.sink.store.jdbc.dialect.SqlFeature;
import io.rowtide.sink.store.jdbc.dialect.SqlFragment;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import io.rowtide.sink.type.ExactTimes;
import io.rowtide.sink.type.FineTimes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The condition that picks a range's rows. Its bounds come from a topic, and so are parsed. */
public final class RangeCondition {
  static final SqlFragment ALL = new SqlFragment(SqlStatements.ALWAYS, List.of());

  private RangeCondition() {}

  /** With no range, every row. Blocks if the range makes no sense for the mirror. */
  public static SqlFragment of(
      Scope.@Nullable Range range, MirrorSchema schema, TargetSession session) {
    if (range == null) {
      return ALL;
    }
    RangeColumn found = new RangeColumn(range, schema);
    MirrorColumn column = found.find(session.sql().has(SqlFeature.KEEPS_OFFSETS));
    Kind kind = column.type().kind();
    try {
      return between(session.sql().quote(column.name()), kind, range, session);
    } catch (DateTimeException | IllegalArgumentException malformed) {
      throw found.badBounds();
    }
  }

  /** The rows that a source's partition held; empty if the mirror's column does not show them. */
  static Optional<SqlFragment> ofPartition(
      Scope.Range range, MirrorSchema schema, TableId mirror, TargetSession session)
      throws SQLException {
    SqlFragment rows;
    try {
      rows = of(range, schema, session);
    } catch (TableBlockedException unusable) {
      return Optional.empty();
    }
    MirrorColumn column = new RangeColumn(range, schema).find(true);
    Kind kind = column.type().kind();
    // MySQL files a date such as 2024-05-00 in another partition than that of its neighbours.
    Optional<String> invalid =
        kind == Kind.DATE || kind == Kind.TIMESTAMP
            ? session.sql().isInvalidDate(column.name())
            : Optional.empty();
    return invalid.isPresent()
            && session.hasRow(
                mirror,
                session.sql().within(schema.shard(), new SqlFragment(invalid.get(), List.of())))
        ? Optional.empty()
        : Optional.of(rows);
  }

  private static SqlFragment between(
      String column, Kind kind, Scope.Range range, TargetSession session) {
    StringJoiner sql = new StringJoiner(" AND ");
    List<Object> values = new ArrayList<>();
    for (var bound : List.of(Map.entry(" >= ", range.from()), Map.entry(" < ", range.to()))) {
      if (!bound.getValue().equals(Scope.Range.OPEN)) {
        Object value = parse(bound.getValue(), kind);
        // The finest times are text in some targets, and sort as their times do.
        boolean isTime = value instanceof String && kind != Kind.NANO_TIMESTAMP;
        sql.add(column + bound.getKey() + (isTime ? timeParameter(kind, session) : "?"));
        values.add(value);
      }
    }
    if (values.isEmpty()) {
      throw new IllegalArgumentException();
    }
    return new SqlFragment(sql.toString(), values);
  }

  /** A time is bound as text in UTC, since drivers move other forms by the worker's zone. */
  static String timeParameter(Kind kind, TargetSession session) {
    return "CAST(? AS %s)".formatted(session.dialect().types().declare(ColumnType.of(kind)));
  }

  private static Object parse(String bound, Kind kind) {
    return switch (kind) {
      case INT16, INT32, INT64, DECIMAL, VARIABLE_DECIMAL -> number(bound);
      case DATE -> text(LocalDate.parse(bound).atStartOfDay()).split(" ", 2)[0];
      case TIMESTAMP -> text(LocalDateTime.parse(bound));
      case NANO_TIMESTAMP -> FineTimes.text(LocalDateTime.parse(bound));
      case ZONED_TIMESTAMP -> text(LocalDateTime.ofInstant(Instant.parse(bound), ZoneOffset.UTC));
      default -> throw new IllegalArgumentException();
    };
  }

  /** A decimal would keep PostgreSQL from using an index on integers. */
  private static Object number(String bound) {
    if (!bound.matches("-?\\d{1,38}")) {
      throw new IllegalArgumentException();
    }
    BigInteger number = new BigInteger(bound);
    return number.bitLength() < Long.SIZE ? (Object) number.longValue() : new BigDecimal(number);
  }

  private static String text(LocalDateTime time) {
    if (time.getYear() < 1
        || time.getYear() > 9999
        || !time.truncatedTo(ChronoUnit.MICROS).equals(time)) {
      throw new IllegalArgumentException();
    }
    return CellText.sqlTimestamp(ExactTimes.instant(time.toInstant(ZoneOffset.UTC).toString()));
  }
}
