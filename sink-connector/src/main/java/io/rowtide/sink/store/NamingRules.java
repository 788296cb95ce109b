package io.rowtide.sink.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.Digest;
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

  private int length(String name) {
    return rules.contains(Rule.COUNTS_BYTES) ? name.getBytes(UTF_8).length : name.length();
  }
}
