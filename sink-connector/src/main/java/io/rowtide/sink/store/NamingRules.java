package io.rowtide.sink.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.ledger.LedgerEntry;
import java.util.Locale;
import java.util.Set;

/**
 * The names that an engine allows.
 *
 * @param systemColumns names that no table's own column can have
 */
public record NamingRules(int longest, Set<Rule> rules, Set<String> systemColumns) {
  /** How an engine may differ from one that counts characters and tells cases apart. */
  public enum Rule {
    COUNTS_BYTES,
    CASELESS_COLUMNS,
    CASELESS_TABLES
  }

  // The names of the sink's own tables, which no mirror may take.
  public static final String LEDGER = "_rowtide_ledger";
  public static final String LEDGER_SCHEMAS = "_rowtide_ledger_schemas";
  public static final String REFRESH_PREFIX = "_rowtide_refresh_";

  /** What stands for a mirror's name in an entry that only records a fault. */
  public static final String FAULT_PREFIX = "_rowtide_fault_";

  /** Begins what stands for a mirror's name in the schema versions of one of its shards. */
  public static final String SHARD_PREFIX = "_rowtide_shard_";

  private static final int HASH_LENGTH = 8;

  /** The name if it fits. If not, its start and a hash of the whole, so that it stays distinct. */
  public String fit(String name) {
    if (length(name) <= longest) {
      return name;
    }
    String start = name;
    while (length(start) > longest - HASH_LENGTH - 1) {
      start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
    }
    return start + "_" + Digest.hex(HASH_LENGTH, name);
  }

  /** Equal for two names exactly when they are one column. */
  public String columnIdentity(String name) {
    return rules.contains(Rule.CASELESS_COLUMNS) ? name.toLowerCase(Locale.ROOT) : name;
  }

  /** Equal for two names exactly when they are one table. The ledger knows a mirror by it. */
  public String tableIdentity(String name) {
    return rules.contains(Rule.CASELESS_TABLES) ? name.toLowerCase(Locale.ROOT) : name;
  }

  /** A mirror as the ledger knows it. */
  public TableId identity(TableId mirror) {
    return new TableId(mirror.schema(), tableIdentity(mirror.name()));
  }

  /** Whether an entry is that of the mirror which a user has given a name. */
  public boolean isOf(LedgerEntry entry, String named) {
    return tableIdentity(fit(named)).equals(entry.mirror().name());
  }

  public boolean isReserved(String table) {
    String name = tableIdentity(table);
    return name.equals(LEDGER)
        || name.equals(LEDGER_SCHEMAS)
        || name.startsWith(REFRESH_PREFIX)
        || name.startsWith(FAULT_PREFIX)
        || name.startsWith(SHARD_PREFIX);
  }

  private int length(String name) {
    return rules.contains(Rule.COUNTS_BYTES) ? name.getBytes(UTF_8).length : name.length();
  }
}
