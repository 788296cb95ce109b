package io.rowtide.lake;

import io.rowtide.core.fault.BlockAction;
import io.rowtide.core.retry.Retry;
import io.rowtide.core.settings.Setting;
import io.rowtide.sink.settings.SinkSettings;
import java.time.Duration;
import java.util.List;

/** The settings that both lake sinks have. */
public final class LakeSettings {
  public static final Setting<Duration> COMMIT_INTERVAL =
      Setting.millis("commit.interval.ms", 0)
          .orElse(60_000)
          .doc(
              "How long changes gather between two commits, each of which writes files. A full buffer, the end of a backlog and the end of a snapshot are committed sooner.");

  /** Larger than a database's, since each full buffer becomes a file. */
  private static final Setting<Long> BUFFER_BYTES = SinkSettings.BUFFER_BYTES.orElse(128 << 20);

  public static final List<Setting<?>> ALL =
      List.of(
          COMMIT_INTERVAL,
          SinkSettings.SHARD_COLUMN,
          SinkSettings.SHARD_VALUE,
          BlockAction.SETTING,
          SinkSettings.GAPS_ALLOWED,
          SinkSettings.GAP_WAIT,
          SinkSettings.COLUMN_TYPES,
          SinkSettings.TINYINT1_AS_BOOLEAN,
          SinkSettings.ZERO_DATES_AS_NULL,
          SinkSettings.INVALID_DATES_AS_NULL,
          BUFFER_BYTES,
          Retry.TIMEOUT);

  private LakeSettings() {}
}
