package io.rowtide.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What every cell that is read from a topic must allow. */
public final class Cells {
  /** Inputs have a few thousand bytes, and a number may have a few hundred thousand digits. */
  private static final int LONGEST_TEXT = 20_000_000;

  private Cells() {}

  public static void check(Change change) {
    for (Row row : Stream.of(change.before(), change.after()).filter(Objects::nonNull).toList()) {
      assertThat(row.size()).isEqualTo(change.shape().columns().size());
      for (int i = 0; i < row.size(); i++) {
        check(row.cell(i), change.shape().columns().get(i).type());
      }
    }
  }

  private static void check(Object cell, ColumnType type) {
    if (cell == null || cell == Unchanged.CELL || cell instanceof Literal) {
      return;
    }
    assertThat(cell).isInstanceOf(classOf(type.kind()));
    if (cell instanceof List<?> elements) {
      elements.forEach(element -> check(element, type.requireElement()));
    }
    if (cell instanceof List || cell instanceof BigDecimal) {
      assertThat(CellText.of(cell, type).length()).isLessThan(LONGEST_TEXT);
    }
  }

  private static Class<?> classOf(Kind kind) {
    if (kind == Kind.DECIMAL || kind == Kind.VARIABLE_DECIMAL) {
      return BigDecimal.class;
    }
    return switch (kind.connectType()) {
      case BOOLEAN -> Boolean.class;
      case INT16 -> Short.class;
      case INT32 -> Integer.class;
      case INT64 -> Long.class;
      case FLOAT32 -> Float.class;
      case FLOAT64 -> Double.class;
      case STRING -> String.class;
      case BYTES -> byte[].class;
      case ARRAY -> List.class;
      case INT8, MAP, STRUCT -> throw new AssertionError(kind);
    };
  }
}
