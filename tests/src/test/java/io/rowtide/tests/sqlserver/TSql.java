package io.rowtide.tests.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.DefaultErrorStrategy;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.Trees;
import org.pgcodekeeper.core.parsers.antlr.ms.generated.TSQLLexer;
import org.pgcodekeeper.core.parsers.antlr.ms.generated.TSQLParser;

/**
 * Checks a batch against pgCodeKeeper's grammar of T-SQL, and against the server's rules that a
 * grammar lets pass. It knows no catalog, so names, types and permissions go unchecked.
 */
public final class TSql {
  private static final int MOST_PARAMETERS = 2098;
  private static final int LONGEST_NAME = 128;

  /** A marker, or something in which a question mark is none. */
  private static final Pattern MARKER =
      Pattern.compile("(?s)\\?|'[^']*+'|\"[^\"]*+\"|\\[(?:[^]]++|]])*+]|--[^\n]*+|/\\*.*?\\*/");

  private final List<String> faults = new ArrayList<>();

  private TSql() {}

  /** JDBC's question marks may stand for values. */
  public static void assertParses(String sql) {
    assertThat(faults(sql)).as("faults of the T-SQL:%n%s%n", sql).isEmpty();
  }

  public static boolean parses(String sql) {
    return faults(sql).isEmpty();
  }

  private static List<String> faults(String sql) {
    TSql check = new TSql();
    check.batch(check.withVariables(sql));
    return check.faults;
  }

  /** As the driver sends it. */
  private String withVariables(String sql) {
    int[] count = {0};
    String sent =
        MARKER
            .matcher(sql)
            .replaceAll(
                found ->
                    found.group().equals("?")
                        ? "@P" + count[0]++
                        : Matcher.quoteReplacement(found.group()));
    if (count[0] > MOST_PARAMETERS) {
      faults.add("it has %s parameters".formatted(count[0]));
    }
    return sent;
  }

  private void batch(String sql) {
    BaseErrorListener listener =
        new BaseErrorListener() {
          @Override
          public void syntaxError(
              Recognizer<?, ?> by,
              Object at,
              int line,
              int column,
              String why,
              RecognitionException e) {
            faults.add("%s:%s %.200s".formatted(line, column, why));
          }
        };
    TSQLLexer lexer = new TSQLLexer(CharStreams.fromString(sql));
    lexer.removeErrorListeners();
    lexer.addErrorListener(listener);
    CommonTokenStream tokens = new CommonTokenStream(lexer);
    TSQLParser parser = new TSQLParser(tokens);
    parser.removeErrorListeners();
    ParseTree tree = quickly(parser);
    if (tree == null) {
      parser.reset();
      parser.addErrorListener(listener);
      parser.setErrorHandler(new DefaultErrorStrategy());
      parser.getInterpreter().setPredictionMode(PredictionMode.LL);
      tree = parser.tsql_file();
    }
    if (faults.isEmpty()) {
      tokens.getTokens().forEach(this::token);
      for (ParseTree node : Trees.getDescendants(tree)) {
        if (node instanceof ParserRuleContext rule) {
          rule(rule, tokens);
        }
      }
    }
  }

  /** Null if it takes the slower mode to tell. What this one accepts, that one does too. */
  private static ParseTree quickly(TSQLParser parser) {
    parser.setErrorHandler(new BailErrorStrategy());
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
    try {
      return parser.tsql_file();
    } catch (ParseCancellationException unsure) {
      return null;
    }
  }

  private void token(Token token) {
    String text = token.getText();
    if (token.getType() == TSQLLexer.BAD) {
      faults.add("it has a stray " + text);
    } else if (token.getType() == TSQLLexer.SQUARE_BRACKET_ID
        && text.replace("]]", "]").length() - 2 > LONGEST_NAME) {
      faults.add("a name is too long: " + text);
    }
  }

  private void rule(ParserRuleContext rule, CommonTokenStream tokens) {
    if (rule instanceof TSQLParser.Go_statementContext) {
      faults.add("GO is a word of the tools, and not of the server");
    } else if (rule instanceof TSQLParser.Full_column_nameContext
        && rule.getText().matches("(?i)true|false")) {
      faults.add("T-SQL has no " + rule.getText());
    } else if (rule instanceof TSQLParser.Merge_statementContext) {
      tokens.seek(rule.getStop().getTokenIndex() + 1);
      if (rule.getStop().getType() != TSQLLexer.SEMI && tokens.LA(1) != TSQLLexer.SEMI) {
        faults.add("MERGE must end with a semicolon");
      }
    } else if (rule instanceof TSQLParser.Execute_stringContext call) {
      List<String> parts = call.execute_string_part().stream().map(ParseTree::getText).toList();
      if (parts.stream().allMatch(TSql::isConstant)) {
        batch(String.join("", parts.stream().map(TSql::unquoted).toList()));
      }
    } else if (rule instanceof TSQLParser.Execute_moduleContext call
        && call.getText().toLowerCase(Locale.ROOT).matches("(?s)[^']*sp_executesql.*")) {
      String first = call.execute_statement_arg(0).getText().replaceFirst("^@\\w+=", "");
      if (isConstant(first)) {
        batch(unquoted(first));
      }
    }
  }

  private static boolean isConstant(String text) {
    return text.matches("(?s)[Nn]?'.*'");
  }

  private static String unquoted(String constant) {
    return constant.substring(constant.indexOf('\'') + 1, constant.length() - 1).replace("''", "'");
  }
}
