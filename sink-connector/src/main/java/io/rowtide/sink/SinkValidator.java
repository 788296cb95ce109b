package io.rowtide.sink;

import io.rowtide.core.envelope.LossyConverters;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.settings.SinkSettings;
import java.util.List;

/** All that can be known to be wrong before a record arrives. */
final class SinkValidator {
  private SinkValidator() {}

  /** The problems that need no target to tell. */
  static Problems ofSettings(SinkType type, Settings settings) {
    Problems problems = settings.check();
    if (problems.isEmpty()) {
      type.checkSettings(settings, problems);
    }
    String column = SinkSettings.SHARD_COLUMN.key();
    if (!settings.connectSetting(SinkSettings.SHARD_VALUE.key()).isEmpty()
        && settings.withPrefix("").keySet().stream().noneMatch(key -> key.endsWith(column))) {
      problems.add(
          SinkSettings.SHARD_VALUE,
          "shard.value has no column to go in. Name one with %s, such as store.".formatted(column));
    }
    checkConnectSettings(settings, problems);
    return problems;
  }

  /** Refuses those of Connect's own settings that would lose or leak values, on any store. */
  private static void checkConnectSettings(Settings settings, Problems problems) {
    LossyConverters.check(settings, problems);
    for (String converter : List.of("key.converter", "value.converter")) {
      String key = converter + ".schemas.enable";
      if (settings.connectSetting(key).equalsIgnoreCase("false")) {
        problems.add(
            key,
            "%s=false leaves records without their types. Set it to true, here and on the source."
                .formatted(key));
      }
    }
    String deadLetters = "errors.deadletterqueue.topic.name";
    if (!settings.connectSetting(deadLetters).isEmpty()
        && !TransformConfig.masksOf(settings).isEmpty()) {
      problems.add(
          deadLetters,
          "Connect writes a dead letter as it lay in the topic, with the values that this sink's Mask hides. Remove %s, or mask on the source."
              .formatted(deadLetters));
    }
  }

  static Problems ofSettingsAndTarget(SinkType type, Settings settings) {
    Problems problems = ofSettings(type, settings);
    if (problems.isEmpty()) {
      type.checkTarget(settings, problems);
    }
    return problems;
  }
}
