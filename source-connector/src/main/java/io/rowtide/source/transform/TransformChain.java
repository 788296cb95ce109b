package io.rowtide.source.transform;

import static io.rowtide.source.settings.SourceSettings.COLUMNS_EXCLUDE;
import static io.rowtide.source.settings.SourceSettings.COLUMNS_GUARD;
import static io.rowtide.source.settings.SourceSettings.COLUMNS_KEEP;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.Transform;
import io.rowtide.core.rule.TransformStep;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.transform.TracedColumn.Kept;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A source's exclusions, and then its transforms in the order in which they run. */
public final class TransformChain {
  private final Settings settings;
  private final List<TransformStep> steps;

  /** For each column that is excluded from some one table, the key that does so. */
  private final Map<String, String> excludedSomewhere =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public TransformChain(Settings settings) {
    this.settings = settings;
    steps = Transform.chainOf(settings).stream().map(TransformStep::of).toList();
    for (String key : settings.overriddenTables().keySet()) {
      if (key.endsWith("." + COLUMNS_EXCLUDE.key())) {
        COLUMNS_EXCLUDE
            .parser()
            .apply(settings.connectSetting(key))
            .forEach(name -> excludedSomewhere.put(name, key));
      }
    }
  }

  List<TransformStep> steps() {
    return steps;
  }

  /** Changes with any setting of any transform. */
  String digest() {
    return Digest.base64(8, steps.stream().map(step -> step.transform().config()).toList());
  }

  public TracedTable trace(TableId table, List<String> columns, List<String> key) {
    TracedTable traced =
        new TracedTable(
            table, key, columns.stream().map(name -> afterExclusion(table, name)).toList());
    steps.forEach(traced::pass);
    return traced;
  }

  private TracedColumn afterExclusion(TableId table, String name) {
    TracedColumn column = new TracedColumn(name, name);
    if (lists(COLUMNS_EXCLUDE, table, name)) {
      column.drop(settings.keyOf(COLUMNS_EXCLUDE, table));
    }
    boolean guarded =
        settings.get(COLUMNS_GUARD).stream().anyMatch(each -> each.matches(table, name));
    column.hiddenElsewhereBy =
        guarded
            ? "a rule that %s stands for".formatted(COLUMNS_GUARD.key())
            : excludedSomewhere.get(name);
    column.keep(
        lists(COLUMNS_KEEP, table, name)
            ? Kept.BY_NAME
            : lists(COLUMNS_KEEP, table, "*") ? Kept.WITH_ITS_TABLE : Kept.NO);
    return column;
  }

  private boolean lists(Setting<List<String>> setting, TableId table, String name) {
    return Stream.concat(settings.get(setting).stream(), settings.get(setting, table).stream())
        .anyMatch(name::equalsIgnoreCase);
  }
}
