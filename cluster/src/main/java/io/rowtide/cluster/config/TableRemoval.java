package io.rowtide.cluster.config;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.RuleSyntax;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.source.capture.emit.Topics;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes one table out of a source's config, with all that would then be refused for naming it. */
public final class TableRemoval {
  private TableRemoval() {}

  public static ConnectorConfig without(ConnectorConfig source, TableId table) {
    List<TablePattern> kept =
        source.patterns(ConnectorConfig.TABLES).stream()
            .filter(pattern -> pattern.isGlob() || !pattern.matches(table))
            .toList();
    String override = ConnectorConfig.overrideKey("", table);
    ConnectorConfig config =
        source
            .without(key -> key.regionMatches(true, 0, override, 0, override.length()))
            .with(
                ConnectorConfig.TABLES,
                kept.stream().map(TablePattern::toString).collect(joining(", ")));
    if (config.captures(table)) {
      String excluded = config.get(ConnectorConfig.EXCLUDE);
      config =
          config.with(
              ConnectorConfig.EXCLUDE,
              (excluded.isEmpty() ? "" : excluded + ", ") + TablePattern.naming(table));
    }
    for (TransformConfig transform : source.transforms()) {
      if (!transform.type().ruleSettings().isEmpty()) {
        config = withoutRules(config, transform, table);
      }
    }
    return config;
  }

  /** The rules for many tables stay, although the table that has left alone had their columns. */
  public static ConnectorConfig expectingHiddenColumns(ConnectorConfig source) {
    String future = SourceSettings.COLUMNS_FUTURE.key();
    List<ColumnSelector> selectors = new ArrayList<>();
    for (TransformConfig transform : source.transforms()) {
      TransformRules rules = transform.rules();
      rules.all().stream()
          .filter(rule -> rules.type() == TransformType.MASK || rules.hides(rule))
          .forEach(rule -> selectors.add(rule.selector()));
    }
    return source.with(
        future,
        Stream.concat(
                Stream.of(source.get(future), source.get(SourceSettings.COLUMNS_EXCLUDE.key())),
                selectors.stream()
                    .filter(each -> !each.namesTable())
                    .map(each -> each.namesColumn() ? each.columnName() : each.columnText()))
            .filter(names -> !names.isEmpty())
            .distinct()
            .collect(joining(",")));
  }

  /** A sink that no longer reads one of its topics. */
  public static ConnectorConfig unsubscribed(ConnectorConfig sink, String topic) {
    return sink.get("topics.regex").isEmpty()
        ? sink.with(
            "topics",
            Stream.of(sink.get("topics").split("\\s*,\\s*", -1))
                .filter(other -> !other.equals(topic))
                .collect(joining(",")))
        : unsubscribedFrom(sink, Pattern.quote(topic));
  }

  /**
   * A sink with {@code topics.regex} that no longer reads the topic of a table, as that was typed.
   */
  public static ConnectorConfig unsubscribed(
      ConnectorConfig sink, String prefix, TablePattern table) {
    String topic = Pattern.quote(Topics.of(prefix, table.spelled()));
    return unsubscribedFrom(sink, table.toString().contains("\"") ? topic : "(?i:" + topic + ")");
  }

  /** Whether a sink's {@code topics.regex} leaves a topic out, as {@link #unsubscribed} has it. */
  public static boolean isUnsubscribed(ConnectorConfig sink, String topic) {
    return !resubscribed(sink, topic).get("topics.regex").equals(sink.get("topics.regex"));
  }

  /** Undoes {@link #unsubscribed} for a sink with {@code topics.regex}. */
  public static ConnectorConfig resubscribed(ConnectorConfig sink, String topic) {
    return sink.with(
        "topics.regex", sink.get("topics.regex").replace(notMatching(Pattern.quote(topic)), ""));
  }

  /** A connector that has nothing left of one of its transforms. */
  public static ConnectorConfig withoutTransform(ConnectorConfig config, String alias) {
    String aliases =
        Stream.of(config.get("transforms").split(",", -1))
            .map(String::strip)
            .filter(other -> !other.equals(alias))
            .collect(joining(","));
    return config
        .without(key -> key.startsWith("transforms." + alias + "."))
        .with("transforms", aliases);
  }

  private static String notMatching(String regex) {
    return "(?!" + regex + "$)";
  }

  private static ConnectorConfig unsubscribedFrom(ConnectorConfig sink, String regex) {
    return sink.with("topics.regex", notMatching(regex) + "(?:" + sink.get("topics.regex") + ")");
  }

  private static ConnectorConfig withoutRules(
      ConnectorConfig source, TransformConfig transform, TableId table) {
    ConnectorConfig config = source;
    boolean anyLeft = false;
    for (String setting : transform.type().ruleSettings()) {
      String text = transform.get(setting);
      if (!text.isEmpty()) {
        String left = rulesBeside(transform.type().syntax(), text, table);
        config = config.with(transform.key(setting), left);
        anyLeft |= !left.isEmpty();
      }
    }
    return anyLeft ? config : withoutTransform(config, transform.alias());
  }

  /** A rule that other tables may match stays. */
  private static String rulesBeside(RuleSyntax syntax, String text, TableId table) {
    return syntax.format(
        syntax.parse(text).stream()
            .filter(rule -> !(rule.selector().namesOneTable() && rule.selector().matches(table)))
            .toList());
  }
}
