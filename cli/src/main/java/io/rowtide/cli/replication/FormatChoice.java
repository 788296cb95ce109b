package io.rowtide.cli.replication;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.core.batch.SourceRecordFormat;
import io.rowtide.core.rule.TransformType;
import io.rowtide.source.settings.SourceSettings;
import java.util.Map;
import java.util.Optional;

/** Chooses the record format of a file's source. */
final class FormatChoice {
  private static final String KEY = SourceRecordFormat.SETTING.key();

  private FormatChoice() {}

  /**
   * The file's own word comes first. A running source then keeps its format, since other programs
   * may read its topics. A new one sends batches, unless some setting is made for single events.
   */
  static SourceRecordFormat of(
      Map<String, String> source, Map<String, String> sink, Optional<ConnectorConfig> running) {
    ConnectorConfig wanted = new ConnectorConfig("", source);
    boolean batches;
    if (!wanted.get(KEY).isEmpty() || running.isPresent()) {
      ConnectorConfig deciding = wanted.get(KEY).isEmpty() ? running.orElseThrow() : wanted;
      batches = deciding.get(KEY).equalsIgnoreCase(SourceRecordFormat.BATCH.name());
    } else {
      batches =
          hasOnlyOwnTransforms(wanted)
              && hasOnlyOwnTransforms(new ConnectorConfig("", sink))
              && !spreadsByKey(wanted);
    }
    return batches ? SourceRecordFormat.BATCH : SourceRecordFormat.EVENT;
  }

  private static boolean hasOnlyOwnTransforms(ConnectorConfig config) {
    return config.transforms().stream()
        .allMatch(each -> each.type() != TransformType.UNKNOWN && each.condition().isEmpty());
  }

  private static boolean spreadsByKey(ConnectorConfig source) {
    return source.settings().keySet().stream()
        .filter(key -> key.endsWith(SourceSettings.PARTITIONING.key()))
        .anyMatch(key -> source.get(key).equalsIgnoreCase("key"));
  }
}
