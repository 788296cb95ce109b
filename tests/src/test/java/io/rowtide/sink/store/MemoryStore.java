package io.rowtide.sink.store;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.ledger.LedgerEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A store that keeps its mirrors in lists, in every write mode. A row maps names to cells. */
public final class MemoryStore implements MirrorStore {
  public final Map<TableId, TargetTable> tables = new HashMap<>();
  public final Map<TableId, List<Map<String, Object>>> rows = new HashMap<>();
  public Optional<IndexStore> indexes = Optional.empty();
  private final MemoryRows writer = new MemoryRows();
  private final Map<TableId, MirrorState> ledger = new HashMap<>();

  @Override
  public NamingRules names() {
    return new NamingRules(64, Set.of(), Set.of());
  }

  @Override
  public TypeRules types() {
    return type -> type.kind().name();
  }

  @Override
  public List<String> statements(TargetRemedy remedy) {
    return List.of(remedy.toString());
  }

  @Override
  public Optional<IndexStore> indexes() {
    return indexes;
  }

  @Override
  public Optional<String> currentSchema() {
    return Optional.of("memory");
  }

  @Override
  public List<LedgerEntry> ledger(String schema) {
    return ledger.values().stream().flatMap(state -> state.entries().stream()).toList();
  }

  @Override
  public MirrorState state(TableId id) {
    var old = ledger.getOrDefault(id, new MirrorState(id, null, "", true, List.of(), Map.of()));
    boolean empty = rows.getOrDefault(id, List.of()).isEmpty();
    return new MirrorState(id, tables.get(id), "", empty, old.entries(), old.shapes());
  }

  @Override
  public boolean hasRow(TableId id, RowPredicate filter) {
    return !rows.get(id).isEmpty() && filter.test() != RowPredicate.Test.EQUALS;
  }

  @Override
  public Outcome alter(MirrorState expected, LedgerEntry holder, AlterationPlan plan) {
    if (!state(expected.id()).entries().contains(holder)) {
      return new Outcome.Conflict();
    }
    TargetTable table = plan.table();
    for (Alteration each : plan.all(Alteration.Action.RENAME_COLUMN)) {
      table = table.renamed(Map.of(each.column(), each.argument()));
      rows.get(expected.id()).forEach(row -> row.put(each.argument(), row.remove(each.column())));
    }
    var columns = new HashMap<>(table.columns());
    for (MirrorColumn each : plan.schema().columns()) {
      if (!plan.has(Alteration.Action.RENAME_COLUMN)) {
        columns.putIfAbsent(each.name(), new TargetTable.Column(each.declaration(), "", false));
      }
    }
    var key = new TargetTable.Key("key", Set.copyOf(plan.schema().tableKey()), true);
    tables.put(expected.id(), new TargetTable(expected.id(), columns, List.of(key)));
    rows.putIfAbsent(expected.id(), List.of());
    return new Outcome.Committed(state(expected.id()));
  }

  @Override
  public Outcome commit(MirrorState expected, Writes writes) {
    TableId id = expected.id();
    MirrorState now = state(id);
    if (!now.entries().equals(expected.entries()) || now.empty() != expected.empty()) {
      return new Outcome.Conflict();
    } else if (writes.rows() != null) {
      List<Map<String, Object>> copy = new ArrayList<>();
      rows.get(id).forEach(row -> copy.add(new HashMap<>(row)));
      for (WriteStep step : writes.rows().steps()) {
        if (step instanceof WriteStep.SweepRange sweep && sweep.sweep().range() == null) {
          return new Outcome.RangeUnknown();
        } else if (!writer.take(step, id, copy, writes.rows().schema())) {
          return new Outcome.RowMissing();
        }
      }
      rows.put(id, copy);
    }
    ledger.put(id, now.after(writes.checksRows() ? writes.withRows(!state(id).empty()) : writes));
    return new Outcome.Committed(state(id));
  }
}
