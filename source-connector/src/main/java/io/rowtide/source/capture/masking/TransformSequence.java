package io.rowtide.source.capture.masking;

import static io.rowtide.source.settings.SourceSettings.COLUMNS_EXCLUDE;
import static io.rowtide.source.settings.SourceSettings.COLUMNS_GUARD;
import static io.rowtide.source.settings.SourceSettings.COLUMNS_KEEP;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.Topics;
import io.rowtide.source.capture.masking.TracedColumn.Kept;
import io.rowtide.source.capture.offset.RuleState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A source's exclusions, and then its transforms in the order in which they run. */
public final class TransformSequence {

  private final Settings settings;
  private final List<TransformConfig> steps;
  private final List<ColumnSelector> guarded;

  /** For each column that is excluded from some one table, the key that does so. */
  private final Map<String, String> excludedSomewhere =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public TransformSequence(Settings settings) {
    this.settings = settings;
    guarded = settings.get(COLUMNS_GUARD);
    steps = TransformConfig.chainOf(settings);
    for (String key : settings.overriddenTables().keySet()) {
      if (key.endsWith("." + COLUMNS_EXCLUDE.key())) {
        COLUMNS_EXCLUDE
            .parser()
            .apply(settings.connectSetting(key))
            .forEach(name -> excludedSomewhere.put(name, key));
      }
    }
  }

  List<TransformConfig> steps() {
    return steps;
  }

  /** Changes with any setting of any transform. */
  String digest() {
    return digestBesidesSecrets(settings)
        + Digest.base64(6, steps.stream().map(step -> step.get(TransformType.SECRET)).toList());
  }

  /**
   * Whether an offset was stored under other transforms than a config's. The config's secrets need
   * not be resolved.
   */
  public static boolean hasChanged(RuleState stored, Settings config) {
    return !stored.digest().isEmpty() && !stored.digest().startsWith(digestBesidesSecrets(config));
  }

  private static String digestBesidesSecrets(Settings settings) {
    List<Map<String, String>> configs =
        TransformConfig.chainOf(settings).stream().map(TransformConfig::config).toList();
    configs.forEach(config -> config.remove(TransformType.SECRET));
    return Digest.base64(8, configs);
  }

  public TracedTable trace(TableId table, List<String> names, List<String> key) {
    Set<String> excluded = listed(COLUMNS_EXCLUDE, table);
    Set<String> kept = listed(COLUMNS_KEEP, table);
    List<TracedColumn> columns = new ArrayList<>();
    for (String name : names) {
      TracedColumn column = new TracedColumn(name);
      if (excluded.contains(name)) {
        column.drop();
      }
      column.hiddenElsewhereBy =
          guarded.stream().anyMatch(each -> each.matches(table, name))
              ? "another connector's rule (listed in %s)".formatted(COLUMNS_GUARD.key())
              : excludedSomewhere.get(name);
      column.keep(
          kept.contains(name) ? Kept.BY_NAME : kept.contains("*") ? Kept.WITH_ITS_TABLE : Kept.NO);
      columns.add(column);
    }
    TracedTable traced = new TracedTable(table, key, columns);
    List<TransformConfig.Coverage> coverage =
        TransformConfig.coverage(steps, new Topics(settings).of(table));
    for (int i = 0; i < steps.size(); i++) {
      traced.pass(steps.get(i), coverage.get(i));
    }
    return traced;
  }

  /** A table's own list adds to the connector's. */
  private Set<String> listed(Setting<List<String>> setting, TableId table) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(settings.get(setting));
    names.addAll(settings.get(setting, table));
    return names;
  }
}
