package io.rowtide.source.engine.mysql.statement;

import io.rowtide.source.partition.PartitionDdl;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The clauses of ALTER TABLE that act on partitions. One stands alone, but for options before it.
 */
final class MySqlPartitionClauses {
  private MySqlPartitionClauses() {}

  /** Takes what follows the table's name. Empty if the statement is of another kind. */
  static Optional<PartitionDdl> parse(MySqlTokenCursor tokens) {
    while (tokens.accept("ALGORITHM", "LOCK")) {
      tokens.accept("=");
      tokens.next();
      tokens.accept(",");
    }
    MySqlToken verb = tokens.next();
    if (verb.is("CONVERT") && tokens.accept("TABLE")) {
      return Optional.of(PartitionDdl.UNBOUNDED);
    } else if (!verb.is("DROP", "CONVERT", "TRUNCATE", "EXCHANGE", "REORGANIZE")
        || !tokens.accept("PARTITION")) {
      return Optional.empty();
    }
    tokens.acceptAll("IF", "EXISTS");
    if (tokens.peek().is("ALL")) {
      return Optional.of(PartitionDdl.UNBOUNDED);
    }
    List<String> names = new ArrayList<>();
    do {
      names.add(tokens.next().text().toLowerCase(Locale.ROOT));
    } while (tokens.accept(","));
    if (verb.is("REORGANIZE")) {
      // Ranges must still cover every row, but a list that leaves a value out drops its rows.
      return Optional.of(
          new PartitionDdl(tokens.skipPast("LESS") ? List.of() : names, names, true));
    }
    boolean stays = verb.is("TRUNCATE", "EXCHANGE");
    return Optional.of(
        new PartitionDdl(names, stays ? List.of() : names, !tokens.skipPast("WITHOUT")));
  }

  /** Whether the statement gives the table another scheme of partitions, or none. */
  static boolean repartitions(MySqlTokenCursor tokens) {
    while (tokens.hasMore()) {
      MySqlToken word = tokens.next();
      if ((word.is("PARTITION") && tokens.peek().is("BY"))
          || (word.is("REMOVE") && tokens.peek().is("PARTITIONING"))) {
        return true;
      }
    }
    return false;
  }
}
