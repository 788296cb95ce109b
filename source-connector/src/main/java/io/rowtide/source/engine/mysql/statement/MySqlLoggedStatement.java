package io.rowtide.source.engine.mysql.statement;

import io.rowtide.core.change.TableId;
import java.util.ArrayList;
import java.util.List;

/**
 * What a statement in the log does. Where its words leave doubt, it is taken to do more.
 *
 * @param tables those that it may act on, as it spells them
 * @param detail an XA transaction's id, or a dropped database's name
 */
public record MySqlLoggedStatement(Effect effect, List<TableId> tables, String detail) {
  /** The kinds of statement that matter to capture. */
  public enum Effect {
    BEGIN,
    COMMIT,
    ROLLBACK,
    ROLLBACK_TO_SAVEPOINT,
    XA_START,
    XA_END,
    XA_COMMIT,
    XA_ROLLBACK,
    TRUNCATES,
    /** DDL after which the tables may hold other rows or values. */
    REWRITES,
    /** DDL that leaves every stored value as it was. */
    REDEFINES,
    DROPS_DATABASE,
    /** A write that was logged as SQL instead of rows. */
    WRITES,
    /** It has more than {@link #MOST_WORDS}, and its first do not tell what it does. */
    TOO_LONG,
    NONE
  }

  /** Signs and strings count as words. A table's 8,192 partitions take about 100,000. */
  public static final int MOST_WORDS = 500_000;

  private static final String[] MODIFIERS = {
    "OR",
    "REPLACE",
    "ONLINE",
    "IGNORE",
    "TEMPORARY",
    "UNIQUE",
    "FULLTEXT",
    "SPATIAL",
    "VECTOR",
    "NO_WRITE_TO_BINLOG",
    "LOCAL"
  };
  private static final String[] HARMLESS = {
    "GRANT",
    "REVOKE",
    "FLUSH",
    "ANALYZE",
    "OPTIMIZE",
    "SAVEPOINT",
    "RELEASE",
    "SET",
    "INSTALL",
    "UNINSTALL",
    ""
  };

  public static MySqlLoggedStatement of(String sql, String database, boolean strict) {
    List<MySqlToken> tokens = MySqlToken.split(sql);
    if (tokens.size() > MOST_WORDS && !tokens.get(0).is("INSERT", "REPLACE", "CREATE")) {
      return of(Effect.TOO_LONG);
    }
    MySqlTokenCursor words = new MySqlTokenCursor(tokens, database);
    if (words.accept("SET") && words.accept("STATEMENT")) {
      words.skipPast("FOR");
    } else {
      words.rewind();
    }
    if (words.accept("BEGIN", "START")) {
      return of(Effect.BEGIN);
    } else if (words.accept("COMMIT")) {
      return of(Effect.COMMIT);
    } else if (words.accept("ROLLBACK")) {
      return of(words.accept("TO") ? Effect.ROLLBACK_TO_SAVEPOINT : Effect.ROLLBACK);
    } else if (words.accept("XA")) {
      return xa(words);
    } else if (words.accept("TRUNCATE")) {
      words.accept("TABLE");
      return of(Effect.TRUNCATES, List.of(words.table()));
    } else if (words.peek().is("CREATE", "ALTER", "DROP", "RENAME", "REPAIR")) {
      return definition(words, strict);
    } else if (words.peek().is(HARMLESS)) {
      return of(Effect.NONE);
    } else if (words.accept("LOAD")) {
      words.skipPast("TABLE");
      return of(Effect.WRITES, List.of(words.table()));
    } else if (words.accept("INSERT", "REPLACE")) {
      words.acceptAll("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "IGNORE", "INTO");
      return of(Effect.WRITES, List.of(words.table()));
    }
    return of(Effect.WRITES, words.remainingTables());
  }

  private static MySqlLoggedStatement xa(MySqlTokenCursor words) {
    MySqlToken verb = words.next();
    Effect effect =
        verb.is("START")
            ? Effect.XA_START
            : verb.is("COMMIT")
                ? Effect.XA_COMMIT
                : verb.is("ROLLBACK") ? Effect.XA_ROLLBACK : Effect.XA_END;
    return new MySqlLoggedStatement(effect, List.of(), words.remainingText());
  }

  private static MySqlLoggedStatement definition(MySqlTokenCursor words, boolean strict) {
    MySqlToken verb = words.next();
    List<MySqlToken> modifiers = words.acceptAll(MODIFIERS);
    MySqlToken object = words.next();
    words.acceptAll("IF", "NOT", "EXISTS");
    boolean destroys =
        verb.is("DROP") || modifiers.stream().anyMatch(word -> word.is("REPLACE", "IGNORE"));
    if (object.is("DATABASE", "SCHEMA") && destroys) {
      return new MySqlLoggedStatement(Effect.DROPS_DATABASE, List.of(), words.next().text());
    } else if (object.is("INDEX")) {
      words.skipPast("ON");
      return of(Effect.REDEFINES, List.of(words.table()));
    } else if (!object.is("TABLE", "TABLES")
        || modifiers.stream().anyMatch(word -> word.is("TEMPORARY"))) {
      return of(Effect.NONE);
    } else if (verb.is("CREATE")) {
      return of(destroys ? Effect.REWRITES : Effect.REDEFINES, List.of(words.table()));
    } else if (!verb.is("ALTER")) {
      return of(Effect.REWRITES, words.remainingTables());
    }
    List<TableId> tables = new ArrayList<>(List.of(words.table()));
    boolean rewrites = destroys;
    for (MySqlTokenCursor clause : words.clauses()) {
      rewrites |= !MySqlAlterClauses.keepsValues(clause, strict);
      tables.addAll(MySqlAlterClauses.otherTables(clause));
    }
    return of(rewrites ? Effect.REWRITES : Effect.REDEFINES, tables);
  }

  private static MySqlLoggedStatement of(Effect effect) {
    return of(effect, List.of());
  }

  private static MySqlLoggedStatement of(Effect effect, List<TableId> tables) {
    return new MySqlLoggedStatement(effect, tables, "");
  }
}
