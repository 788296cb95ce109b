package io.rowtide.smt.expression;

import dev.cel.common.CelErrorCode;
import dev.cel.common.types.CelType;
import dev.cel.common.values.NullValue;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.smt.event.FatalTransformError;
import io.rowtide.smt.event.InputColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An expression that is bound to one version of a table.
 *
 * @param purpose what it is for, as the subject of a sentence
 * @param inputs the columns that it reads
 * @param loops whether it has a loop, in which a value can double again and again
 */
record BoundExpression(
    String purpose,
    List<InputColumn> inputs,
    CelType type,
    CelRuntime.Program code,
    boolean loops) {

  static String variable(InputColumn column) {
    return "_column" + column.index();
  }

  /** Null if the result is, or if an operator or a function was given a NULL, as in SQL. */
  @Nullable Object evaluate(Row row) {
    Map<String, Object> variables = new HashMap<>();
    boolean hasNull = false;
    for (InputColumn input : inputs) {
      Object cell = row.cell(input.index());
      if (cell == Unchanged.CELL) {
        throw FatalTransformError.unchanged(
            purpose + ", which reads " + input.name() + ",", input.table());
      }
      hasNull |= cell == null;
      variables.put(variable(input), CelValues.of(cell, input.type(), input));
    }
    try {
      Object result = loops ? code.trace(variables, new EvaluationLimits()) : code.eval(variables);
      return result instanceof NullValue ? null : result;
    } catch (CelEvaluationException failure) {
      if (hasNull && isDueToNull(failure)) {
        return null;
      }
      // CEL's message may quote a value.
      throw new FatalTransformError(
          "%s failed on a row, with %s. Guard against that case with <condition> ? <one> : <other>."
              .formatted(purpose, failure.getErrorCode()));
    }
  }

  /** The types were checked, so only a NULL lacks an overload. Logic and loops say so in words. */
  private static boolean isDueToNull(CelEvaluationException failure) {
    return failure.getErrorCode() == CelErrorCode.OVERLOAD_NOT_FOUND
        || (failure.getErrorCode() == CelErrorCode.INTERNAL_ERROR
            && String.valueOf(failure.getMessage())
                .matches(".*(found: NULL_VALUE|iter_range type: .*NullValue)"));
  }

  /** Whether no change can alter the result, since none changes a key. */
  boolean readsOnlyKey() {
    return inputs.stream().allMatch(InputColumn::inKey);
  }

  /** Whether the row itself shows that the result is what it was. */
  boolean isUnchangedIn(Row row) {
    boolean any = false;
    for (InputColumn input : inputs) {
      boolean unchanged = row.cell(input.index()) == Unchanged.CELL;
      if (!unchanged && !input.inKey()) {
        return false;
      }
      any |= unchanged;
    }
    return any;
  }
}
