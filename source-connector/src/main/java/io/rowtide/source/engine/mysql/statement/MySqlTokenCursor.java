package io.rowtide.source.engine.mysql.statement;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A cursor over a statement's tokens. Past their end it gives {@link MySqlToken#END}. */
final class MySqlTokenCursor {
  private final List<MySqlToken> tokens;
  private final String database;
  private int at;

  MySqlTokenCursor(List<MySqlToken> tokens, String database) {
    this.tokens = tokens;
    this.database = database;
  }

  void rewind() {
    at = 0;
  }

  boolean hasMore() {
    return at < tokens.size();
  }

  MySqlToken peek() {
    return hasMore() ? tokens.get(at) : MySqlToken.END;
  }

  MySqlToken next() {
    MySqlToken token = peek();
    at++;
    return token;
  }

  boolean accept(String... words) {
    boolean found = peek().is(words);
    at += found ? 1 : 0;
    return found;
  }

  List<MySqlToken> acceptAll(String... words) {
    List<MySqlToken> accepted = new ArrayList<>();
    while (peek().is(words)) {
      accepted.add(next());
    }
    return accepted;
  }

  /** Returns whether the word was there. */
  boolean skipPast(String... words) {
    while (hasMore()) {
      if (next().is(words)) {
        return true;
      }
    }
    return false;
  }

  TableId table() {
    String first = next().text();
    return accept(".") ? new TableId(first, next().text()) : new TableId(database, first);
  }

  /** Every name that follows, each taken for a table's. */
  List<TableId> remainingTables() {
    Set<TableId> tables = new LinkedHashSet<>();
    while (hasMore()) {
      if (peek().isName()) {
        tables.add(table());
      } else {
        at++;
      }
    }
    return List.copyOf(tables);
  }

  /** Another cursor, over what follows. */
  MySqlTokenCursor rest() {
    return new MySqlTokenCursor(
        tokens.subList(Math.min(at, tokens.size()), tokens.size()), database);
  }

  String remainingText() {
    return tokens.stream().skip(at).map(MySqlToken::text).collect(joining(" "));
  }

  /** What follows, split at the commas that are outside parentheses. */
  List<MySqlTokenCursor> clauses() {
    List<MySqlTokenCursor> clauses = new ArrayList<>();
    int depth = 0;
    for (int start = at; at <= tokens.size(); at++) {
      depth += peek().is("(") ? 1 : peek().is(")") ? -1 : 0;
      if (!hasMore() || (depth == 0 && peek().is(","))) {
        clauses.add(new MySqlTokenCursor(tokens.subList(start, at), database));
        start = at + 1;
      }
    }
    return clauses;
  }
}
