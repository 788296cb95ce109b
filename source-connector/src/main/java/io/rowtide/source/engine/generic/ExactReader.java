package io.rowtide.source.engine.generic;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.source.engine.ColumnReader;
import java.util.function.Function;

/**
 * How a column is read with nothing lost.
 *
 * @param declaration the type in the words that sinks know, such as {@code varchar(20)}
 * @param expression what to select, with {@code %1$s} for the column
 * @param cell throws if the value is not exactly one of the type
 */
record ExactReader(
    ColumnType type, String declaration, String expression, ColumnReader.CellReader cell) {
  static ExactReader of(Kind kind, String declaration, ColumnReader.CellReader cell) {
    return new ExactReader(ColumnType.of(kind), declaration, "%1$s", cell);
  }

  /** Converts the driver's own object, which is never null, so that the driver coerces nothing. */
  static ExactReader converting(Kind kind, String declaration, Function<Object, Object> convert) {
    return of(
        kind,
        declaration,
        (row, index) -> {
          Object value = row.getObject(index);
          return value == null ? null : convert.apply(value);
        });
  }

  static ExactReader integer(Kind kind) {
    return switch (kind) {
      case INT16 -> converting(kind, "smallint", ExactValues::int16);
      case INT32 -> converting(kind, "integer", value -> Math.toIntExact(ExactValues.int64(value)));
      default -> converting(kind, "bigint", ExactValues::int64);
    };
  }

  static ExactReader decimal(int precision, int scale) {
    ExactReader reader =
        converting(
            Kind.DECIMAL,
            "decimal(%s,%s)".formatted(precision, scale),
            value -> ExactValues.decimal(value, precision, scale));
    return new ExactReader(
        ColumnType.decimal(precision, scale), reader.declaration, reader.expression, reader.cell);
  }

  ExactReader selecting(String other) {
    return new ExactReader(type, declaration, other, cell);
  }
}
