package io.rowtide.core.settings;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.fault.Fault;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/** What stands in a connector's way, each on the key that it concerns, each with its fix. */
public final class Problems {
  /**
   * One of them.
   *
   * @param fault null unless it is one table's own
   */
  public record Problem(String key, String message, @Nullable Fault fault) {}

  private final Map<String, Set<Problem>> byKey = new LinkedHashMap<>();
  private final Map<String, List<String>> advice = new LinkedHashMap<>();
  private final List<Fault> advisedFaults = new ArrayList<>();
  private final Predicate<Problem> tolerated;

  public Problems() {
    this(problem -> false);
  }

  /** A problem that is tolerated becomes advice. */
  public Problems(Predicate<Problem> tolerated) {
    this.tolerated = tolerated;
  }

  public void add(Setting<?> setting, String message) {
    add(setting.key(), message);
  }

  public void add(String key, String message) {
    add(new Problem(key, message, null));
  }

  /** A problem that is one table's own. A running source holds that table, and goes on. */
  public void add(String key, Fault fault) {
    add(new Problem(key, fault.message(), fault));
  }

  private void add(Problem problem) {
    if (tolerated.test(problem)) {
      advise(problem.key(), problem.message());
      Optional.ofNullable(problem.fault()).ifPresent(advisedFaults::add);
    } else {
      byKey.computeIfAbsent(problem.key(), unused -> new LinkedHashSet<>()).add(problem);
    }
  }

  /** The problems that were added as faults. */
  public List<Fault> faults() {
    return all().map(Problem::fault).filter(Objects::nonNull).distinct().toList();
  }

  /** The problems that are no one table's own. */
  public Problems withoutFaults() {
    Problems rest = new Problems(problem -> problem.fault() != null);
    rest.addAll(this);
    return rest;
  }

  /** Advice that refuses nothing. Validation shows it among the key's recommended values. */
  public void advise(Setting<?> setting, String message) {
    advise(setting.key(), message);
  }

  private void advise(String key, String message) {
    advice.computeIfAbsent(key, unused -> new ArrayList<>()).add(message);
  }

  public List<String> advice() {
    return advice.values().stream().flatMap(List::stream).toList();
  }

  public void addAll(Problems others) {
    others.all().forEach(this::add);
  }

  public boolean isEmpty() {
    return byKey.isEmpty();
  }

  /** Stops a task for what validation would have reported. */
  public void throwIfAny() {
    if (!isEmpty()) {
      throw new ProblemsException(this);
    }
  }

  /** The answer to {@code validate()}. It echoes no value, since any may hold a password. */
  public Config toConfig(ConfigDef definition) {
    Set<String> keys = new LinkedHashSet<>(definition.names());
    keys.addAll(byKey.keySet());
    List<ConfigValue> values = new ArrayList<>();
    for (String key : keys) {
      ConfigValue value = new ConfigValue(key);
      byKey.getOrDefault(key, Set.of()).forEach(each -> value.addErrorMessage(each.message()));
      value.recommendedValues(new ArrayList<>(advice.getOrDefault(key, List.of())));
      values.add(value);
    }
    return new ValidatedConfig(
        values, Stream.concat(faults().stream(), advisedFaults.stream()).toList());
  }

  @Override
  public String toString() {
    return all().map(Problem::message).collect(joining("\n"));
  }

  private Stream<Problem> all() {
    return byKey.values().stream().flatMap(Set::stream);
  }
}
