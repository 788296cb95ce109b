package io.rowtide.sink.settings;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A user's SQL, cut into statements. Placeholders count only outside quotes, where a name cannot
 * break out of them.
 *
 * @param statements the tokens of each, from its first word on
 */
public record SqlHook(List<List<String>> statements) {
  private static final int LONGEST = 65_536;
  private static final String MIRROR = "{mirror}";
  private static final String NAME = "{mirror_name}";
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)'[^']*+'|\"[^\"]*+\"|`[^`]*+`|(\\$\\w*+\\$).*?\\1|--[^\\n]*+|/\\*.*?\\*/|\\{\\w++}|\\w[\\w$]*+|/\\*|\\$\\w*+\\$|.");
  private static final Pattern UNCLOSED = Pattern.compile("['\"`]|/\\*|\\$\\w*\\$");
  private static final Pattern FILLER = Pattern.compile("(?s)[\\s\\uFEFF]|--.*|/\\*.*");
  private static final Set<String> TRANSACTION_WORDS =
      Set.of("BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT");

  static SqlHook parse(String text) {
    if (text.length() > LONGEST) {
      throw new IllegalArgumentException(
          "Write at most %s characters, or call a procedure.".formatted(LONGEST));
    }
    List<List<String>> statements = new ArrayList<>();
    List<String> tokens = new ArrayList<>();
    for (Matcher next = TOKEN.matcher(text); next.find(); ) {
      String token = checked(next.group());
      if (token.equals(";")) {
        tokens = new ArrayList<>();
      } else if (!tokens.isEmpty()) {
        tokens.add(token);
      } else if (!FILLER.matcher(token).matches()) {
        tokens.add(token);
        statements.add(tokens);
      }
    }
    SqlHook hook = new SqlHook(statements);
    if (hook.firstWords().stream().anyMatch(TRANSACTION_WORDS::contains)) {
      throw new IllegalArgumentException(
          "A hook runs in the sink's transaction. Leave out BEGIN, COMMIT and ROLLBACK.");
    }
    return hook;
  }

  /** That of each statement, in upper case. */
  public List<String> firstWords() {
    return statements.stream().map(tokens -> tokens.get(0).toUpperCase(Locale.ROOT)).toList();
  }

  /** The statements for a mirror, which is given as an identifier and as a string, both quoted. */
  public List<String> fill(String mirror, String name) {
    Map<String, String> values = Map.of(MIRROR, mirror, NAME, name);
    return statements.stream()
        .map(
            tokens ->
                tokens.stream().map(token -> values.getOrDefault(token, token)).collect(joining()))
        .toList();
  }

  private static String checked(String token) {
    if (UNCLOSED.matcher(token).matches()) {
      throw new IllegalArgumentException(
          "A quote or comment is not closed. Within quotes, write a quote twice, not after a backslash.");
    } else if (token.equalsIgnoreCase("autocommit")) {
      throw new IllegalArgumentException(
          "A hook runs in the sink's transaction. Leave autocommit alone.");
    } else if (token.matches("\\{\\w+}") && !token.equals(MIRROR) && !token.equals(NAME)) {
      throw new IllegalArgumentException("The placeholders are %s and %s.".formatted(MIRROR, NAME));
    }
    return token;
  }
}
