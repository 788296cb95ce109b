package io.rowtide.cli.replication;

import static java.util.stream.Collectors.joining;

import io.rowtide.cli.replication.StreamColumnRules.Hiding;
import io.rowtide.cli.replication.StreamColumnRules.Step;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.core.change.TableId;
import io.rowtide.smt.Mask;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The masks and exclusions that several streams share. Such a rule may rightly match in only one
 * connector, so each connector is told that its column may be yet to come, and the file as a whole
 * is checked here. That is done through validation, since only the workers may reach the source.
 */
record SharedHidingRules(
    ReplicationFile file, Function<ConnectorConfig, Map<String, List<String>>> validation) {
  /** Validation that does not refuse this has stopped before it came to the rules. */
  private static final Hiding CONTROL = new Hiding(Step.MASK, "*.*", "\"no such column\"");

  /** Those of one stream. {@code partial} says that only some of the file's tables are captured. */
  static List<Hiding> of(StreamDefinition stream, ReplicationFile file, boolean partial) {
    List<StreamDefinition> enabled =
        file.streams().stream().filter(each -> !each.disabled()).toList();
    return stream.columns().hidings().stream()
        .filter(
            rule ->
                rule.isOfDefaults()
                    ? partial || enabled.size() > 1
                    : stream.tables().isGlob()
                        && (partial || enabled.stream().anyMatch(stream::covers)))
        .toList();
  }

  /**
   * A problem for each that matches no column in any connector of some source. That another source
   * has the column says nothing of what this one calls it.
   */
  List<String> idle() {
    Map<String, List<ConnectorPair>> bySource = new LinkedHashMap<>();
    for (ConnectorPair pair : file.pairs()) {
      bySource
          .computeIfAbsent(FileSources.nameOf(pair.source()), unused -> new ArrayList<>())
          .add(pair);
    }
    List<String> problems = new ArrayList<>();
    bySource.forEach(
        (name, pairs) ->
            idle(pairs).forEach(text -> problems.add(name.isEmpty() ? text : name + ": " + text)));
    return problems;
  }

  private List<String> idle(List<ConnectorPair> pairs) {
    List<String> future = userFuture();
    Map<Hiding, List<String>> complaints = new LinkedHashMap<>();
    Set<Hiding> matching = new HashSet<>();
    for (ConnectorPair pair : pairs) {
      List<Hiding> rules = reaching(pair.source());
      if (rules.isEmpty()) {
        continue;
      }
      rules.add(CONTROL);
      Map<String, List<String>> found = validation.apply(probe(pair.source(), rules, future));
      boolean checked = found.containsKey(key(rules.size() - 1, "rules"));
      for (int i = 0; i < rules.size() - 1; i++) {
        List<String> own =
            checked
                ? found.getOrDefault(key(i, "rules"), List.of())
                : found.values().stream().flatMap(List::stream).toList();
        complaints.computeIfAbsent(rules.get(i), unused -> new ArrayList<>()).addAll(own);
        if (own.isEmpty()) {
          matching.add(rules.get(i));
        }
      }
    }
    complaints.keySet().removeAll(matching);
    return complaints.entrySet().stream()
        .map(each -> describe(each.getKey(), each.getValue()))
        .toList();
  }

  private List<String> userFuture() {
    return Stream.concat(
            Stream.ofNullable(file.sourceSettings().get(SourceSettings.COLUMNS_FUTURE.key())),
            file.streams().stream().flatMap(stream -> stream.columns().future().stream()))
        .toList();
  }

  private List<Hiding> reaching(ConnectorConfig source) {
    List<TableId> tables =
        source.patterns(ConnectorConfig.TABLES).stream().map(each -> each.spelled()).toList();
    return new ArrayList<>(
        file.streams().stream()
            .filter(stream -> tables.stream().anyMatch(stream.tables()::matches))
            .flatMap(stream -> of(stream, file, false).stream())
            .distinct()
            .toList());
  }

  /**
   * The source with a mask for each rule, whose key then says if it is idle. The defaults'
   * exclusions become the connector's, since a table's own must each match.
   */
  private static ConnectorConfig probe(
      ConnectorConfig source, List<Hiding> rules, List<String> future) {
    List<String> shared = new ArrayList<>(names(source.get(StreamColumnRules.EXCLUDE)));
    Map<String, String> changes = new LinkedHashMap<>();
    for (String key : source.settings().keySet()) {
      if (ConnectorConfig.overriddenFor(key, StreamColumnRules.EXCLUDE).isPresent()) {
        List<String> own = new ArrayList<>(names(source.get(key)));
        for (Hiding rule : rules) {
          if (rule.isOfDefaults() && own.remove(rule.name())) {
            shared.add(rule.name());
          }
        }
        changes.put(key, String.join(",", own));
      }
    }
    changes.put(StreamColumnRules.EXCLUDE, String.join(",", shared));
    changes.put(SourceSettings.COLUMNS_FUTURE.key(), String.join(",", future));
    List<String> aliases = new ArrayList<>(names(source.get("transforms")));
    // They see the columns that the file's masks see.
    int place =
        (int) aliases.stream().takeWhile(alias -> alias.matches("filter|compute\\d*|cast")).count();
    for (int i = 0; i < rules.size(); i++) {
      aliases.add(place, "shared" + i);
      changes.put(key(i, "type"), Mask.class.getName());
      changes.put(key(i, "rules"), rules.get(i).tables() + "." + rules.get(i).column() + ":null");
    }
    changes.put("transforms", String.join(",", aliases));
    return source.with(changes).without("errors.log.include.messages"::equals);
  }

  private static List<String> names(String text) {
    return SourceSettings.COLUMNS_EXCLUDE.parser().apply(text);
  }

  private static String key(int rule, String setting) {
    return "transforms.shared" + rule + "." + setting;
  }

  /** Each connector suggests the nearest of its own columns. */
  private static String describe(Hiding rule, List<String> complaints) {
    return complaints.stream()
        .distinct()
        .map(text -> text.replaceFirst("^Mask ", rule.step() == Step.MASK ? "masks " : "select "))
        .collect(joining("\n"));
  }
}
