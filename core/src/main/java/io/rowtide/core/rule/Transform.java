package io.rowtide.core.rule;

import io.rowtide.core.settings.Settings;
import java.util.List;
import java.util.stream.Stream;

/** One of a connector's transforms, as its config describes it. */
public record Transform(Settings settings, String alias) {
  /** In the order in which they run. */
  public static List<Transform> chainOf(Settings settings) {
    return Stream.of(settings.connectSetting("transforms").split(",", -1))
        .filter(alias -> !alias.isBlank())
        .map(alias -> new Transform(settings, alias.strip()))
        .toList();
  }

  public static List<Transform> masksOf(Settings settings) {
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
}
