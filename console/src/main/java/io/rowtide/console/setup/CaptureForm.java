package io.rowtide.console.setup;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SourceConnectorType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The steps that say how changes are found, and how often.
 *
 * @param cursorParameter the one that asks an API for changes
 * @param everyMinutes zero for a manual schedule
 * @param compareMinutes how often incremental looks for deletes; zero for the connector's default
 */
record CaptureForm(
    CaptureStrategy strategy,
    String cursor,
    String cursorParameter,
    boolean appendKeyless,
    int batchRows,
    int everyMinutes,
    int compareMinutes) {

  /** Takes every table that can be read at all. It stands in until a strategy is chosen. */
  static final CaptureForm ANY =
      new CaptureForm(CaptureStrategy.FULL_REFRESH, "", "", false, 1024, 60, 0);

  /** As one strategy would have it, before its schedule is chosen. */
  CaptureForm trying(CaptureStrategy other) {
    return new CaptureForm(
        other, cursor, cursorParameter, appendKeyless, ANY.batchRows, ANY.everyMinutes, 0);
  }

  /** Which of this step's fields the strategy still needs. */
  Optional<String> lack(SourceConnectorType connector) {
    if (strategy != CaptureStrategy.INCREMENTAL || connector == SourceConnectorType.FILE) {
      return Optional.empty();
    } else if (cursor.isBlank()) {
      return Optional.of("It needs a cursor column that all of these tables have. Name one below.");
    }
    return connector == SourceConnectorType.HTTP && cursorParameter.isBlank()
        ? Optional.of("It needs the parameter that asks for changes. Name it below.")
        : Optional.empty();
  }

  Map<String, String> settings(SourceConnectorType connector) {
    Map<String, String> settings = new LinkedHashMap<>();
    if (connector.hasDatabase()) {
      settings.put(
          connector == SourceConnectorType.LOG ? "snapshot.chunk.rows" : "batch.rows",
          Integer.toString(batchRows));
    }
    if (strategy.polls()) {
      settings.put("mode", strategy.mode());
      settings.putAll(schedule());
    }
    if (strategy == CaptureStrategy.INCREMENTAL) {
      settings.put("keyless", appendKeyless ? "append" : "");
      if (connector != SourceConnectorType.FILE) {
        settings.put("cursor.column", cursor);
        settings.put("cursor.parameter", connector.hasDatabase() ? "" : cursorParameter);
        settings.put("compare.interval.ms", compareMinutes == 0 ? "" : millis(compareMinutes));
      }
    }
    return settings;
  }

  /** A manual schedule would hold back the first load too. */
  private Map<String, String> schedule() {
    return everyMinutes == 0
        ? Map.of("schedule", "manual", ConnectorConfig.RUN_REQUEST, "first load")
        : Map.of("poll.interval.ms", millis(everyMinutes));
  }

  private static String millis(int minutes) {
    return Long.toString(minutes * 60_000L);
  }
}
