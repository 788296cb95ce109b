package io.rowtide.smt.cast;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.CellParsers;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.smt.event.FatalTransformError;
import io.rowtide.smt.event.InputColumn;
import io.rowtide.smt.event.OutputColumn;
import java.time.DateTimeException;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A type to cast to. Every cast goes through the cell's text. */
public record Cast(String name, ColumnType type, Function<String, Object> reader) {
  public static final String NAMES =
      "text, boolean, smallint, integer, bigint, double, decimal(p,s), date, timestamp and uuid";

  private static final Pattern DECIMAL =
      Pattern.compile("(?:decimal|numeric)\\(([1-9]\\d{0,2}),(\\d{1,3})\\)");
  private static final Set<Kind> EXACT_NUMBERS =
      Set.of(Kind.INT16, Kind.INT32, Kind.INT64, Kind.DECIMAL);

  public static Cast parse(String typed) {
    String name = typed.toLowerCase(Locale.ROOT).replaceAll("\\s", "");
    return switch (name) {
      case "text", "string" -> to(name, Kind.STRING, text -> text);
      case "boolean" -> to(name, Kind.BOOLEAN, CellParsers::truth);
      case "smallint" -> to(name, Kind.INT16, text -> CellParsers.number(text).shortValueExact());
      case "integer", "int" ->
          to(name, Kind.INT32, text -> CellParsers.number(text).intValueExact());
      case "bigint" -> to(name, Kind.INT64, text -> CellParsers.number(text).longValueExact());
      case "double" -> to(name, Kind.FLOAT64, CellParsers::floating);
      case "date" -> to(name, Kind.DATE, CellParsers::date);
      case "timestamp" -> to(name, Kind.TIMESTAMP, CellParsers::timestamp);
      case "uuid" -> to(name, Kind.UUID, CellParsers::uuid);
      default -> decimal(typed, name);
    };
  }

  private static Cast to(String name, Kind kind, Function<String, Object> reader) {
    return new Cast(name, ColumnType.of(kind), reader);
  }

  private static Cast decimal(String typed, String name) {
    Matcher digits = DECIMAL.matcher(name);
    if (!digits.matches()) {
      throw new IllegalArgumentException(
          "'%s' is not a type. The types are %s.".formatted(typed, NAMES));
    }
    int precision = Integer.parseInt(digits.group(1));
    int scale = Integer.parseInt(digits.group(2));
    if (scale > precision) {
      throw new IllegalArgumentException(
          "'%s' has more digits after the point than in all. Swap them.".formatted(typed));
    }
    return new Cast(
        name,
        ColumnType.decimal(precision, scale),
        text -> CellParsers.decimal(text, precision, scale));
  }

  public OutputColumn of(InputColumn column) {
    ColumnType from = column.type();
    // Texts such as 1 and 01 read alike, and as keys they must not.
    boolean mayMerge = column.inKey() && !EXACT_NUMBERS.contains(from.kind());
    return OutputColumn.mapped(
        column,
        type,
        cell -> {
          String text = CellText.of(cell, from);
          Object value = read(text, column);
          if (mayMerge && (value instanceof Literal || !CellText.of(value, type).equals(text))) {
            throw new FatalTransformError(
                "CastColumns would respell a value of %s as %s, and it is in the key, so two rows could become one. Cast it to text, or leave it as it is."
                    .formatted(column, name));
          }
          return value;
        });
  }

  private Object read(String text, InputColumn column) {
    try {
      return reader.apply(text);
    } catch (ArithmeticException | IllegalArgumentException | DateTimeException unfit) {
      throw new FatalTransformError(
          "CastColumns met a value of %s that %s cannot hold exactly. Cast the column to a wider type or to text, or convert it with ComputeColumns."
              .formatted(column, name));
    }
  }
}
