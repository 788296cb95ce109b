package io.rowtide.source.engine.mysql.statement;

import io.rowtide.core.change.TableId;
import io.rowtide.source.catalog.ColumnEdit;
import io.rowtide.source.partition.PartitionDdl;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a statement in the log does. Where its words leave doubt, it is taken to do more.
 *
 * @param tables those that it may act on, as it spells them
 * @param detail an XA transaction's id, or a dropped database's name
 * @param partitions what it does to those of its first table, if it alters partitions
 * @param columns those that it is sure to add, rename or drop in its first table
 */
public record MySqlLoggedStatement(
    Effect effect,
    List<TableId> tables,
    String detail,
    PartitionDdl partitions,
    List<ColumnEdit> columns) {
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
    /** DDL that drops, empties, exchanges or reorganizes some partitions, and does nothing else. */
    ALTERS_PARTITIONS,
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

  private MySqlLoggedStatement(Effect effect, List<TableId> tables, String detail) {
    this(effect, tables, detail, PartitionDdl.UNBOUNDED, List.of());
  }

  public static MySqlLoggedStatement of(String sql, String database, boolean strict) {
    List<MySqlToken> all = MySqlToken.split(sql);
    if (all.size() > MOST_WORDS && !all.get(0).is("INSERT", "REPLACE", "CREATE")) {
      return of(Effect.TOO_LONG);
    }
    MySqlTokenCursor tokens = new MySqlTokenCursor(all, database);
    if (tokens.accept("SET") && tokens.accept("STATEMENT")) {
      tokens.skipPast("FOR");
    } else {
      tokens.rewind();
    }
    if (tokens.accept("BEGIN", "START")) {
      return of(Effect.BEGIN);
    } else if (tokens.accept("COMMIT")) {
      return of(Effect.COMMIT);
    } else if (tokens.accept("ROLLBACK")) {
      return of(tokens.accept("TO") ? Effect.ROLLBACK_TO_SAVEPOINT : Effect.ROLLBACK);
    } else if (tokens.accept("XA")) {
      return xa(tokens);
    } else if (tokens.accept("TRUNCATE")) {
      tokens.accept("TABLE");
      return of(Effect.TRUNCATES, List.of(tokens.table()));
    } else if (tokens.peek().is("CREATE", "ALTER", "DROP", "RENAME", "REPAIR")) {
      return definition(tokens, strict);
    } else if (tokens.peek().is(HARMLESS)) {
      return of(Effect.NONE);
    } else if (tokens.accept("LOAD")) {
      tokens.skipPast("TABLE");
      return of(Effect.WRITES, List.of(tokens.table()));
    } else if (tokens.accept("INSERT", "REPLACE")) {
      tokens.acceptAll("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "IGNORE", "INTO");
      return of(Effect.WRITES, List.of(tokens.table()));
    }
    return of(Effect.WRITES, tokens.remainingTables());
  }

  private static MySqlLoggedStatement xa(MySqlTokenCursor tokens) {
    MySqlToken verb = tokens.next();
    Effect effect =
        verb.is("START")
            ? Effect.XA_START
            : verb.is("COMMIT")
                ? Effect.XA_COMMIT
                : verb.is("ROLLBACK") ? Effect.XA_ROLLBACK : Effect.XA_END;
    return new MySqlLoggedStatement(effect, List.of(), tokens.remainingText());
  }

  private static MySqlLoggedStatement definition(MySqlTokenCursor tokens, boolean strict) {
    MySqlToken verb = tokens.next();
    List<MySqlToken> modifiers = tokens.acceptAll(MODIFIERS);
    MySqlToken object = tokens.next();
    tokens.acceptAll("IF", "NOT", "EXISTS");
    boolean destroys =
        verb.is("DROP") || modifiers.stream().anyMatch(word -> word.is("REPLACE", "IGNORE"));
    if (object.is("DATABASE", "SCHEMA") && destroys) {
      return new MySqlLoggedStatement(Effect.DROPS_DATABASE, List.of(), tokens.next().text());
    } else if (object.is("INDEX")) {
      tokens.skipPast("ON");
      return of(Effect.REDEFINES, List.of(tokens.table()));
    } else if (!object.is("TABLE", "TABLES")
        || modifiers.stream().anyMatch(word -> word.is("TEMPORARY"))) {
      return of(Effect.NONE);
    } else if (verb.is("CREATE")) {
      return of(destroys ? Effect.REWRITES : Effect.REDEFINES, List.of(tokens.table()));
    } else if (!verb.is("ALTER")) {
      return of(Effect.REWRITES, tokens.remainingTables());
    }
    List<TableId> tables = new ArrayList<>(List.of(tokens.table()));
    Optional<PartitionDdl> partitions = MySqlPartitionClauses.parse(tokens.rest());
    boolean rewrites = destroys || MySqlPartitionClauses.repartitions(tokens.rest());
    List<ColumnEdit> columns = new ArrayList<>();
    for (MySqlTokenCursor clause : tokens.clauses()) {
      rewrites |= !MySqlAlterClauses.keepsValues(clause, strict);
      tables.addAll(MySqlAlterClauses.otherTables(clause));
      columns.addAll(MySqlColumnEdits.of(clause));
    }
    if (partitions.isPresent() && !destroys) {
      return new MySqlLoggedStatement(
          Effect.ALTERS_PARTITIONS, tables, "", partitions.get(), List.of());
    }
    Effect effect = rewrites ? Effect.REWRITES : Effect.REDEFINES;
    return new MySqlLoggedStatement(effect, tables, "", PartitionDdl.UNBOUNDED, columns);
  }

  private static MySqlLoggedStatement of(Effect effect) {
    return of(effect, List.of());
  }

  private static MySqlLoggedStatement of(Effect effect, List<TableId> tables) {
    return new MySqlLoggedStatement(effect, tables, "");
  }
}
