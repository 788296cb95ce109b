package io.rowtide.core.rule;

import io.rowtide.core.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.transforms.Transformation;
import org.jspecify.annotations.Nullable;

/** One of a connector's transforms, as the connector's config describes it. */
public final class TransformConfig {
  /** Which of a topic's records a transform takes, by its predicate. */
  public enum Coverage {
    ALL,
    NONE,
    UNKNOWN
  }

  private final Settings settings;
  private final String alias;
  private final TransformRules rules;

  private TransformConfig(Settings settings, String alias) {
    this.settings = settings;
    this.alias = alias;
    rules = readRules();
  }

  /** In the order in which they run. */
  public static List<TransformConfig> chainOf(Settings settings) {
    return Stream.of(settings.connectSetting("transforms").split(",", -1))
        .filter(alias -> !alias.isBlank())
        .map(alias -> new TransformConfig(settings, alias.strip()))
        .toList();
  }

  public static List<TransformConfig> masksOf(Settings settings) {
    return chainOf(settings).stream().filter(each -> each.type() == TransformType.MASK).toList();
  }

  /** For each transform of a chain, its coverage of a topic. An unknown one may reroute records. */
  public static List<Coverage> coverage(List<TransformConfig> chain, String topic) {
    List<Coverage> all = new ArrayList<>();
    boolean mayBeRouted = false;
    for (TransformConfig transform : chain) {
      Coverage coverage = transform.coverage(mayBeRouted ? null : topic);
      mayBeRouted |= coverage != Coverage.NONE && transform.isOpaque();
      all.add(coverage);
    }
    return all;
  }

  public String alias() {
    return alias;
  }

  /** Its class, without the package if it is Rowtide's: Connect finds it by either name. */
  public String className() {
    return get("type").replaceFirst("^" + Pattern.quote(TransformType.PACKAGE), "");
  }

  public TransformType type() {
    return TransformType.named(className());
  }

  /** If they cannot be read, there are none, and their type is {@link TransformType#UNKNOWN}. */
  public TransformRules rules() {
    return rules;
  }

  /** Whether nothing can be told of what it does: it is not Rowtide's, or its rules are wrong. */
  public boolean isOpaque() {
    return rules.type() == TransformType.UNKNOWN;
  }

  /** The connector's key for one of its settings. */
  public String key(String setting) {
    return "transforms." + alias + "." + setting;
  }

  /** The connector's key that holds a rule. */
  public String keyOf(Rule rule) {
    return key(rules.settingOf(rule));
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

  /** A new instance, configured as Connect would. It must be one of Rowtide's. */
  @SuppressWarnings("unchecked") // Each takes the records of both sides.
  public <R extends ConnectRecord<R>> Transformation<R> create() {
    Map<String, String> own = settings.withPrefix(key(""));
    own.replaceAll((setting, trimmed) -> settings.untrimmed(key(setting)));
    try {
      Transformation<R> created =
          Class.forName(type().className())
              .asSubclass(Transformation.class)
              .getConstructor()
              .newInstance();
      created.configure(own);
      return created;
    } catch (ReflectiveOperationException missing) {
      throw new ConnectException(
          "The plugin lacks %s. Unpack its zip again.".formatted(type().className()), missing);
    }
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

  private TransformRules readRules() {
    try {
      return TransformRules.parse(type(), this::get);
    } catch (IllegalArgumentException reportedByTheTransform) {
      return new TransformRules(TransformType.UNKNOWN, List.of());
    }
  }

  private Coverage coverage(@Nullable String topic) {
    Map<String, String> condition = condition();
    String predicate =
        condition
            .getOrDefault("predicate.type", "")
            .replaceFirst("^org\\.apache\\.kafka\\.connect\\.transforms\\.predicates\\.", "");
    boolean negated = Boolean.parseBoolean(condition.get("negate"));
    try {
      if (condition.isEmpty() || (predicate.equals("RecordIsTombstone") && negated)) {
        return Coverage.ALL;
      } else if (predicate.equals("TopicNameMatches") && topic != null) {
        return topic.matches(condition.getOrDefault("predicate.pattern", "")) != negated
            ? Coverage.ALL
            : Coverage.NONE;
      }
      return Coverage.UNKNOWN;
    } catch (PatternSyntaxException reportedByThePredicate) {
      return Coverage.UNKNOWN;
    }
  }
}
