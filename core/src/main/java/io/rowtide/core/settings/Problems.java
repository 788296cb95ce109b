package io.rowtide.core.settings;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.errors.ConnectException;

/** What stands in a connector's way, each on the key that it concerns, each with its fix. */
public final class Problems {
  private final Map<String, Set<String>> byKey = new LinkedHashMap<>();
  private final Map<String, List<String>> advice = new LinkedHashMap<>();

  public void add(Setting<?> setting, String message) {
    add(setting.key(), message);
  }

  public void add(String key, String message) {
    byKey.computeIfAbsent(key, unused -> new LinkedHashSet<>()).add(message);
  }

  /** Advice that refuses nothing. Validation shows it among the key's recommended values. */
  public void advise(Setting<?> setting, String message) {
    advice.computeIfAbsent(setting.key(), unused -> new ArrayList<>()).add(message);
  }

  public List<String> advice() {
    return advice.values().stream().flatMap(List::stream).toList();
  }

  public void addAll(Problems others) {
    others.byKey.forEach((key, messages) -> messages.forEach(message -> add(key, message)));
  }

  public boolean isEmpty() {
    return byKey.isEmpty();
  }

  /** Stops a task for what validation would have reported. */
  public void throwIfAny() {
    if (!isEmpty()) {
      throw new ConnectException(toString());
    }
  }

  /** The answer to {@code validate()}. It echoes no value, since any may hold a password. */
  public Config toConfig(ConfigDef definition) {
    Set<String> keys = new LinkedHashSet<>(definition.names());
    keys.addAll(byKey.keySet());
    List<ConfigValue> values = new ArrayList<>();
    for (String key : keys) {
      ConfigValue value = new ConfigValue(key);
      byKey.getOrDefault(key, Set.of()).forEach(value::addErrorMessage);
      value.recommendedValues(new ArrayList<>(advice.getOrDefault(key, List.of())));
      values.add(value);
    }
    return new Config(values);
  }

  @Override
  public String toString() {
    return byKey.values().stream().flatMap(Set::stream).collect(joining("\n"));
  }
}
