package io.rowtide.cli.run;

import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelException;
import dev.cel.common.CelOptions;
import dev.cel.common.types.SimpleType;
import io.rowtide.cluster.UserException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The variables that a hook can use, in a CEL condition or as {@code {run.total_rows}} in a text.
 */
record HookVariables(Map<String, Object> variables) {
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "\\{((?:run|stream|object|state|env|source|target|timestamp)\\.[\\w.\\[\\]]+)}");

  HookVariables with(String name, Object value) {
    Map<String, Object> more = new HashMap<>(variables);
    more.put(name, value);
    return new HookVariables(more);
  }

  boolean holds(String condition) {
    if (evaluate(condition) instanceof Boolean result) {
      return result;
    }
    throw new UserException(
        "'%s' is neither true nor false. Write a comparison.".formatted(condition));
  }

  String fill(String text) {
    return fill(text, (name, value) -> value.toString());
  }

  /** Each value is escaped for the place where it goes; the escape is given its name too. */
  String fill(String text, BiFunction<String, Object, String> escape) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(escape.apply(found.group(1), evaluate(found.group(1)))));
  }

  private Object evaluate(String expression) {
    CelBuilder builder =
        CelFactory.plannerCelBuilder()
            .setOptions(CelOptions.current().enableHeterogeneousNumericComparisons(true).build());
    variables.keySet().forEach(name -> builder.addVar(name, SimpleType.DYN));
    try {
      var cel = builder.build();
      return cel.createProgram(cel.compile(expression).getAst()).eval(variables);
    } catch (CelException failure) {
      throw new UserException(
          "cannot work out '%s': %s. The variables are %s."
              .formatted(
                  expression,
                  String.valueOf(failure.getMessage()).lines().findFirst().orElse(""),
                  new TreeSet<>(variables.keySet())));
    }
  }
}
