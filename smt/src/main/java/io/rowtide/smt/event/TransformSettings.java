package io.rowtide.smt.event;

import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** Reads the config that Connect hands to a transform. */
public final class TransformSettings {
  /** What Connect reads under a transform's prefix, and hands on with the rest. */
  private static final Set<String> CONNECT_KEYS =
      Set.of("type", "predicate", "negate", "plugin.version");

  private TransformSettings() {}

  /** Refuses a key or a value that is wrong. */
  public static Settings read(Object transform, List<Setting<?>> declared, Map<String, ?> config) {
    Map<String, String> own = new HashMap<>();
    config.forEach((key, value) -> own.put(key, text(value)));
    own.keySet().removeAll(CONNECT_KEYS);
    Settings settings = new Settings(declared, own);
    Problems problems = settings.check();
    if (!problems.isEmpty()) {
      throw new ConfigException(transform.getClass().getSimpleName() + ": " + problems);
    }
    return settings;
  }

  static String text(@Nullable Object value) {
    return value instanceof Password secret ? secret.value() : Objects.toString(value, "");
  }
}
