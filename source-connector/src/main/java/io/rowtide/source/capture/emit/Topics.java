package io.rowtide.source.capture.emit;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.settings.SourceSettings;

/** The names of a connector's topics. */
public final class Topics {
  private static final int LONGEST = 249;

  private final String prefix;

  public Topics(Settings settings) {
    prefix = settings.get(SourceSettings.TOPIC_PREFIX);
  }

  public String of(TableId table) {
    return of(prefix, table);
  }

  /** A name that Kafka cannot hold as it is gets a hash, so that it stays its table's alone. */
  public static String of(String prefix, TableId table) {
    String exact = prefix + "." + table;
    String legal = prefix + "." + legal(table.schema()) + "." + legal(table.name());
    if (legal.equals(exact) && legal.length() <= LONGEST) {
      return legal;
    }
    String hash = "_" + Digest.hex(8, table.schema(), table.name());
    return legal.substring(0, Math.min(legal.length(), LONGEST - hash.length())) + hash;
  }

  String heartbeat() {
    return "__rowtide-heartbeat." + prefix;
  }

  private static String legal(String name) {
    return name.replaceAll("[^\\w-]", "_");
  }
}
