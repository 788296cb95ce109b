package io.rowtide.source.method.query.plan;

import static io.rowtide.source.method.query.QuerySettings.BACKFILL_RANGE;
import static io.rowtide.source.method.query.QuerySettings.DELETES;
import static io.rowtide.source.method.query.QuerySettings.DELETES_COLUMN;
import static io.rowtide.source.method.query.QuerySettings.POLL_INTERVAL;
import static io.rowtide.source.method.query.QuerySettings.QUERY;
import static io.rowtide.source.method.query.QuerySettings.REFRESH_RANGE;
import static io.rowtide.source.method.query.QuerySettings.SCHEDULE;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.QuerySettings.Deletes;
import io.rowtide.source.method.query.QuerySettings.Mode;
import io.rowtide.source.method.query.QuerySource;
import io.rowtide.source.method.query.QueryTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the plans for a source's tables, views and queries. */
public final class PollingPlans implements PollingCatalog {
  /** What a table must have for a setting to apply to it, and how to write that. */
  private record Prerequisite(Setting<?> setting, String text, Predicate<PollingPlan> isMet) {}

  private static final List<Prerequisite> PREREQUISITES =
      List.of(
          new Prerequisite(
              REFRESH_RANGE, "mode=full_refresh", plan -> plan.mode() == Mode.FULL_REFRESH),
          new Prerequisite(
              BACKFILL_RANGE, "mode=incremental", plan -> plan.mode() == Mode.INCREMENTAL),
          new Prerequisite(
              DELETES_COLUMN, "deletes=soft", plan -> plan.get(DELETES) == Deletes.SOFT),
          new Prerequisite(
              POLL_INTERVAL, "schedule=interval", plan -> plan.get(SCHEDULE).isInterval()));

  private final Settings settings;
  private final QuerySource source;

  /** Describing a query takes locks, so it is done again only when a read has found a change. */
  private final Map<TableId, QueryTable> queries = new HashMap<>();

  public PollingPlans(Settings settings, QuerySource source) {
    this.settings = settings;
    this.source = source;
  }

  @Override
  public void outdate() {
    queries.clear();
  }

  @Override
  public void checkIndex(PollingPlan plan, Problems problems) throws SQLException {
    plan.checkIndex(source.database(), problems);
  }

  @Override
  public List<PollingPlan> find(Problems problems, boolean validating) throws SQLException {
    if (!settings.get(QUERY).isEmpty()) {
      problems.add(
          QUERY,
          "A query needs a name. Set it as table.<schema>.<name>.query, and list <schema>.<name> in tables.");
    }
    List<QueryTable> tables = new ArrayList<>(source.tables(problems, validating));
    TableSelection selection = QuerySettings.selection(settings);
    for (TableId name : QuerySettings.queries(settings)) {
      if (!selection.mentions(name)) {
        problems.add(
            Settings.overrideKey(QUERY, name),
            "The query %s is not in tables. Add it there.".formatted(name));
      } else if (!selection.excludes(name)) {
        describe(name, problems).ifPresent(tables::add);
      }
    }
    List<PollingPlan> plans = new ArrayList<>();
    for (QueryTable table : tables) {
      Mode mode = settings.get(QuerySettings.MODE, table.rows().shape().table());
      PollingPlanner.plan(settings, table, mode, source.clockMicros(), problems)
          .ifPresent(plans::add);
    }
    if (validating && problems.isEmpty()) {
      PREREQUISITES.forEach(prerequisite -> checkUse(prerequisite, plans, problems));
    }
    return plans;
  }

  private Optional<QueryTable> describe(TableId name, Problems problems) throws SQLException {
    try {
      if (!queries.containsKey(name)) {
        source
            .query(name, settings.get(QUERY, name), problems)
            .ifPresent(query -> queries.put(name, query));
      }
    } catch (SQLException failure) {
      refuseSql(settings, QUERY, name, source.database(), failure, problems);
    }
    return Optional.ofNullable(queries.get(name));
  }

  /** Blames a user's SQL for a failure, unless that is an outage. */
  public static void refuseSql(
      Settings settings,
      Setting<String> sql,
      TableId table,
      Database database,
      SQLException failure,
      Problems problems)
      throws SQLException {
    if (database.isTransient(failure)) {
      throw failure;
    }
    String key = settings.keyOf(sql, table);
    TableRefusal.of("the SQL that it is given fails: " + database.describe(failure))
        .or(sql, "<corrected SQL>")
        .addTo(problems, key, table);
  }

  /** A setting that applies to no table would be ignored, and with it whatever the user meant. */
  private void checkUse(Prerequisite needed, List<PollingPlan> plans, Problems problems) {
    Setting<?> setting = needed.setting();
    Object unset = setting.parser().apply(Objects.requireNonNull(setting.fallback()));
    plans.stream()
        .filter(plan -> !unset.equals(plan.get(setting)))
        .collect(Collectors.groupingBy(plan -> settings.keyOf(setting, plan.id())))
        .forEach(
            (key, reached) -> {
              if (reached.stream().noneMatch(needed.isMet())) {
                problems.add(
                    key,
                    "%s has no effect without %s. Set that, or remove it."
                        .formatted(key, needed.text()));
              }
            });
  }
}
