package io.rowtide.core.fault;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.settings.TablePattern;
import org.jspecify.annotations.Nullable;

/** Words remedies with the keys of the connectors' JSON configs. */
public final class ConnectWording implements FaultWording {
  @Override
  public String order(RemedyStep step, @Nullable TableId table) {
    return switch (step.action()) {
      case SOURCE_SETTING -> assignment(step, table) + " on the source";
      case SINK_SETTING -> assignment(step, table) + " on the sink";
      case RESNAPSHOT -> "change %s on the source".formatted(key("snapshot.version", table));
      case EXCLUDE_TABLE ->
          "add %s to tables.exclude on the source"
              .formatted(table == null ? "the table" : TablePattern.naming(table));
      case REWRITE -> "run rowtide rewrite";
      case RELEASE -> "run rowtide release";
      case SOURCE_SQL, TARGET_SQL, MANUAL ->
          throw new IllegalArgumentException(step.action() + " reads the same to everyone");
    };
  }

  private static String assignment(RemedyStep step, @Nullable TableId table) {
    return "set %s=%s"
        .formatted(key(step.setting(), step.isPerTable() ? table : null), step.value());
  }

  private static String key(String setting, @Nullable TableId table) {
    return table == null ? setting : Settings.overrideKey(setting, table);
  }
}
