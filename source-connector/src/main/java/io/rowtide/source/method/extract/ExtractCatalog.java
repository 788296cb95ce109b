package io.rowtide.source.method.extract;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.method.extract.spool.Extract;
import io.rowtide.source.method.extract.spool.ExtractException;
import io.rowtide.source.method.query.QueryTable;
import io.rowtide.source.method.query.plan.PollingCatalog;
import io.rowtide.source.method.query.plan.PollingPlan;
import io.rowtide.source.method.query.plan.PollingPlanner;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Describes each table by its latest extraction. */
final class ExtractCatalog implements PollingCatalog {
  private final ExtractSource source;
  private final Settings settings;
  private final Map<TableId, TableExtraction> tables = new LinkedHashMap<>();

  ExtractCatalog(ExtractSource source, Function<TableId, List<String>> stored) {
    this.source = source;
    settings = source.settings();
    for (TableId table : ExtractSettings.tables(settings)) {

      tables.put(table, new TableExtraction(source, table, stored.apply(table)));
    }
  }

  @Override
  public List<PollingPlan> find(Problems problems, boolean validating) {
    if (settings.get(SourceSettings.TABLES).stream().anyMatch(TablePattern::isGlob)) {
      problems.add(
          SourceSettings.TABLES,
          "This source has no tables for a glob to match. Give each table a name, such as staging.orders.");
      return List.of();
    }
    List<PollingPlan> plans = new ArrayList<>();
    Map<TableId, List<String>> columns = new LinkedHashMap<>();
    tables.forEach(
        (table, extraction) -> {
          Problems own = new Problems();
          source.type().check(settings, table, own);
          try {
            if (own.isEmpty()) {
              Extract extract = extraction.describe();
              columns.put(table, extract.names());
              plan(table, extraction, extract, own).ifPresent(plans::add);
            }
          } catch (ExtractException failure) {
            // A folder whose files are taken away once they are loaded is often empty.
            if (validating
                && extraction.keepsLoadedRows()
                && failure.is(ExtractException.Cause.NO_DATA)) {
              problems.advise(SourceSettings.TABLES, failure.refusal().faultOf(table).message());
            } else {
              failure.refusal().addTo(own, SourceSettings.TABLES.key(), table);
            }
          }
          problems.addAll(own);
        });
    Set<TableId> unread = new HashSet<>(tables.keySet());
    unread.removeAll(columns.keySet());
    Set<TableId> clashing =
        new TableSelection(settings, CaptureKind.QUERY, unread)
            .checkNamed(columns, validating, problems);
    plans.removeIf(plan -> clashing.contains(plan.id()));
    return plans;
  }

  private Optional<PollingPlan> plan(
      TableId table, TableExtraction extraction, Extract extract, Problems problems) {
    return source
        .selection()
        .chooseQueryColumns(table, extract.names(), problems)
        .map(
            choice ->
                new QueryTable(
                    extract.rows(choice),
                    TableColumns.named(table, extract.namesForRenames(), choice.key()),
                    null,
                    Map.of(),
                    extraction))
        .flatMap(
            found ->
                PollingPlanner.plan(
                    settings, found, extraction.mode(), source.clockMicros(), problems));
  }

  @Override
  public boolean takeChanged() {
    boolean changed = false;
    for (TableExtraction extraction : tables.values()) {
      changed |= extraction.collect();
    }
    return changed;
  }

  @Override
  public void held(TableId table) {
    Optional.ofNullable(tables.get(table)).ifPresent(TableExtraction::retry);
  }

  @Override
  public void prepareReading(Predicate<TableId> chosen) {
    tables.forEach(
        (table, extraction) -> {
          Problems own = new Problems();
          source.type().check(settings, table, own);
          if (chosen.test(table) && own.isEmpty()) {
            extraction.extractNow();
          }
        });
  }

  /** Empty if the table cannot be described. */
  Optional<Extract> latest(TableId table) {
    try {
      TableExtraction extraction = tables.get(table);
      return extraction == null ? Optional.empty() : Optional.of(extraction.describe());
    } catch (ExtractException held) {
      return Optional.empty();
    }
  }

  void abandon() {
    tables.values().forEach(TableExtraction::abandon);
  }
}
