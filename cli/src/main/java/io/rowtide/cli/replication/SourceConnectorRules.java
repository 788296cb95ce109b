package io.rowtide.cli.replication;

import io.rowtide.cli.replication.StreamColumnRules.Rule;
import io.rowtide.cli.replication.StreamColumnRules.Step;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.TransformType;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The rules for columns and rows of one source connector: its streams', and their wildcards'. */
final class SourceConnectorRules {
  private final ReplicationFile file;
  private final List<Rule> rules = new ArrayList<>();
  private final Set<String> future = new LinkedHashSet<>();
  private final Set<String> guarded = new LinkedHashSet<>();
  private final Map<String, List<String>> kept = new LinkedHashMap<>();

  /** {@code chosen} has the tables to capture, if those are only some. */
  SourceConnectorRules(
      ReplicationFile file,
      SourceConnectorType capture,
      List<StreamDefinition> used,
      Optional<Set<TableId>> chosen) {
    this.file = file;
    for (StreamDefinition stream : file.streams()) {
      List<StreamDefinition> covered = used.stream().filter(stream::covers).toList();
      boolean isAlike = !stream.disabled() && stream.capture() == capture;
      boolean reaches =
          !covered.isEmpty() || (isAlike && sharesTable(stream, used, chosen.orElse(Set.of())));
      if (used.contains(stream) || reaches) {
        List<Rule> added = isAlike ? stream.columns().rules() : stream.columns().followers();
        covered.forEach(narrower -> narrower.columns().requireNoListIn(stream.columns(), added));
        rules.addAll(added);
        future.addAll(stream.columns().future());
        SharedHidingRules.of(stream, file, chosen.isPresent())
            .forEach(rule -> future.add(rule.name()));
      }
      if (used.contains(stream)) {
        keep(stream);
      } else if (!stream.disabled()) {
        stream.columns().hidings().stream()
            .filter(rule -> !rule.isOfDefaults() && !rule.column().matches("\\*+"))
            .forEach(rule -> guarded.add("*." + rule.column()));
      }
    }
  }

  private void keep(StreamDefinition stream) {
    String setting = SourceSettings.COLUMNS_KEEP.key();
    kept.put(
        stream.tables().isGlob()
            ? setting
            : ConnectorConfig.overrideKey(setting, stream.tables().spelled()),
        stream.columns().kept());
  }

  /** Of two wildcards that overlap, only one may be in use for the tables that both match. */
  private boolean sharesTable(
      StreamDefinition stream, List<StreamDefinition> used, Set<TableId> chosen) {
    return chosen.stream()
        .filter(stream.tables()::matches)
        .anyMatch(table -> file.streamOf(table).filter(used::contains).isPresent());
  }

  void addTo(Map<String, String> source) {
    addNames(source, SourceSettings.COLUMNS_FUTURE.key(), future);
    addNames(source, SourceSettings.COLUMNS_GUARD.key(), guarded);
    kept.forEach((key, names) -> addNames(source, key, names));
    addTransforms(source);
  }

  private static void addNames(Map<String, String> source, String key, Collection<String> names) {
    if (!names.isEmpty()) {
      source.merge(key, String.join(",", names), (set, more) -> set + "," + more);
    }
  }

  /** The transforms that the file's settings name come last. */
  private void addTransforms(Map<String, String> source) {
    Set<String> aliases = new LinkedHashSet<>();
    Map<String, String> settings = new LinkedHashMap<>();
    List<Rule> ordered =
        rules.stream()
            .distinct()
            .sorted(Comparator.comparing(Rule::step).thenComparing(Rule::stage))
            .toList();
    for (Rule rule : ordered) {
      Step step = rule.step();
      String stem = "transforms." + rule.alias() + ".";
      if (source.containsKey(stem + "type")) {
        throw new UserException(
            "source_settings has a transform named %s, and so have the streams' own rules. Give yours another name."
                .formatted(rule.alias()));
      }
      aliases.add(rule.alias());
      settings.put(stem + "type", step.type.className());
      settings.merge(
          stem + step.setting,
          rule.text(),
          (before, more) -> before + step.type.syntax().separator() + more);
      if (step == Step.MASK && !file.maskSecret().isEmpty()) {
        settings.put(stem + TransformType.SECRET, file.maskSecret());
      }
    }
    if (!aliases.isEmpty()) {
      source.merge("transforms", String.join(",", aliases), (others, ours) -> ours + "," + others);
      source.putAll(settings);
    }
  }
}
