package io.rowtide.source.catalog;

import static io.rowtide.source.settings.SourceSettings.KEY_COLUMNS;
import static io.rowtide.source.settings.SourceSettings.TABLES;
import static io.rowtide.source.settings.SourceSettings.TABLES_EXCLUDE;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.source.capture.emit.Topics;
import io.rowtide.source.capture.masking.RuleValidator;
import io.rowtide.source.capture.masking.TransformSequence;
import io.rowtide.source.capture.offset.OffsetSize;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the settings say about a database's tables. */
public final class TableSelection {

  private final Settings settings;
  private final CaptureKind captureKind;
  private final Set<TableId> queries;
  private final List<TablePattern> include;
  private final List<TablePattern> exclude;
  private final TransformSequence transforms;

  public TableSelection(Settings settings, CaptureKind captureKind) {
    this(settings, captureKind, Set.of());
  }

  /** The queries are names that stand for a user's SQL, even where a table has the same. */
  public TableSelection(Settings settings, CaptureKind captureKind, Set<TableId> queries) {
    this.settings = settings;
    this.captureKind = captureKind;
    this.queries = queries;
    include = settings.get(TABLES);
    exclude = settings.get(TABLES_EXCLUDE);
    transforms = new TransformSequence(settings);
  }

  /** Whether a pattern includes it, even if another excludes it. */
  public boolean mentions(TableId table) {
    return TablePattern.anyMatches(include, table);
  }

  /** Rowtide's own tables, such as a sink's ledger, are never chosen. */
  public boolean chooses(TableId table) {
    return mentions(table)
        && !table.name().startsWith("_rowtide_")
        && !excludes(table)
        && queries.stream().noneMatch(query -> query.toString().equalsIgnoreCase(table.toString()));
  }

  public CaptureKind captureKind() {
    return captureKind;
  }

  /** A glob passes views over, since each needs a key of its own. */
  public boolean takesView(TableId view) {
    return captureKind == CaptureKind.QUERY && namesOutright(view);
  }

  public boolean excludes(TableId table) {
    return TablePattern.anyMatches(exclude, table);
  }

  public boolean namesOutright(TableId table) {
    return include.stream().anyMatch(pattern -> !pattern.isGlob() && pattern.matches(table));
  }

  /**
   * The table's key and excluded columns if it can be captured; else nothing, and the problems say
   * why.
   *
   * @param naturalKey what the catalog offers, if the user declares none
   * @param faults what else the engine holds against the table
   */
  Optional<ColumnChoice> chooseColumns(
      TableId table,
      List<String> columns,
      List<String> naturalKey,
      Function<List<String>, Optional<TableRefusal>> keyFault,
      List<TableRefusal> faults,
      Problems problems) {
    Problems found = new Problems();
    ColumnChoice choice = ColumnChoice.of(settings, table, columns, naturalKey, found);
    if (found.isEmpty()) {
      String setting =
          settings.get(KEY_COLUMNS, table).isEmpty() ? TABLES.key() : keySetting(table);
      keyFault.apply(choice.key()).ifPresent(fault -> fault.addTo(found, setting, table));
      faults.forEach(fault -> fault.addTo(found, TABLES.key(), table));
      transforms.trace(table, columns, choice.key()).refuseNamesakes(settings, found);
    }
    problems.addAll(found);
    return found.isEmpty() ? Optional.of(choice) : Optional.empty();
  }

  /** The same for the result of a user's SQL, of which the catalog knows nothing. */
  public Optional<ColumnChoice> chooseQueryColumns(
      TableId table, List<String> columns, Problems problems) {
    List<TableRefusal> faults =
        columns.stream()
            .distinct()
            .filter(name -> Collections.frequency(columns, name) > 1)
            .map("its query gives two columns the name %s."::formatted)
            .map(reason -> TableRefusal.manual(reason, "rename one with AS"))
            .toList();
    return chooseColumns(table, columns, List.of(), key -> Optional.empty(), faults, problems);
  }

  /**
   * Checks tables that the settings alone name, given the columns of those that are no queries.
   * Returns the tables that it refuses.
   */
  public Set<TableId> checkNamed(
      Map<TableId, List<String>> columns, boolean validating, Problems problems) {
    if (validating) {
      checkNames(include.stream().map(TablePattern::spelled).toList(), columns, problems);
    }
    return check(columns.keySet(), columns.keySet(), problems);
  }

  String keySetting(TableId table) {
    return settings.keyOf(KEY_COLUMNS, table);
  }

  /**
   * Reports what holds a table of a running connector: a named table that is gone, or two tables on
   * one topic. Returns the tables that it refuses.
   */
  Set<TableId> check(Collection<TableId> tables, Collection<TableId> chosen, Problems problems) {
    List<TableId> existing = withQueries(tables);
    reportUnmatched(TABLES, include.stream().filter(p -> !p.isGlob()).toList(), existing, problems);
    // Kafka takes dots and underscores in topic names for the same character.
    Map<String, TableId> byTopic = new HashMap<>();
    Set<TableId> refused = new HashSet<>();
    Topics topics = new Topics(settings);
    for (TableId table : withQueries(chosen)) {
      TableId other = byTopic.putIfAbsent(topics.of(table).replace('.', '_'), table);
      if (other != null) {
        TableRefusal.manual(
                "Kafka cannot tell its topic from that of %s.".formatted(other),
                "capture it with another connector and prefix")
            .addTo(problems, TABLES.key(), table);
        refused.add(table);
      }
    }
    return refused;
  }

  /**
   * Reports names that match nothing. Only validation does, since a running connector may outlive a
   * table.
   */
  void checkNames(
      Collection<TableId> tables, Map<TableId, List<String>> columns, Problems problems) {
    List<TableId> existing = withQueries(tables);
    List<TableId> chosen = withQueries(columns.keySet());

    RuleValidator rules = new RuleValidator(settings, chosen, withRowIds(columns));
    OffsetSize.checkRoom(columns, rules::hidesIn, problems);
    rules.checkNames(problems);
    // A query's columns are not known yet.
    if (queries.isEmpty()) {
      rules.checkHiding(problems);
    }
    reportUnmatched(TABLES, include, existing, problems);
    reportUnmatched(
        TABLES_EXCLUDE,
        exclude.stream().filter(p -> !p.isGlob() && !namesOutright(p.spelled())).toList(),
        existing,
        problems);
    if (chosen.isEmpty() && existing.stream().anyMatch(this::mentions)) {
      problems.add(TABLES_EXCLUDE, "tables.exclude leaves no table to capture. Narrow it.");
    }
    for (Map.Entry<String, String> override : settings.overriddenTables().entrySet()) {
      String key = override.getKey();
      String name = override.getValue();
      if (chosen.stream().noneMatch(table -> table.toString().equalsIgnoreCase(name))) {
        problems.add(
            key,
            "%s is for %s, which is not a captured table. Correct the name, or remove the setting."
                .formatted(key, name));
      }
    }
  }

  /** Query capture may give a table's events an id as well. */
  private Map<TableId, List<String>> withRowIds(Map<TableId, List<String>> columns) {
    Map<TableId, List<String>> all = new LinkedHashMap<>(columns);
    if (captureKind == CaptureKind.QUERY) {
      all.replaceAll(
          (table, names) -> Stream.concat(names.stream(), Stream.of(Column.ROW_ID)).toList());
    }
    return all;
  }

  private List<TableId> withQueries(Collection<TableId> tables) {
    return Stream.concat(tables.stream(), queries.stream()).distinct().toList();
  }

  private void reportUnmatched(
      Setting<?> setting,
      List<TablePattern> patterns,
      Collection<TableId> existing,
      Problems problems) {
    for (TablePattern pattern : patterns) {
      boolean leftOut = setting.equals(TABLES) && !pattern.isGlob() && excludes(pattern.spelled());
      if (!leftOut && existing.stream().noneMatch(pattern::matches)) {
        List<String> examples = existing.stream().limit(5).map(TablePattern::naming).toList();
        String cause =
            "'%s' in %s matches no table (%s) that the user can see. %s"
                .formatted(
                    pattern,
                    setting.key(),
                    captureKind == CaptureKind.QUERY ? "a glob takes no view" : "a view is not one",
                    examples.isEmpty()
                        ? "The user sees no table at all."
                        : "There are, for example: " + String.join(", ", examples) + ".");
        Remedy remedy =
            Remedy.of(RemedyStep.manual("correct or remove it, or grant SELECT on the table"));
        TableId table = pattern.isGlob() ? null : pattern.spelled();
        Fault fault = Fault.of(FaultKind.NOT_CAPTURABLE, table, cause, remedy);
        if (table == null) {
          problems.add(setting, fault.message());
        } else {
          problems.add(setting.key(), fault);
        }
      }
    }
  }
}
