package io.rowtide.source.engine.mysql.statement;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A word, a quoted name, a string or a sign of a statement. */
record MySqlToken(String text, Form form) {
  enum Form {
    WORD,
    QUOTED,
    STRING,
    SIGN
  }

  static final MySqlToken END = new MySqlToken("", Form.SIGN);

  /** Whether it is one of these keywords or signs. */
  boolean is(String... words) {
    return (form == Form.WORD || form == Form.SIGN)
        && Stream.of(words).anyMatch(text::equalsIgnoreCase);
  }

  boolean isName() {
    return form == Form.WORD || form == Form.QUOTED;
  }

  /**
   * Leaves comments out, but not the code in a versioned comment, which the server ran. It stops
   * once it has more than {@link MySqlLoggedStatement#MOST_WORDS}.
   */
  static List<MySqlToken> split(String sql) {
    List<MySqlToken> tokens = new ArrayList<>();
    int at = 0;
    while (at < sql.length() && tokens.size() <= MySqlLoggedStatement.MOST_WORDS) {
      char c = sql.charAt(at);
      if (Character.isWhitespace(c) && !isWordPart(c)) {
        at++;
      } else if (sql.startsWith("/*!", at) || sql.startsWith("/*M!", at)) {
        at = sql.indexOf('!', at) + 1;
        while (at < sql.length() && Character.isDigit(sql.charAt(at))) {
          at++;
        }
      } else if (sql.startsWith("*/", at)) {
        at += 2;
      } else if (sql.startsWith("/*", at)) {
        at = after(sql, "*/", at + 2);
      } else if (c == '#'
          || (sql.startsWith("--", at) && at + 2 < sql.length() && sql.charAt(at + 2) <= ' ')) {
        at = after(sql, "\n", at);
      } else if (c == '`' || c == '"' || c == '\'') {
        at = quoted(sql, at, tokens);
      } else {
        int end = at;
        while (end < sql.length() && isWordPart(sql.charAt(end))) {
          end++;
        }
        tokens.add(
            end == at
                ? new MySqlToken(String.valueOf(c), Form.SIGN)
                : new MySqlToken(sql.substring(at, end), Form.WORD));
        at = Math.max(end, at + 1);
      }
    }
    return tokens;
  }

  private static boolean isWordPart(char c) {
    return c >= 0x80 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
  }

  private static int after(String sql, String closing, int from) {
    int at = sql.indexOf(closing, from);
    return at < 0 ? sql.length() : at + closing.length();
  }

  /** Double quotes hold a name under ANSI_QUOTES, so we take them for one. */
  private static int quoted(String sql, int from, List<MySqlToken> tokens) {
    char quote = sql.charAt(from);
    StringBuilder text = new StringBuilder();
    int at = from + 1;
    for (; at < sql.length(); at++) {
      char c = sql.charAt(at);
      boolean hasNext = at + 1 < sql.length();
      if (hasNext && (c == quote ? sql.charAt(at + 1) == quote : c == '\\' && quote != '`')) {
        c = sql.charAt(++at);
      } else if (c == quote) {
        break;
      }
      text.append(c);
    }
    tokens.add(new MySqlToken(text.toString(), quote == '\'' ? Form.STRING : Form.QUOTED));
    return at + 1;
  }
}
