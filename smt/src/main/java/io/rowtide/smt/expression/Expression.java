package io.rowtide.smt.expression;

import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelValidationException;
import dev.cel.common.CelValidationResult;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.runtime.CelEvaluationException;
import io.rowtide.core.rule.RuleSyntax;
import io.rowtide.smt.event.FatalTransformError;
import io.rowtide.smt.event.InputColumn;
import io.rowtide.smt.event.InputTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An expression as it was typed. It has types only once it is bound to a table. */
public record Expression(String text) {
  /** A string, a name in backticks, or a word that is neither a member nor a function. */
  private static final Pattern TOKEN =
      Pattern.compile(
          RuleSyntax.STRING + "|`([^`]*+)`|(?<![\\w.])([A-Za-z_]\\w*+)(?!['\"]|\\s*+\\()");

  private static final Set<String> KEYWORDS = Set.of("true", "false", "null", "in");

  /** Checks the syntax, or throws {@link IllegalArgumentException}. */
  public static Expression parse(String text) {
    if (text.length() > CelEnvironment.LONGEST) {
      throw new IllegalArgumentException(
          "An expression may have %s characters. Split it among several transforms."
              .formatted(CelEnvironment.LONGEST));
    }
    Expression expression = new Expression(text);
    CelValidationResult parsed = CelEnvironment.CEL.parse(expression.withNames(name -> "column"));
    if (parsed.hasError()) {
      throw new IllegalArgumentException(
          "Cannot read the expression '%s': %s. It is CEL, which has ==, &&, || and ! for SQL's =, AND, OR and NOT."
              .formatted(text, firstError(parsed)));
    }
    return expression;
  }

  /** Each column gets a name of ours, since its own may be no identifier, or one of CEL's. */
  BoundExpression bind(InputTable table, String purpose) {
    List<InputColumn> inputs = new ArrayList<>();
    String source = withNames(name -> variable(table, name, inputs));
    CelBuilder builder = CelEnvironment.CEL.toCelBuilder();
    inputs.forEach(
        input -> builder.addVar(BoundExpression.variable(input), CelValues.typeOf(input.type())));
    Cel cel = builder.build();
    CelValidationResult compiled = cel.compile(source);
    try {
      CelAbstractSyntaxTree tree = compiled.getAst();
      boolean loops =
          CelNavigableAst.fromAst(tree)
              .getRoot()
              .allNodes()
              .anyMatch(node -> node.getKind() == CelExpr.ExprKind.Kind.COMPREHENSION);
      return new BoundExpression(
          purpose, inputs, tree.getResultType(), cel.createProgram(tree), loops);
    } catch (CelValidationException | CelEvaluationException misfit) {
      throw new FatalTransformError(
          "%s, '%s', does not fit the table: %s. Correct it. The table's columns are %s."
              .formatted(
                  purpose,
                  text,
                  compiled.hasError() ? firstError(compiled) : misfit.getMessage(),
                  table.names()));
    }
  }

  private static String variable(InputTable table, String name, List<InputColumn> inputs) {
    for (InputColumn column : table.columns()) {
      if (column.name().equals(name)) {
        if (!inputs.contains(column)) {
          inputs.add(column);
        }
        return BoundExpression.variable(column);
      }
    }
    // It is CEL's to know, or to refuse. Text in backticks must never become code.
    return name.matches("[A-Za-z_]\\w*") ? name : "_" + name.replaceAll("\\W", "_");
  }

  private String withNames(UnaryOperator<String> rename) {
    return TOKEN
        .matcher(text)
        .replaceAll(
            token -> {
              String word = token.group(2);
              String name = word == null || KEYWORDS.contains(word) ? token.group(1) : word;
              return Matcher.quoteReplacement(name == null ? token.group() : rename.apply(name));
            });
  }

  private static String firstError(CelValidationResult result) {
    return result.getErrors().get(0).getMessage();
  }
}
