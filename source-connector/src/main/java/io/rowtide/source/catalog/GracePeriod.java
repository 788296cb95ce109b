package io.rowtide.source.catalog;

import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.settings.SourceSettings;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stops a task for a table's problem, but not at once. */
public final class GracePeriod {
  private static final Logger log = LoggerFactory.getLogger(GracePeriod.class);
  private static final long NEVER = Long.MAX_VALUE;

  /** A migration may create a table and give it its key or grants in separate transactions. */
  private static final int INTERVALS = 3;

  private final long lengthMicros;
  private long ends = NEVER;

  public GracePeriod(Settings settings) {
    lengthMicros = INTERVALS * settings.get(SourceSettings.HEARTBEAT).toMillis() * 1000;
  }

  /** Takes the outcome of each check of the catalog. */
  public void judge(Problems problems, long nowMicros) {
    if (problems.isEmpty()) {
      ends = NEVER;
    } else if (nowMicros >= ends) {
      problems.throwIfAny();
    } else {
      ends = Math.min(ends, nowMicros + lengthMicros);
      log.warn("The task will stop unless this is put right: {}", problems);
    }
  }
}
