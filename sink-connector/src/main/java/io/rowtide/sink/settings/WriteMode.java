package io.rowtide.sink.settings;

import java.util.Locale;

/** What a mirror keeps of a row's past. */
public enum WriteMode {
  MIRROR,
  SOFT_DELETE,
  HISTORY,
  APPEND;

  /** Whether a key can have several rows. */
  public boolean keepsVersions() {
    return this == HISTORY || this == APPEND;
  }

  /** As the setting and the ledger have it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
