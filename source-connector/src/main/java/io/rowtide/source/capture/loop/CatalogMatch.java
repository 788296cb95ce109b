package io.rowtide.source.capture.loop;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.capture.client.SourceClient;
import io.rowtide.source.capture.hold.TableHolds;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.catalog.TableColumns;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** One check of the catalog, set against the captured tables: which go on, and which are held. */
final class CatalogMatch<T extends SourceTable> {
  private final CapturedTables tables;
  private final Set<TableId> listed = new LinkedHashSet<>();
  private final Map<CapturedTable, T> capturable = new LinkedHashMap<>();

  /** A new table joins here, even if it is held, so that the checkpoint says it is not current. */
  CatalogMatch(
      CapturedTables tables,
      SourceClient source,
      List<? extends T> found,
      Problems problems,
      long now)
      throws SQLException {
    this.tables = tables;
    TableHolds holds = tables.holds();
    Problems general = problems.withoutFaults();
    holds.followProblems(general, now);
    found.forEach(table -> listed.add(table.shape().table()));
    List<Fault> faults = new ArrayList<>(problems.faults().stream().map(this::respelt).toList());
    faults.forEach(fault -> listed.add(Objects.requireNonNull(fault.table())));
    for (CapturedTable table : tables.all()) {
      if (!general.isEmpty()) {
        listed.add(table.id());
      } else if (!listed.contains(table.id())
          && tables.isChosen(table)
          && table.chain().seq() > 1) {
        Optional<Fault> denied = source.whyInvisible(table.id());
        denied.ifPresent(faults::add);
        denied.ifPresent(fault -> listed.add(table.id()));
      }
    }
    List<TableColumns> catalog = found.stream().map(SourceTable::allColumns).toList();
    tables.guard().requireNoIdleRule(catalog, faults, table -> columnsOf(source, table));
    List<Fault> doubts = tables.guard().check(catalog, listed);
    holds.failIfChosen(doubts);
    faults.addAll(doubts);
    holds.followFaults(faults, now);
    listed.forEach(tables::join);
    for (T table : found) {
      TableId id = table.shape().table();
      if (tables.guard().hasPassed(id) && !holds.holds(id, now)) {
        capturable.put(tables.get(id), table);
      }
    }
  }

  private static Optional<List<String>> columnsOf(SourceClient source, TableId held)
      throws SQLException {
    return source.whyInvisible(held).isPresent()
        ? Optional.empty()
        : Optional.of(source.columnNames(held));
  }

  /** A table that is gone is named as the config has it, which may be in another letter case. */
  private Fault respelt(Fault fault) {
    TableId named = Objects.requireNonNull(fault.table());
    if (tables.has(named)) {
      return fault;
    }
    return tables.all().stream()
        .map(CapturedTable::id)
        .filter(id -> !listed.contains(id) && id.toString().equalsIgnoreCase(named.toString()))
        .findFirst()
        .map(id -> new Fault(fault.kind(), id, fault.cause(), fault.remedies()))
        .orElse(fault);
  }

  /** Whether a table is captured or held. Any other has been dropped, renamed or left out. */
  boolean lists(TableId table) {
    return listed.contains(table);
  }

  Map<CapturedTable, T> capturable() {
    return capturable;
  }
}
