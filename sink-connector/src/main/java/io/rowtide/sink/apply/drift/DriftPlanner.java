package io.rowtide.sink.apply.drift;

import static io.rowtide.sink.settings.SinkSettings.DRIFT_POLICY;

import io.rowtide.core.change.Shape;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.TransformState;
import io.rowtide.sink.settings.DriftPolicy;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.Alteration.Action;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.RowWrites;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TypeRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The planner of a mirror that is one table's alone, and so can follow that table's columns. */
public final class DriftPlanner implements MirrorPlanner {
  private final ShapeTransition.Inputs inputs;
  private final Function<AlterationPlan, List<String>> statements;
  private final DriftPolicy policy;
  private final MirrorSchema wanted;

  /** Null if the mirror is yet to be made. */
  private final @Nullable ShapeTransition transition;

  /** The mirror as it is. One that is yet to be made has no columns. */
  private final TargetTable found;

  /**
   * Plans for a mirror in a state.
   *
   * @param statements words a plan for a person, as {@link MirrorStore#statements} does
   */
  public DriftPlanner(
      NamingRules names,
      TypeRules types,
      Function<AlterationPlan, List<String>> statements,
      MirrorState state,
      DriftContext context,
      Shape shape,
      Settings settings) {
    inputs = new ShapeTransition.Inputs(names, types, state, context, shape, settings);
    this.statements = statements;
    policy = settings.get(DRIFT_POLICY, shape.table());
    TargetTable table = state.table();
    if (table == null) {
      transition = null;
      MirrorSchema plain = MirrorSchema.of(shape, settings, names, types, null, Optional.empty());
      wanted = RescuePlanner.plan(plain, null, List.of(), policy, types);
      found = new TargetTable(state.id(), Map.of(), List.of());
    } else {
      transition = ShapeTransition.of(inputs, table, policy);
      wanted = transition.wanted();
      found = wanted.respell(table, names);
    }
  }

  @Override
  public @Nullable TargetTable table() {
    return transition == null ? null : found;
  }

  @Override
  public MirrorSchema schema() {
    return wanted;
  }

  @Override
  public int version() {
    if (transition != null && transition.pastVersion().isPresent()) {
      return transition.pastVersion().getAsInt();
    }
    return inputs.state().versionOf(wanted.recorded(), inputs.context().version());
  }

  @Override
  public Optional<RowWrites> toRecord() {
    return Optional.ofNullable(transition)
        .flatMap(it -> it.moves().toRecord())
        .map(moved -> new RowWrites(found, wanted.onlyVersion(moved), List.of(), false));
  }

  @Override
  public Optional<AlterationPlan> renames() {
    if (transition == null) {
      return Optional.empty();
    } else if (transition.obstacle().isPresent()) {
      throw new DriftFaults(found, wanted, statements).nameTaken(transition.obstacle().get());
    }
    return Optional.of(transition.moves().next()).filter(next -> !next.isEmpty()).map(this::planOf);
  }

  @Override
  public AlterationPlan plan(TransformState transforms) {
    if (transition == null) {
      return planOf(List.of(new Alteration(Action.CREATE_TABLE)));
    }
    DriftContext context = inputs.context().with(transforms);
    boolean evolves = policy == DriftPolicy.EVOLVE;
    DriftRepair repair = new DriftRepair(inputs, transition, context, evolves);
    SchemaDifference difference = repair.difference();
    boolean onlyOwn = difference.added().stream().allMatch(added -> wanted.isOwn(added.name()));
    boolean approved =
        repair.onlyHides()
            && transforms.pending().stream()
                .noneMatch(column -> column.stage() == HiddenColumn.Stage.UNFIT);
    List<Alteration> plan = new ArrayList<>(transition.moves().all());
    if (evolves && repair.isLossless() && !repair.withoutHiding().isEmpty()) {
      plan.addAll(repair.withoutHiding());
    } else if (approved || (difference.onlyAdds() && (policy == DriftPolicy.AUTO_ADD || onlyOwn))) {
      plan.addAll(repair.alterations());
    } else if (found.isReplaceable() && transforms.pending().isEmpty()) {
      return planOf(List.of(new Alteration(Action.CREATE_TABLE)));
    } else {
      throw refusal(repair, context);
    }
    new DriftFaults(found, wanted, statements).refuseUniqueIndexes(transition.table());
    return planOf(plan);
  }

  /**
   * Only events can prove a rename, so under evolve this takes a likely one for proved, and says
   * so.
   */
  @Override
  public List<String> preview() {
    DriftContext context = inputs.context();
    if (renames().isEmpty() && transition != null && policy == DriftPolicy.EVOLVE) {
      DriftRepair repair = new DriftRepair(inputs, transition, context, true);
      Map<String, String> likely = repair.possibleRenames();
      DriftRepair renamed = repair.assuming(likely);
      if (!likely.isEmpty() && renamed.isLossless()) {
        List<Alteration> plan = new ArrayList<>();
        likely.forEach((from, to) -> plan.add(new Alteration(Action.RENAME_COLUMN, from, to)));
        plan.addAll(renamed.alterations());
        List<String> script = new ArrayList<>(List.of("-- if the source proves the rename"));
        script.addAll(statements.apply(planOf(plan)));
        return script;
      }
    }
    return statements.apply(plan(context.transforms()));
  }

  /** A script follows the renames that the source has proved, whatever the policy is. */
  private TableBlockedException refusal(DriftRepair own, DriftContext context) {
    boolean evolves = policy == DriftPolicy.EVOLVE;
    DriftRepair repair = own;
    if (own.transition().renamed().isEmpty() && own.transition().pastVersion().isEmpty()) {
      ShapeTransition proved = ShapeTransition.proved(inputs, found, policy);
      if (!proved.renamed().isEmpty() && !proved.moves().all().isEmpty()) {
        repair = new DriftRepair(inputs, proved, context, evolves);
      }
    }
    boolean wouldEvolve = !evolves && !own.difference().onlyAdds() && wouldEvolve(context);
    return new DriftFaults(found, repair.transition().wanted(), statements)
        .misfit(repair, evolves, wouldEvolve);
  }

  private boolean wouldEvolve(DriftContext context) {
    ShapeTransition evolved = ShapeTransition.of(inputs, found, DriftPolicy.EVOLVE);
    DriftRepair repair = new DriftRepair(inputs, evolved, context, true);
    return evolved.obstacle().isEmpty()
        && repair.isLossless()
        && repair.alterations().equals(repair.withoutHiding());
  }

  private AlterationPlan planOf(List<Alteration> alterations) {
    return new AlterationPlan(found, wanted, alterations);
  }
}
