package io.rowtide.cli.console.wizard;

import static java.util.stream.Collectors.joining;

import io.rowtide.cli.Refusal;
import io.rowtide.cli.pipeline.Capture;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.cli.pipeline.Pair;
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
public record Draft(
    String name,
    String source,
    List<String> tables,
    String destination,
    String mirrorName,
    Strategy strategy,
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
  public record Masked(String table, String column, String mask) {}

  /** The source alone, as one strategy would have it. */
  Pair capturing(Strategy chosen) {
    String word = name.strip().toLowerCase(Locale.ROOT);
    if (!word.matches("[a-z0-9]\\w{0,39}")) {
      throw new Refusal("Give the mirror a name of up to 40 letters, digits and underscores.");
    }
    Pair pair = Pair.of(word + "_" + chosen.capture.word(), chosen.capture);
    Config config = pair.source().with(Config.TABLES, String.join(", ", tables));
    if (chosen.capture == Capture.QUERY) {
      config = config.with("mode", chosen.name().toLowerCase(Locale.ROOT));
    }
    if (chosen == Strategy.INCREMENTAL && appendKeyless) {
      config = config.with("keyless", "append");
    }
    return new Pair(
        chosen == Strategy.INCREMENTAL ? config.with("cursor.column", cursor) : config,
        pair.sink());
  }

  /** With no connections yet. */
  Pair pair() {
    Pair pair = capturing(strategy);
    return new Pair(
        pair.source().with(pacing()).with(masking()).with(exceptions()),
        pair.sink()
            .with("target.table", mirrorName)
            .with("write.mode", writeMode)
            .with("drift.policy", driftPolicy));
  }

  /** A manual schedule would hold back the first load too. */
  private Map<String, String> pacing() {
    String rows = Integer.toString(batchRows);
    return switch (strategy.capture) {
      case LOG -> Map.of("snapshot.chunk.rows", rows);
      case TRIGGER -> Map.of("batch.rows", rows);
      case QUERY ->
          everyMinutes == 0
              ? Map.of("batch.rows", rows, "schedule", "manual", Config.RUN_REQUEST, "first load")
              : Map.of(
                  "batch.rows", rows, "poll.interval.ms", Long.toString(everyMinutes * 60_000L));
    };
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
      throw new Refusal("Masks need a secret: a long random text, or a reference to one.");
    }
    String rules =
        masks.stream()
            .map(
                each ->
                    "%s.\"%s\":%s"
                        .formatted(each.table(), each.column().replace("\"", "\"\""), each.mask()))
            .collect(joining(", "));
    return Map.of(
        "transforms",
        "mask",
        "transforms.mask.type",
        Mask.class.getName(),
        "transforms.mask.rules",
        rules,
        "transforms.mask.secret",
        maskSecret);
  }

  @Override
  public String toString() {
    return name;
  }
}
