package io.rowtide.sink.store;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.StreamPartition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A store that keeps its mirrors in lists, in every write mode. A row maps names to cells. */
public final class MemoryStore implements MirrorStore {
  public final Map<TableId, TargetTable> tables;
  public final Map<TableId, List<Map<String, Object>>> rows;
  public Optional<IndexStore> indexes = Optional.empty();
  private final MemoryRows writer;
  private final Map<TableId, Map<StreamPartition, LedgerEntry>> ledger;
  private final Map<TableId, Map<Integer, List<SchemaColumn>>> shapes;
  private final Optional<Shard> shard;

  public MemoryStore() {
    tables = new HashMap<>();
    rows = new HashMap<>();
    writer = new MemoryRows();
    ledger = new HashMap<>();
    shapes = new HashMap<>();
    shard = Optional.empty();
  }

  private MemoryStore(MemoryStore other, Optional<Shard> shard) {
    tables = other.tables;
    rows = other.rows;
    indexes = other.indexes;
    writer = other.writer;
    ledger = other.ledger;
    shapes = other.shapes;
    this.shard = shard;
  }

  @Override
  public MirrorStore forShard(Optional<Shard> other) {
    return other.equals(shard) ? this : new MemoryStore(this, other);
  }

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
    return ledger.values().stream().flatMap(entries -> entries.values().stream()).toList();
  }

  @Override
  public MirrorState state(TableId id) {
    List<LedgerEntry> entries =
        ledger.getOrDefault(id, Map.of()).values().stream()
            .filter(entry -> shard.isEmpty() || shard.get().value().equals(entry.stream().name()))
            .toList();
    return new MirrorState(
        id,
        tables.get(id),
        "",
        own(id).isEmpty(),
        entries,
        shapes.getOrDefault(ofShard(id), Map.of()),
        shard);
  }

  @Override
  public boolean hasRow(TableId id, RowPredicate filter) {
    return switch (filter.test()) {
      case EQUALS -> false;
      case NOT_NULL -> own(id).stream().anyMatch(row -> row.get(filter.column()) != null);
      default -> !own(id).isEmpty();
    };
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
    tables.put(
        expected.id(),
        new TargetTable(
            expected.id(), columns, key.columns().isEmpty() ? List.of() : List.of(key)));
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
      own(id).forEach(row -> copy.add(new HashMap<>(row)));
      for (WriteStep step : writes.rows().steps()) {
        if (step instanceof WriteStep.SweepRange sweep && sweep.sweep().range() == null) {
          return new Outcome.RangeUnknown();
        } else if (!writer.take(step, ofShard(id), copy, writes.rows().schema())) {
          return new Outcome.RowMissing();
        }
      }
      rows.get(id).stream().filter(row -> !isOwn(row)).forEach(copy::add);
      rows.put(id, copy);
    }
    MirrorState next =
        now.after(writes.checksRows() ? writes.withRows(!state(id).empty()) : writes);
    for (LedgerEntry entry : next.entries()) {
      ledger.computeIfAbsent(id, unused -> new LinkedHashMap<>()).put(entry.stream(), entry);
    }
    shapes.put(ofShard(id), next.shapes());
    return new Outcome.Committed(state(id));
  }

  private List<Map<String, Object>> own(TableId id) {
    return rows.getOrDefault(id, List.of()).stream().filter(this::isOwn).toList();
  }

  private boolean isOwn(Map<String, Object> row) {
    return shard.isEmpty() || shard.get().value().equals(row.get(shard.get().column()));
  }

  /** A name for what each shard has for itself. */
  private TableId ofShard(TableId id) {
    return new TableId(id.schema(), id.name() + shard.map(each -> "/" + each.value()).orElse(""));
  }
}
