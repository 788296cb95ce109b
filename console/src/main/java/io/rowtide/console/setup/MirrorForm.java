package io.rowtide.console.setup;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.SinkConnectorType;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.smt.Mask;
import io.rowtide.source.settings.SourceSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The step that says what the mirror keeps.
 *
 * @param futureColumns names with commas between, as are the kept columns
 */
record MirrorForm(
    String writeMode,
    String driftPolicy,
    List<Masked> masks,
    String maskSecret,
    String futureColumns,
    String keptColumns) {

  static final String MASK_SECRET = "transforms.mask.secret";
  static final String MASK_RULES = "transforms.mask.rules";

  /** Stands in during the earlier steps, which cannot mend this one's fields. */
  static final MirrorForm DEFAULT = new MirrorForm("", "", List.of(), "", "", "");

  /** A column, and its mask. */
  record Masked(String table, String column, String mask) {
    String rule() {
      return "%s.%s:%s".formatted(table, TypedNames.quoted(column), mask);
    }
  }

  /** Files have one write mode, and always follow their table's columns. */
  Map<String, String> sinkSettings(SinkConnectorType sink) {
    return sink == SinkConnectorType.FILES
        ? Map.of()
        : TypedSettings.literal(
            Map.of(
                SinkSettings.WRITE_MODE.key(), writeMode,
                SinkSettings.DRIFT_POLICY.key(), driftPolicy));
  }

  Map<String, String> sourceSettings() {
    if (masks.isEmpty()) {
      return Map.of();
    } else if (maskSecret.isBlank()) {
      throw new UserException("Masks need a secret: a long random text, or a reference to one.");
    }
    Map<String, String> typed = new LinkedHashMap<>();
    typed.put("transforms", "mask");
    typed.put("transforms.mask.type", Mask.class.getName());
    typed.put(MASK_RULES, masks.stream().map(Masked::rule).collect(joining(", ")));
    typed.put(SourceSettings.COLUMNS_FUTURE.key(), futureColumns);
    typed.put(SourceSettings.COLUMNS_KEEP.key(), keptColumns);
    Map<String, String> settings = TypedSettings.literal(typed);
    settings.put(MASK_SECRET, maskSecret);
    return settings;
  }

  @Override
  public String toString() {
    return writeMode;
  }
}
