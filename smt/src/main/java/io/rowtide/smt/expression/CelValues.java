package io.rowtide.smt.expression;

import dev.cel.common.types.CelType;
import dev.cel.common.types.NullableType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import io.rowtide.core.change.Literal;
import io.rowtide.core.type.CellParsers;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.NanoTimestamps;
import io.rowtide.smt.event.FatalTransformError;
import io.rowtide.smt.event.InputColumn;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Cells as CEL's values, and back. */
final class CelValues {
  private static final long SECONDS_PER_DAY = 86_400;

  private CelValues() {}

  static CelType typeOf(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> NullableType.create(SimpleType.BOOL);
      case INT16, INT32, INT64 -> NullableType.create(SimpleType.INT);
      case FLOAT32, FLOAT64, VARIABLE_DECIMAL -> NullableType.create(SimpleType.DOUBLE);
      case DECIMAL -> NullableType.create(type.scale() > 0 ? SimpleType.DOUBLE : SimpleType.INT);
      case BYTES -> NullableType.create(SimpleType.BYTES);
      case DATE, TIMESTAMP, NANO_TIMESTAMP, ZONED_TIMESTAMP -> SimpleType.TIMESTAMP;
      case ARRAY -> SimpleType.DYN;
      case STRING, JSON, UUID, XML, TIME, NANO_TIME, ZONED_TIME, INTERVAL ->
          NullableType.create(SimpleType.STRING);
    };
  }

  /** A cell or an array's element, as {@link #typeOf} has its type. */
  static Object of(@Nullable Object cell, ColumnType type, InputColumn column) {
    if (cell == null) {
      return NullValue.NULL_VALUE;
    }
    try {
      return cell instanceof Literal literal && type.kind() != Kind.NANO_TIMESTAMP
          ? ofLiteral(literal, type)
          : ofValue(cell, type, column);
    } catch (ArithmeticException | IllegalArgumentException | DateTimeException unfit) {
      throw new FatalTransformError(
          "An expression reads %s, which holds a value that CEL cannot, such as an infinite date or a number with too many digits. Cast the column to text first, with CastColumns."
              .formatted(column));
    }
  }

  private static Object ofValue(Object cell, ColumnType type, InputColumn column) {
    return switch (type.kind()) {
      case INT16, INT32 -> ((Number) cell).longValue();
      case FLOAT32, VARIABLE_DECIMAL -> CellParsers.floating(CellText.of(cell, type));
      case DECIMAL ->
          type.scale() > 0
              ? CellParsers.floating(CellText.of(cell, type))
              : ((BigDecimal) cell).longValueExact();
      case BYTES -> CelByteString.of((byte[]) cell);
      case DATE -> Instant.ofEpochSecond((Integer) cell * SECONDS_PER_DAY);
      case TIMESTAMP -> CellText.instant((Long) cell);
      case ZONED_TIMESTAMP -> OffsetDateTime.parse((String) cell).toInstant();
      case NANO_TIMESTAMP -> NanoTimestamps.timeOf(cell).toInstant(ZoneOffset.UTC);
      case TIME, NANO_TIME -> CellText.of(cell, type);
      case ARRAY ->
          ((List<?>) cell).stream().map(item -> of(item, type.requireElement(), column)).toList();
      case BOOLEAN, INT64, FLOAT64, STRING, JSON, UUID, XML, ZONED_TIME, INTERVAL -> cell;
    };
  }

  private static Object ofLiteral(Literal literal, ColumnType type) {
    return switch (typeOf(type).kind()) {
      case STRING -> literal.text();
      case DOUBLE -> Double.valueOf(literal.text());
      default -> throw new IllegalArgumentException();
    };
  }

  /** The type of a column for a result; empty if none holds it. */
  static Optional<ColumnType> columnFor(CelType result) {
    Kind kind =
        switch (result.kind()) {
          case BOOL -> Kind.BOOLEAN;
          case INT -> Kind.INT64;
          case DOUBLE -> Kind.FLOAT64;
          case STRING -> Kind.STRING;
          case BYTES -> Kind.BYTES;
          case TIMESTAMP -> Kind.ZONED_TIMESTAMP;
          default -> null;
        };
    return Optional.ofNullable(kind).map(ColumnType::of);
  }

  static @Nullable Object cellOf(@Nullable Object result) {
    if (result instanceof Double number) {
      return CellParsers.cellOf(number);
    } else if (result instanceof CelByteString bytes) {
      return bytes.toByteArray();
    }
    return result instanceof Instant instant ? instant.toString() : result;
  }
}
