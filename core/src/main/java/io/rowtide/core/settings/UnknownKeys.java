package io.rowtide.core.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Connect ignores a key that nobody reads, and with it whatever the user meant. We refuse it. */
final class UnknownKeys {
  private static final List<String> CONNECT_KEYS =
      List.of(
          "name",
          "connector.class",
          "connector.plugin.version",
          "task.class",
          "tasks.max",
          "tasks.max.enforce",
          "topics",
          "topics.regex",
          "key.converter",
          "value.converter",
          "header.converter",
          "transforms",
          "predicates",
          "errors.tolerance",
          "exactly.once.support",
          "transaction.boundary",
          "offsets.storage.topic");

  /** Families of keys that Connect, or a platform around it, reads. */
  private static final Pattern CONNECT_FAMILIES =
      Pattern.compile(
          "((key|value|header)\\.converter|transforms|predicates|errors|config|topic\\.creation"
              + "|transaction\\.boundary|(producer|consumer|admin)\\.override"
              + "|confluent|principal|csfle|openlineage)\\..+");

  private UnknownKeys() {}

  /** Why a key that is not declared is wrong; empty if it is Connect's. */
  static Optional<String> explain(String key, List<Setting<?>> declared) {
    if (CONNECT_KEYS.contains(key) || CONNECT_FAMILIES.matcher(key).matches()) {
      return Optional.empty();
    }
    List<String> candidates = new ArrayList<>(CONNECT_KEYS);
    String[] parts = key.split("\\.", 4);
    for (Setting<?> setting : declared) {
      candidates.add(setting.key());
      if (parts.length == 4 && parts[0].equalsIgnoreCase("table")) {
        if (setting.isPerTable()) {
          candidates.add("table.%s.%s.%s".formatted(parts[1], parts[2], setting.key()));
        } else if (setting.key().equals(parts[3])) {
          return Optional.of(
              "'%s' is not a setting: %s holds for the whole connector. Set it there, or give the table a connector of its own."
                  .formatted(key, setting.key()));
        }
      }
    }
    String advice =
        Typos.nearest(key, candidates)
            .filter(nearest -> Typos.distance(key, nearest) <= Math.max(2, key.length() * 2 / 5))
            .map("Did you mean '%s'?"::formatted)
            .orElse(
                "Remove it. This connector's own are: %s."
                    .formatted(String.join(", ", declared.stream().map(Setting::key).toList())));
    return Optional.of("'%s' is not a setting. %s".formatted(key, advice));
  }
}
