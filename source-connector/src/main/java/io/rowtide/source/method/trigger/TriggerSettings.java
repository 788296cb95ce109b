package io.rowtide.source.method.trigger;

import io.rowtide.core.chain.PartitionSnapshot;
import io.rowtide.core.settings.Setting;
import io.rowtide.source.settings.SourceSettings;
import java.time.Duration;
import java.util.List;

/** The settings of trigger capture. */
public final class TriggerSettings {
  /** Who looks after the triggers. */
  public enum Management {
    AUTO,
    MANUAL,
    REMOVE
  }

  public static final Setting<Management> TRIGGERS =
      Setting.choice("triggers", Management.class)
          .orElse("auto")
          .doc(
              "auto installs and repairs the triggers and the shadow table. manual runs no DDL, and gives the SQL for a DBA. remove uninstalls everything, and captures nothing.");
  public static final Setting<String> SHADOW_SCHEMA =
      Setting.text("shadow.schema")
          .orElse("")
          .doc("The schema that holds the shadow table. By default, the connection's own.");
  public static final Setting<Duration> POLL_INTERVAL =
      Setting.millis("poll.interval.ms", 1)
          .orElse(1000)
          .doc("How long to wait, once the shadow table has no new changes, before looking again.");
  public static final Setting<Long> BATCH_ROWS =
      Setting.number("batch.rows", 1, 10_000)
          .orElse(5000)
          .doc("The most changes that are taken from the shadow table at once.");

  public static final List<Setting<?>> ALL =
      List.of(
          TRIGGERS,
          SHADOW_SCHEMA,
          POLL_INTERVAL,
          BATCH_ROWS,
          SourceSettings.CHUNK_ROWS,
          PartitionSnapshot.SETTING);

  private TriggerSettings() {}
}
