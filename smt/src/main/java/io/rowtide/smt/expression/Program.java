package io.rowtide.smt.expression;

import dev.cel.common.CelErrorCode;
import dev.cel.common.types.CelType;
import dev.cel.common.values.NullValue;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.smt.event.Input;
import io.rowtide.smt.event.Stop;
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
record Program(
    String purpose, List<Input> inputs, CelType type, CelRuntime.Program code, boolean loops) {

  static String variable(Input column) {
    return "_column" + column.index();
  }

  /** Null if the result is, or if an operator or a function was given a NULL, as in SQL. */
  @Nullable Object evaluate(Row row) {
    Map<String, Object> variables = new HashMap<>();
    boolean hasNull = false;
    for (Input input : inputs) {
      Object cell = row.cell(input.index());
      if (cell == Unchanged.CELL) {
        throw Stop.unchanged(purpose + ", which reads " + input.name() + ",", input.table());
      }
      hasNull |= cell == null;
      variables.put(variable(input), Values.of(cell, input.type(), input));
    }
    try {
      Object result = loops ? code.trace(variables, new Growth()) : code.eval(variables);
      return result instanceof NullValue ? null : result;
    } catch (CelEvaluationException failure) {
      if (hasNull && isDueToNull(failure)) {
        return null;
      }
      // CEL's message may quote a value.
      throw new Stop(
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
    return inputs.stream().allMatch(Input::inKey);
  }

  /** Whether the row itself shows that the result is what it was. */
  boolean isUnchangedIn(Row row) {
    boolean any = false;
    for (Input input : inputs) {
      boolean unchanged = row.cell(input.index()) == Unchanged.CELL;
      if (!unchanged && !input.inKey()) {
        return false;
      }
      any |= unchanged;
    }
    return any;
  }
}
