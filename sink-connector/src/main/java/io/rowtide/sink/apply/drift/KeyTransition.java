package io.rowtide.sink.apply.drift;

import static java.util.stream.Collectors.toSet;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Scope;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.settings.DriftPolicy;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.Alteration.Action;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TypeRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a table that loses its key, or gains its first. Its source then sends every row again, so
 * the mode {@code mirror} has nothing to lose by it. Any other difference is left to {@link
 * DriftPlanner}.
 *
 * @param last the shape last applied
 */
public record KeyTransition(
    TargetTable mirror, List<SchemaColumn> last, MirrorSchema wanted, TypeRules types) {

  /**
   * The plans to carry out in turn, given the link of the next event; none unless the key is to
   * change now.
   */
  public List<AlterationPlan> plans(DriftPolicy policy, @Nullable Link next) {
    if (wanted.mode() != WriteMode.MIRROR
        || policy == DriftPolicy.BLOCK_AND_ALERT
        || last.isEmpty()
        || next == null
        || !precedesEveryRow(next)) {
      return List.of();
    }
    Set<String> oldKey =
        last.stream().filter(SchemaColumn::inKey).map(SchemaColumn::mirrorName).collect(toSet());
    if (wanted.key().isEmpty() && !oldKey.isEmpty() && primaryKey().equals(oldKey)) {
      return hasOtherColumns()
          ? List.of()
          : List.of(planOf(List.of(new Alteration(Action.REPLACE_KEY))));
    }
    return !wanted.key().isEmpty() && oldKey.isEmpty() && hasNoKey() ? gainKey(policy) : List.of();
  }

  /**
   * Only full refreshes come with no key. So a logged change shows that the source has changed its
   * way of reading the table, which takes a snapshot.
   */
  private boolean precedesEveryRow(Link next) {
    return next.scope().equals(Scope.SWAP)
        ? next.opensGeneration()
        : next.scope().equals(Scope.SWEEP) && next.prev() != null && !wanted.key().isEmpty();
  }

  private List<AlterationPlan> gainKey(DriftPolicy policy) {
    List<Alteration> plan = new ArrayList<>();
    boolean keepsRows = true;
    for (String name : wanted.key()) {
      MirrorColumn column = wanted.column(name);
      TargetTable.Column existing = mirror.columns().get(name);
      if (existing == null) {
        keepsRows = false;
        plan.add(new Alteration(Action.ADD_COLUMN, name));
      } else if (!types.holds(existing.type(), column)) {
        // Some targets want another type for a column once it is in a key.
        if (isRetypedAtSource(name)) {
          if (policy != DriftPolicy.EVOLVE) {
            return List.of();
          }
          keepsRows = false;
        }
        plan.add(new Alteration(Action.RETYPE_COLUMN, name));
      }
    }
    plan.add(new Alteration(Action.REPLACE_KEY));
    // DuckDB's new key would still see the rows that its own transaction had deleted.
    Action delete = keepsRows ? Action.DELETE_CLASHING_ROWS : Action.DELETE_ROWS;
    return List.of(planOf(List.of(new Alteration(delete))), planOf(plan));
  }

  private AlterationPlan planOf(List<Alteration> alterations) {
    return new AlterationPlan(mirror, wanted, alterations);
  }

  /** A full refresh would erase the values of a column that was kept, or that a person added. */
  private boolean hasOtherColumns() {
    Set<String> known =
        Stream.concat(
                last.stream().map(SchemaColumn::mirrorName),
                wanted.columns().stream().map(MirrorColumn::name))
            .collect(toSet());
    return !wanted.kept().isEmpty() || !known.containsAll(mirror.columns().keySet());
  }

  private boolean isRetypedAtSource(String name) {
    return !sourceType(last, name).equals(sourceType(wanted.version(), name));
  }

  private static Optional<String> sourceType(List<SchemaColumn> version, String name) {
    return version.stream()
        .filter(column -> column.mirrorName().equals(name))
        .map(SchemaColumn::sourceType)
        .findFirst();
  }

  /** A key that a person gave the mirror is theirs to change. */
  private boolean hasNoKey() {
    return Set.of(MetadataColumns.STAND_IN_KEY).containsAll(primaryKey())
        && mirror.keys().stream().noneMatch(key -> key.columns().equals(Set.copyOf(wanted.key())));
  }

  private Set<String> primaryKey() {
    return mirror.keys().stream()
        .filter(TargetTable.Key::primary)
        .flatMap(key -> key.columns().stream())
        .collect(toSet());
  }
}
