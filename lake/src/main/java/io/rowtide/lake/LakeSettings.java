package io.rowtide.lake;

import io.rowtide.core.settings.Setting;
import io.rowtide.sink.settings.SinkSettings;
import java.time.Duration;

/** The settings that both lake sinks have. */
public final class LakeSettings {
  public static final Setting<Duration> COMMIT_INTERVAL =
      Setting.millis("commit.interval.ms", 0)
          .orElse(60_000)
          .doc(
              "How long changes gather between two commits, each of which writes files. A full buffer, the end of a backlog and the end of a snapshot are committed sooner.");

  /** Larger than a database's, since each full buffer becomes a file. */
  public static final Setting<Long> BUFFER_BYTES = SinkSettings.BUFFER_BYTES.orElse(128 << 20);

  private LakeSettings() {}
}
