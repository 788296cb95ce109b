package io.rowtide.sink.apply.drift;

import static io.rowtide.sink.settings.SinkSettings.DRIFT_POLICY;

import io.rowtide.core.change.Shape;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.TransformState;
import io.rowtide.sink.settings.DriftPolicy;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.Alteration.Action;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.CellMove;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.RowWrites;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.store.WriteStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The planner of one shard of a shared mirror, which has the union of its shards' columns. It adds
 * and widens columns, which no other shard minds. Where a mirror of its own would have a column
 * renamed or dropped, it moves or leaves this shard's values.
 */
public final class ShardPlanner implements MirrorPlanner {
  private final MirrorStore store;
  private final MirrorState state;
  private final DriftContext context;
  private final DriftPolicy policy;
  private final TypeRules types;
  private final TargetTable table;
  private final ShardColumns columns;
  private final MirrorSchema wanted;
  private final SchemaDifference difference;
  private final ShardFaults faults;

  /** Takes the shard's store and state. */
  public ShardPlanner(
      MirrorStore store, MirrorState state, DriftContext context, Shape shape, Settings settings)
      throws StoreException {
    this.store = store;
    this.state = state;
    this.context = context;
    policy = settings.get(DRIFT_POLICY, shape.table());
    types = store.types();
    TargetTable found = state.table();
    MirrorSchema plain =
        MirrorSchema.of(shape, settings, store.names(), types, found, state.shard());
    table =
        found == null
            ? new TargetTable(state.id(), Map.of(), List.of())
            : plain.respell(found, store.names());
    // With no row, a shard has no value to lose or to move.
    List<SchemaColumn> recorded = state.empty() ? List.of() : state.recorded(context.version());
    columns = new ShardColumns(store, table, recorded, plain, context);
    wanted =
        RescuePlanner.plan(plain, found == null ? null : table, columns.staying, policy, types)
            .keeping(columns.departed.stream().map(column -> column.asDropped(true)).toList());
    difference = SchemaDifference.between(table, columns.staying, wanted, types);
    faults = new ShardFaults(store, table, wanted);
  }

  @Override
  public @Nullable TargetTable table() {
    return state.table() == null ? null : table;
  }

  @Override
  public MirrorSchema schema() {
    return wanted;
  }

  @Override
  public int version() {
    return state.versionOf(wanted.recorded(), context.version());
  }

  /** The values move in the transaction that records their new places, and so exactly once. */
  @Override
  public Optional<RowWrites> toRecord() {
    if (columns.moves().isEmpty() || renames().isPresent()) {
      return Optional.empty();
    }
    List<CellMove> moves = ShardColumns.ordered(columns.moves()).orElseThrow();
    return Optional.of(
        new RowWrites(
            table,
            wanted.onlyVersion(columns.after(moves)),
            List.of(new WriteStep.Move(moves)),
            false));
  }

  /** The alterations that give the moving values room. */
  @Override
  public Optional<AlterationPlan> renames() {
    if (state.table() == null) {
      return Optional.empty();
    } else if (keyDiffers()) {
      throw faults.otherKey(columns.renamed);
    } else if (!columns.possiblyRenamed().isEmpty()) {
      throw faults.possibleRename(columns);
    }
    List<CellMove> moves = columns.moves();
    Optional<List<CellMove>> order = ShardColumns.ordered(moves);
    if (order.isEmpty() || columns.renamed.entrySet().stream().anyMatch(this::changesType)) {
      throw faults.unmovable(moves);
    }
    MirrorSchema roomy = wanted;
    List<Alteration> room = new ArrayList<>();
    for (CellMove move : moves) {
      if (!move.clears() && wanted.cells().stream().noneMatch(it -> it.name().equals(move.to()))) {
        roomy = roomy.withSpare(move.to(), columns.typeOf(move.from()));
      }
      room.addAll(roomFor(move));
    }
    AlterationPlan plan = new AlterationPlan(table, roomy, room);
    // Partitions reach the change each in its own time, and the values can move only once.
    if ((context.shared() || !follows()) && !moves.stream().allMatch(CellMove::clears)) {
      throw columns.canBeScripted(moves)
          ? faults.toMove(plan, order.get(), context.shared())
          : faults.unmovable(moves);
    }
    return Optional.of(plan).filter(unused -> !room.isEmpty());
  }

  @Override
  public AlterationPlan plan(TransformState transforms) {
    if (state.table() == null) {
      return planOf(List.of(new Alteration(Action.CREATE_TABLE)));
    }
    DriftContext latest = context.with(transforms);
    refuseDepartures(latest);
    if (!difference.lost().isEmpty()) {
      throw faults.lost(difference.lost());
    }
    List<Alteration> plan = new ArrayList<>();
    difference.added().forEach(each -> plan.add(new Alteration(Action.ADD_COLUMN, each.name())));
    boolean needsConsent = !difference.added().stream().allMatch(it -> wanted.isOwn(it.name()));
    for (MirrorColumn column : difference.narrow()) {
      if (latest.exposed().contains(column.name())) {
        plan.add(retyping(column, transforms));
      } else {
        plan.add(widening(column));
        needsConsent = true;
      }
    }
    difference.unfilled().forEach(name -> plan.add(new Alteration(Action.ALLOW_NULL, name)));
    // A constraint on a column that this shard never had is the user's own.
    boolean freesOthers =
        !columns.departed.stream()
            .map(SchemaColumn::mirrorName)
            .toList()
            .containsAll(difference.unfilled());
    if ((needsConsent && !follows()) || freesOthers) {
      throw faults.toAlter(planOf(plan), difference);
    }
    new DriftFaults(table, wanted, store::statements).refuseUniqueIndexes(table);
    return planOf(plan);
  }

  /** Only events can prove a rename, so this takes a likely one for proved, and says so. */
  @Override
  public List<String> preview() {
    List<CellMove> likely = columns.likelyRenames();
    if (follows() && !likely.isEmpty() && !keyDiffers()) {
      List<String> script = new ArrayList<>(List.of("-- if the source proves the rename"));
      script.addAll(faults.renaming(likely));
      return script;
    }
    return store.statements(renames().orElseGet(() -> plan(context.transforms())));
  }

  private boolean follows() {
    return policy == DriftPolicy.EVOLVE || policy == DriftPolicy.AUTO_ADD;
  }

  private boolean keyDiffers() {
    return wanted.tableKey().isEmpty()
        ? table.keys().stream()
            .anyMatch(
                key -> key.primary() && !key.columns().equals(Set.of(MetadataColumns.STAND_IN_KEY)))
        : difference.keyDiffers();
  }

  private boolean changesType(Map.Entry<SchemaColumn, SchemaColumn> rename) {
    String old = rename.getKey().mirrorType();
    String next = rename.getValue().mirrorType();
    return !next.equals(old) && !types.widens(next, old);
  }

  private List<Alteration> roomFor(CellMove move) {
    List<Alteration> room = new ArrayList<>();
    if (!move.clears() && !table.columns().containsKey(move.to())) {
      room.add(new Alteration(Action.ADD_COLUMN, move.to()));
    }
    difference.narrow().stream()
        .filter(column -> column.name().equals(move.to()))
        .forEach(column -> room.add(widening(column)));
    if (difference.unfilled().contains(move.from())) {
      room.add(new Alteration(Action.ALLOW_NULL, move.from()));
    }
    return room;
  }

  /** A column that leaves may have been hidden, and then its values must not stay. */
  private void refuseDepartures(DriftContext latest) {
    List<String> departed = columns.departed.stream().map(SchemaColumn::mirrorName).toList();
    List<String> exposed = departed.stream().filter(latest.exposed()::contains).toList();
    if (!exposed.isEmpty()) {
      throw faults.hidden(exposed);
    }
    List<String> fresh =
        columns.departed.stream()
            .filter(column -> !column.dropped())
            .map(SchemaColumn::mirrorName)
            .toList();
    Optional<String> doubt = latest.doubtOfDrop();
    if (!fresh.isEmpty() && (doubt.isPresent() || policy == DriftPolicy.BLOCK_AND_ALERT)) {
      throw faults.departed(fresh, doubt);
    }
  }

  private Alteration retyping(MirrorColumn column, TransformState transforms) {
    if (transforms.pending().stream().anyMatch(it -> it.stage() == HiddenColumn.Stage.UNFIT)) {
      throw faults.hidden(List.of(column.name()));
    }
    return new Alteration(Action.RETYPE_COLUMN, column.name());
  }

  /**
   * The alteration to a type that holds every shard's values.
   *
   * @throws TableBlockedException if there is none, or values may have been cut
   */
  private Alteration widening(MirrorColumn column) {
    String wider =
        types
            .wider(columns.typeOf(column.name()), column)
            .filter(type -> suitsOthers(type, column))
            .orElseThrow(() -> faults.otherType(column));
    Alteration widening = new Alteration(Action.WIDEN_COLUMN, column.name(), wider);
    if (DriftRepair.wasNarrowed(column, columns.staying, wanted)) {
      throw faults.narrowed(widening);
    } else if (context.shared() && column.inKey()) {
      throw faults.toAlter(planOf(List.of(widening)), difference);
    }
    return widening;
  }

  /** A wider type can pad old values otherwise, and so not fit the shards that have the old. */
  private boolean suitsOthers(String wider, MirrorColumn column) {
    Kind kind = column.type().kind();
    ColumnType old =
        kind == Kind.STRING || kind == Kind.BYTES ? ColumnType.of(kind) : column.type();
    return types.holds(
        wider, new MirrorColumn(column.name(), old, columns.typeOf(column.name()), false));
  }

  private AlterationPlan planOf(List<Alteration> alterations) {
    return new AlterationPlan(table, wanted, alterations);
  }
}
