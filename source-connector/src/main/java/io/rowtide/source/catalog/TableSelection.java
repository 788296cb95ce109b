package io.rowtide.source.catalog;

import static io.rowtide.source.settings.SourceSettings.KEY_COLUMNS;
import static io.rowtide.source.settings.SourceSettings.TABLES;
import static io.rowtide.source.settings.SourceSettings.TABLES_EXCLUDE;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.source.emit.Topics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the settings say about a database's tables. */
public final class TableSelection {
  /** Past this size, sorting the whole table for every chunk is too slow. */
  public static final int MOST_UNINDEXED_ROWS = 500_000;

  private final Settings settings;
  private final List<TablePattern> include;
  private final List<TablePattern> exclude;

  public TableSelection(Settings settings) {
    this.settings = settings;
    include = settings.get(TABLES);
    exclude = settings.get(TABLES_EXCLUDE);
  }

  /** Whether a pattern includes it, even if another excludes it. */
  public boolean mentions(TableId table) {
    return TablePattern.anyMatches(include, table);
  }

  /** Rowtide's own tables, such as a sink's ledger, are never chosen. */
  public boolean chooses(TableId table) {
    return mentions(table) && !table.name().startsWith("_rowtide_") && !excludes(table);
  }

  public boolean excludes(TableId table) {
    return TablePattern.anyMatches(exclude, table);
  }

  public boolean namesOutright(TableId table) {
    return include.stream().anyMatch(pattern -> !pattern.isGlob() && pattern.matches(table));
  }

  /** Why a table with no key is refused. */
  public static String keyless(TableId table, String quotedName) {
    return "it has no primary key, and no unique index on NOT NULL columns. Run: ALTER TABLE %s ADD PRIMARY KEY (<columns>); or name columns that identify a row in %s."
        .formatted(quotedName, Settings.overrideKey(KEY_COLUMNS, table));
  }

  /** A table's problem, with the remedy that every such problem has. */
  public static void refuse(Problems problems, String key, TableId table, String reason) {
    problems.add(
        key,
        "Cannot capture %s: %s Or add %s to %s."
            .formatted(table, reason, TablePattern.naming(table), TABLES_EXCLUDE.key()));
  }

  /**
   * The key that the user declared, in the columns' own letter case; an empty list if there is
   * none, and nothing if it is wrong.
   */
  public Optional<List<String>> declaredKey(
      TableId table, List<String> columns, Problems problems) {
    List<String> key = new ArrayList<>();
    for (String typed : settings.get(KEY_COLUMNS, table)) {
      Optional<String> column =
          columns.contains(typed)
              ? Optional.of(typed)
              : columns.stream().filter(typed::equalsIgnoreCase).findFirst();
      if (column.isEmpty()) {
        String reason =
            "%s names '%s', which is not among its columns %s. Correct it."
                .formatted(keySetting(table), typed, columns);
        refuse(problems, keySetting(table), table, reason);
        return Optional.empty();
      }
      key.add(column.get());
    }
    return Optional.of(key.stream().distinct().toList());
  }

  public void refuseUnindexed(Problems problems, TableId table, String createIndex) {
    refuse(
        problems,
        keySetting(table),
        table,
        "it is large, and no index holds the whole columns of its key in order, which a snapshot needs. Run: %s; or name other columns in %s."
            .formatted(createIndex, Settings.overrideKey(KEY_COLUMNS, table)));
  }

  public String keySetting(TableId table) {
    return settings.keyOf(KEY_COLUMNS, table);
  }

  /**
   * Reports what stops a running connector: a named table that is gone, or two tables on one topic.
   * Returns the tables that it refuses.
   */
  public Set<TableId> check(
      Collection<TableId> existing, Collection<TableId> chosen, Problems problems) {
    reportUnmatched(TABLES, include.stream().filter(p -> !p.isGlob()).toList(), existing, problems);
    // Kafka takes dots and underscores in topic names for the same character.
    Map<String, TableId> byTopic = new HashMap<>();
    Set<TableId> refused = new HashSet<>();
    Topics topics = new Topics(settings);
    for (TableId table : chosen) {
      TableId other = byTopic.putIfAbsent(topics.of(table).replace('.', '_'), table);
      if (other != null) {
        String reason =
            "Kafka cannot tell its topic from that of %s. Capture it with another connector and prefix."
                .formatted(other);
        refuse(problems, TABLES.key(), table, reason);
        refused.add(table);
      }
    }
    return refused;
  }

  /** What is a slip when a config is written, though a running connector can outlive a table. */
  public void checkForSlips(
      Collection<TableId> existing, Collection<TableId> chosen, Problems problems) {
    reportUnmatched(TABLES, include, existing, problems);
    reportUnmatched(
        TABLES_EXCLUDE, exclude.stream().filter(p -> !p.isGlob()).toList(), existing, problems);
    if (chosen.isEmpty() && existing.stream().anyMatch(this::mentions)) {
      problems.add(TABLES_EXCLUDE, "tables.exclude leaves no table to capture. Narrow it.");
    }
    settings
        .overriddenTables()
        .forEach(
            (key, name) -> {
              if (chosen.stream().noneMatch(table -> table.toString().equalsIgnoreCase(name))) {
                problems.add(
                    key,
                    "%s is for %s, which is not a captured table. Correct the name, or remove the setting."
                        .formatted(key, name));
              }
            });
  }

  private static void reportUnmatched(
      Setting<?> setting,
      List<TablePattern> patterns,
      Collection<TableId> existing,
      Problems problems) {
    for (TablePattern pattern : patterns) {
      if (existing.stream().noneMatch(pattern::matches)) {
        List<String> examples = existing.stream().limit(5).map(TablePattern::naming).toList();
        problems.add(
            setting,
            "'%s' in %s matches no table (a view is not one) that the user can see. Correct or remove it, or grant SELECT on the table. %s"
                .formatted(
                    pattern,
                    setting.key(),
                    examples.isEmpty()
                        ? "The user sees no table at all."
                        : "There are, for example: " + String.join(", ", examples) + "."));
      }
    }
  }
}
