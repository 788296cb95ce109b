package io.rowtide.source.engine.postgres;

import io.rowtide.core.Digest;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.settings.SourceSettings;
import java.util.Locale;

/** The names of what a connector keeps on the server. */
public record PostgresReplicationNames(String prefix, String slot, String publication) {
  public static final Setting<String> SLOT =
      Setting.parsed("slot.name", PostgresReplicationNames::checkSlot)
          .orElse("")
          .doc(
              "PostgreSQL: the replication slot, which the connector makes. By default, rowtide_<prefix>.");
  public static final Setting<String> PUBLICATION =
      Setting.parsed("publication.name", PostgresReplicationNames::checkPublication)
          .orElse("")
          .doc(
              "PostgreSQL: the publication. The connector makes it if it is missing, and never alters one that it did not make. By default, rowtide_<prefix>.");

  private static final int LONGEST = 63;

  public static PostgresReplicationNames of(Settings settings) {
    String prefix = settings.get(SourceSettings.TOPIC_PREFIX);
    String slot = settings.get(SLOT);
    String publication = settings.get(PUBLICATION);
    return new PostgresReplicationNames(
        prefix,
        slot.isEmpty() ? derived(prefix) : slot,
        publication.isEmpty() ? derived(prefix) : publication);
  }

  /** A prefix that a slot's name cannot hold as it is gets a hash, so that no two share one. */
  private static String derived(String prefix) {
    String name = "rowtide_" + prefix.toLowerCase(Locale.ROOT).replaceAll("\\W", "_");
    if (name.equals("rowtide_" + prefix) && name.length() <= LONGEST) {
      return name;
    }
    return name.substring(0, Math.min(name.length(), LONGEST - 9)) + "_" + Digest.hex(8, prefix);
  }

  private static String checkSlot(String name) {
    if (!name.matches("\\w{0,63}")) {
      throw new IllegalArgumentException("Use up to 63 letters, digits and underscores.");
    }
    return name.toLowerCase(Locale.ROOT);
  }

  /** As in SQL, a name is folded to lower case unless it is quoted. */
  private static String checkPublication(String name) {
    if (name.matches("\"[\\w -]{1,63}\"")) {
      return name.substring(1, name.length() - 1);
    } else if (name.matches("[\\w-]{0,63}")) {
      return name.toLowerCase(Locale.ROOT);
    }
    throw new IllegalArgumentException(
        "Use up to 63 letters, digits, hyphens and underscores, in double quotes to keep capitals.");
  }
}
