package io.rowtide.sink.apply;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreException;
import java.util.Optional;

/**
 * A large mirror needs a wider column, for which the target may rewrite every row. The stream
 * cannot be written until that is done, which the caller can do on another connection.
 */
public final class WideningDueException extends StoreException {
  private static final long serialVersionUID = 1;

  /** Fewer rows than this are rewritten in a moment. */
  private static final long MANY_ROWS = 1000;

  private final transient MirrorState state;
  private final transient LedgerEntry holder;
  private final transient AlterationPlan plan;

  private WideningDueException(MirrorState state, LedgerEntry holder, AlterationPlan plan) {
    super(Reason.OUTAGE, "a column of the mirror %s is being widened.".formatted(state.id()));
    this.state = state;
    this.holder = holder;
    this.plan = plan;
  }

  static void throwIfSlow(MirrorState state, LedgerEntry holder, AlterationPlan plan)
      throws WideningDueException {
    long rows = state.entries().stream().mapToLong(it -> it.counts().inserted()).sum();
    // A shard does not know how many rows the others have.
    if (plan.has(Alteration.Action.WIDEN_COLUMN)
        && (rows >= MANY_ROWS || state.shard().isPresent())) {
      throw new WideningDueException(state, holder, plan);
    }
  }

  public TableId mirror() {
    return state.id();
  }

  /**
   * Alters the mirror, unless that or its ledger entry has changed since. Returns why it cannot.
   *
   * @throws StoreException for an outage
   */
  public Optional<Fault> widen(MirrorStore store) throws StoreException {
    try {
      store.forShard(state.shard()).alter(state, holder, plan);
      return Optional.empty();
    } catch (StoreException failure) {
      if (failure.isTransient()) {
        throw failure;
      }
      return Optional.of(ApplyFaults.refused(holder.stream().table(), failure));
    } catch (RuntimeException obstacle) {
      return Optional.of(ApplyFaults.of(holder.stream().table(), obstacle));
    }
  }
}
