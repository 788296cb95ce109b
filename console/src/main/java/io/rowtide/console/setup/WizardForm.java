package io.rowtide.console.setup;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.core.batch.SourceRecordFormat;
import io.rowtide.smt.Mask;
import io.rowtide.source.settings.SourceSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The wizard's form, whole at every step. The connectors judge its values.
 *
 * @param source the name of a connection, as is the destination
 * @param everyMinutes zero for a manual schedule
 * @param futureColumns names with commas between, as are the kept columns
 */
record WizardForm(
    String name,
    String source,
    List<String> tables,
    String destination,
    String mirrorName,
    CaptureStrategy strategy,
    String cursor,
    boolean appendKeyless,
    int batchRows,
    int everyMinutes,
    String writeMode,
    String driftPolicy,
    List<Masked> masks,
    String maskSecret,
    String futureColumns,
    String keptColumns) {

  /** A column, and its mask. */
  record Masked(String table, String column, String mask) {
    String rule() {
      return "%s.\"%s\":%s".formatted(table, column.replace("\"", "\"\""), mask);
    }
  }

  /** The source alone, as one strategy would have it. */
  ConnectorPair capturing(CaptureStrategy chosen) {
    String word = name.strip().toLowerCase(Locale.ROOT);
    if (!word.matches("[a-z0-9]\\w{0,39}")) {
      throw new UserException(
          "Give the mirror a name of up to 40 letters, digits and underscores.");
    }
    ConnectorPair pair =
        ConnectorPair.of(
            word + "_" + chosen.capture.word(), chosen.capture, SourceRecordFormat.BATCH);
    ConnectorConfig config = pair.source().with(ConnectorConfig.TABLES, String.join(", ", tables));
    if (chosen.capture == SourceConnectorType.QUERY) {
      config = config.with("mode", chosen.name().toLowerCase(Locale.ROOT));
    }
    if (chosen == CaptureStrategy.INCREMENTAL && appendKeyless) {
      config = config.with("keyless", "append");
    }
    return new ConnectorPair(
        chosen == CaptureStrategy.INCREMENTAL ? config.with("cursor.column", cursor) : config,
        pair.sink());
  }

  /** With no connections yet. */
  ConnectorPair pair() {
    ConnectorPair pair = capturing(strategy);
    String rowsKey =
        strategy.capture == SourceConnectorType.LOG ? "snapshot.chunk.rows" : "batch.rows";
    ConnectorConfig paced =
        pair.source().with(rowsKey, Integer.toString(batchRows)).with(schedule());
    return new ConnectorPair(
        paced.with(masking()).with(exceptions()),
        pair.sink()
            .with("target.table", mirrorName)
            .with("write.mode", writeMode)
            .with("drift.policy", driftPolicy));
  }

  /** A manual schedule would hold back the first load too. */
  private Map<String, String> schedule() {
    if (strategy.capture != SourceConnectorType.QUERY) {
      return Map.of();
    }
    return everyMinutes == 0
        ? Map.of("schedule", "manual", ConnectorConfig.RUN_REQUEST, "first load")
        : Map.of("poll.interval.ms", Long.toString(everyMinutes * 60_000L));
  }

  private Map<String, String> exceptions() {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put(SourceSettings.COLUMNS_FUTURE.key(), futureColumns.strip());
    settings.put(SourceSettings.COLUMNS_KEEP.key(), keptColumns.strip());
    settings.values().removeIf(String::isEmpty);
    return settings;
  }

  private Map<String, String> masking() {
    if (masks.isEmpty()) {
      return Map.of();
    } else if (maskSecret.isBlank()) {
      throw new UserException("Masks need a secret: a long random text, or a reference to one.");
    }
    String rules = masks.stream().map(Masked::rule).collect(joining(", "));
    return Map.ofEntries(
        Map.entry("transforms", "mask"),
        Map.entry("transforms.mask.type", Mask.class.getName()),
        Map.entry("transforms.mask.rules", rules),
        Map.entry("transforms.mask.secret", maskSecret));
  }

  @Override
  public String toString() {
    return name;
  }
}
