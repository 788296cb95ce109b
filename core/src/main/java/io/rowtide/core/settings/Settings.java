package io.rowtide.core.settings;

import io.rowtide.core.change.TableId;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** A connector's config, read through the settings that the connector declares. */
public final class Settings {
  private static final String OVERRIDE = "table.";

  private final List<Setting<?>> declared;
  private final Map<String, @Nullable String> config;
  private final Map<String, String> worker;
  private final Map<String, String> overrideKeys = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public Settings(List<Setting<?>> declared, Map<String, String> config) {
    this(declared, config, Map.of());
  }

  /** With the config of the worker that runs the connector. */
  public Settings(
      List<Setting<?>> declared, Map<String, String> config, Map<String, String> worker) {
    this.declared = declared;
    this.worker = worker;
    this.config = new HashMap<>(config);
    config.keySet().stream()
        .filter(key -> key.startsWith(OVERRIDE))
        .forEach(key -> overrideKeys.put(key, key));
  }

  public static ConfigDef definition(List<Setting<?>> declared) {
    ConfigDef definition = new ConfigDef();
    declared.forEach(setting -> setting.defineIn(definition));
    return definition;
  }

  /** A connector may have declared the setting with a default of its own. */
  public <T> T get(Setting<T> setting) {
    return parse(setting, setting.key());
  }

  public <T> T get(Setting<T> setting, TableId table) {
    return parse(setting, keyOf(setting, table));
  }

  /** The key that decides a setting for a table: its override if there is one. */
  public String keyOf(Setting<?> setting, TableId table) {
    String override = overrideKey(setting, table);
    return config.containsKey(override)
        ? override
        : overrideKeys.getOrDefault(override, setting.key());
  }

  /** The key that a user would write to override a setting for a table. */
  public static String overrideKey(Setting<?> setting, TableId table) {
    return overrideKey(setting.key(), table);
  }

  public static String overrideKey(String key, TableId table) {
    return OVERRIDE + table + "." + key;
  }

  /** One of Connect's own settings, trimmed; empty if it is not set. */
  public String connectSetting(String key) {
    String value = config.get(key);
    return value == null ? "" : value.strip();
  }

  public boolean knowsWorker() {
    return !worker.isEmpty();
  }

  /** One of the worker's settings, trimmed; empty if it is not set, or not known. */
  public String workerSetting(String key) {
    return worker.getOrDefault(key, "").strip();
  }

  /** A value as it was typed, which matters for a secret. */
  public String untrimmed(String key) {
    return Objects.requireNonNullElse(config.get(key), "");
  }

  /** The keys that begin with a prefix, without it, and their trimmed values. */
  public Map<String, String> withPrefix(String prefix) {
    Map<String, String> found = new TreeMap<>();
    config.keySet().stream()
        .filter(key -> key.startsWith(prefix))
        .forEach(key -> found.put(key.substring(prefix.length()), connectSetting(key)));
    return found;
  }

  /** For each override's key, the {@code <schema>.<table>} that it names. */
  public Map<String, String> overriddenTables() {
    Map<String, String> tables = new TreeMap<>();
    for (String key : overrideKeys.values()) {
      overridden(key)
          .ifPresent(
              setting ->
                  tables.put(
                      key,
                      key.substring(OVERRIDE.length(), key.length() - setting.key().length() - 1)));
    }
    return Collections.unmodifiableMap(tables);
  }

  /** What is wrong with the keys and values themselves, which needs no database to tell. */
  public Problems check() {
    Problems problems = new Problems();
    declared.forEach(setting -> check(setting, setting.key(), problems));
    for (String key : config.keySet()) {
      Optional<Setting<?>> overridden = overridden(key);
      if (overridden.isPresent()) {
        check(overridden.get(), key, problems);
      } else if (declared.stream().noneMatch(setting -> setting.covers(key))) {
        UnknownKeys.explain(key, declared).ifPresent(message -> problems.add(key, message));
      }
    }
    return problems;
  }

  private Optional<Setting<?>> overridden(String key) {
    return declared.stream()
        .filter(Setting::isPerTable)
        .filter(setting -> key.matches("(?s)table\\..+\\..+\\.\\Q" + setting.key() + "\\E"))
        .findFirst();
  }

  private void check(Setting<?> setting, String key, Problems problems) {
    try {
      parse(setting, key);
    } catch (ConfigException invalid) {
      problems.add(key, String.valueOf(invalid.getMessage()));
    }
  }

  private <T> T parse(Setting<T> setting, String key) {
    String text = config.get(key);
    if (text != null && setting.type() != ConfigDef.Type.PASSWORD) {
      text = text.strip();
    }
    if (text == null || text.isEmpty()) {
      text =
          declared.stream()
              .filter(own -> own.key().equals(setting.key()))
              .findAny()
              .orElse(setting)
              .fallback();
    }
    if (text == null) {
      throw new ConfigException("%s is required. %s".formatted(key, setting.doc()));
    }
    try {
      return setting.parser().apply(text);
    } catch (IllegalArgumentException invalid) {
      throw new ConfigException("%s is not valid. %s".formatted(key, invalid.getMessage()));
    }
  }
}
