package io.rowtide.source.engine.mysql.statement;

import io.rowtide.core.change.TableId;
import java.util.List;

/** The clauses of ALTER TABLE. One that is not known to keep values is taken to change them. */
final class MySqlAlterClauses {
  private static final String[] OPTIONS = {
    "ALGORITHM",
    "LOCK",
    "COMMENT",
    "AUTO_INCREMENT",
    "FORCE",
    "ROW_FORMAT",
    "KEY_BLOCK_SIZE",
    "ENGINE",
    "STATS_PERSISTENT",
    "STATS_AUTO_RECALC",
    "STATS_SAMPLE_PAGES",
    "DEFAULT",
    "CHARACTER",
    "CHARSET",
    "COLLATE",
    "ALTER",
    "ENABLE",
    "DISABLE",
    "ANALYZE",
    "OPTIMIZE",
    "REBUILD",
    "COALESCE",
    ""
  };
  static final String[] NOT_COLUMNS = {
    "INDEX", "KEY", "UNIQUE", "FULLTEXT", "SPATIAL", "CONSTRAINT", "FOREIGN", "CHECK"
  };

  private MySqlAlterClauses() {}

  static boolean keepsValues(MySqlTokenCursor clause, boolean strict) {
    if (clause.accept("ADD")) {
      // A cascade may fire and be dropped again before the catalog is next read.
      return clause.peek().is(NOT_COLUMNS)
          ? !clause.skipPast("CASCADE", "SET")
          : clause.peek().is("PARTITION") || startsAsNull(clause);
    } else if (clause.accept("REORGANIZE")) {
      // Ranges must still cover every row, but a list that leaves a value out drops its rows.
      return clause.skipPast("LESS");
    } else if (clause.accept("DROP", "RENAME")) {
      return clause.peek().is(NOT_COLUMNS);
    } else if (clause.accept("MODIFY")) {
      // A strict session cuts no value of these, and the fingerprint tells if one was converted.
      clause.accept("COLUMN");
      clause.next();
      return strict && clause.accept("VARCHAR", "ENUM", "SET") && !clause.skipPast("AS");
    }
    // With no comma between, options can be followed by a clause on partitions.
    return clause.accept(OPTIONS)
        && !clause.skipPast("TRUNCATE", "EXCHANGE", "REORGANIZE", "BLACKHOLE", "TABLESPACE");
  }

  private static boolean startsAsNull(MySqlTokenCursor column) {
    column.acceptAll("COLUMN", "IF", "NOT", "EXISTS");
    column.next();
    while (column.hasMore()) {
      MySqlToken word = column.next();
      if (word.is("NOT", "AS", "AUTO_INCREMENT", "SERIAL", "KEY", "TIMESTAMP", "VERSIONING")
          || (word.is("DEFAULT") && !column.peek().is("NULL"))) {
        return false;
      }
    }
    return true;
  }

  /** The tables that a rename, or an exchange with a partition, involves. */
  static List<TableId> otherTables(MySqlTokenCursor clause) {
    clause.rewind();
    if (clause.accept("RENAME") && !clause.peek().is("COLUMN", "INDEX", "KEY")) {
      clause.accept("TO", "AS");
      return List.of(clause.table());
    }
    return clause.skipPast("TABLE") ? List.of(clause.table()) : List.of();
  }
}
