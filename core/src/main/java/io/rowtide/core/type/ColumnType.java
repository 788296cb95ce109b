package io.rowtide.core.type;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column in an event.
 *
 * @param sourceType the type as its database declares it, such as {@code numeric(12,2)}. It comes
 *     from a topic, so check it against known types before it reaches SQL.
 * @param precision the digits of a {@link Kind#DECIMAL}, or zero if unknown
 * @param scale the scale of a {@link Kind#DECIMAL}, which can be negative
 * @param element the type of an {@link Kind#ARRAY}'s elements
 */
public record ColumnType(
    Kind kind,
    @Nullable SourceType sourceType,
    int precision,
    int scale,
    @Nullable ColumnType element) {

  public static ColumnType of(Kind kind) {
    return new ColumnType(kind, null, 0, 0, null);
  }

  public static ColumnType decimal(int precision, int scale) {
    return new ColumnType(Kind.DECIMAL, null, precision, scale, null);
  }

  public static ColumnType arrayOf(ColumnType element) {
    return new ColumnType(Kind.ARRAY, null, 0, 0, element);
  }

  public ColumnType declaredAs(SourceType declared) {
    return new ColumnType(kind, declared, precision, scale, element);
  }

  public ColumnType requireElement() {
    return Objects.requireNonNull(element, "not an array");
  }
}
