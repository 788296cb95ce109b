package io.rowtide.smt.expression;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.values.CelByteString;
import dev.cel.runtime.CelEvaluationListener;
import io.rowtide.smt.event.FatalTransformError;
import java.util.Collection;
import java.util.Map;

/** Counts what one evaluation builds, and stops it long before the worker's heap would. */
final class EvaluationLimits implements CelEvaluationListener {
  private static final int MOST_CHARACTERS = 20_000_000;
  private static final int MOST_ELEMENTS = 1_000_000;

  private long built;

  static void check(long characters) {
    if (characters > MOST_CHARACTERS) {
      throw tooLarge();
    }
  }

  @Override
  public void callback(CelExpr step, Object result) {
    switch (step.getKind()) {
      case LIST, MAP -> count(result);
      // A loop's result passes through a call at every turn, so those lists are not summed.
      case CALL -> {
        if (result instanceof Collection<?> list && list.size() > MOST_ELEMENTS) {
          throw tooLarge();
        } else if (result instanceof String || result instanceof CelByteString) {
          count(result);
        }
      }
      default -> {}
    }
  }

  /** A list that holds another twice is twice as long to print or compare. */
  private void count(Object value) {
    built +=
        value instanceof String text
            ? text.length()
            : value instanceof CelByteString bytes ? bytes.size() : 1;
    check(built);
    if (value instanceof Collection<?> list) {
      list.forEach(this::count);
    } else if (value instanceof Map<?, ?> map) {
      map.values().forEach(this::count);
    }
  }

  private static FatalTransformError tooLarge() {
    return new FatalTransformError(
        "An expression went past the limit on what it may build for a row: %s characters, or a list of %s elements. Simplify it, or guard against large values with size()."
            .formatted(MOST_CHARACTERS, MOST_ELEMENTS));
  }
}
