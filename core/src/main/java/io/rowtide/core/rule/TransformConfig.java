package io.rowtide.core.rule;

import io.rowtide.core.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One of a connector's transforms, as its config describes it. */
public record TransformConfig(Settings settings, String alias) {
  /** In the order in which they run. */
  public static List<TransformConfig> chainOf(Settings settings) {
    return Stream.of(settings.connectSetting("transforms").split(",", -1))
        .filter(alias -> !alias.isBlank())
        .map(alias -> new TransformConfig(settings, alias.strip()))
        .toList();
  }

  public static List<TransformConfig> masksOf(Settings settings) {
    return chainOf(settings).stream().filter(each -> each.type().equals("Mask")).toList();
  }

  /** Its class, without the package if it is Rowtide's: Connect finds it by either name. */
  public String type() {
    return get("type").replaceFirst("^io\\.rowtide\\.smt\\.", "");
  }

  /** The connector's key for one of its settings. */
  public String key(String setting) {
    return "transforms." + alias + "." + setting;
  }

  /** Empty if it is not set. */
  public String get(String setting) {
    return settings.connectSetting(key(setting));
  }

  /**
   * All of its settings but its predicate's name, then that predicate's, whatever their aliases.
   */
  public Map<String, String> config() {
    Map<String, String> all = settings.withPrefix(key(""));
    all.remove("predicate");
    all.putAll(condition());
    return all;
  }

  /** What decides which records it takes; empty if it takes all. */
  public Map<String, String> condition() {
    Map<String, String> condition = new TreeMap<>();
    if (!get("predicate").isEmpty()) {
      settings
          .withPrefix("predicates." + get("predicate") + ".")
          .forEach((key, value) -> condition.put("predicate." + key, value));
      condition.put("negate", get("negate"));
    }
    return condition;
  }
}
