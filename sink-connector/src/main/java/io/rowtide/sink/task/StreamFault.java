package io.rowtide.sink.task;

import io.rowtide.core.fault.Fault;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.apply.StreamBuffer;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.StreamPartition;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What holds one stream of a partition up.
 *
 * @param blocked the applier to try again; null if only a record or a setting can end the fault
 */
record StreamFault(
    StreamPartition stream,
    String routedTopic,
    Fault fault,
    boolean isGap,
    @Nullable StreamApplier blocked) {
  /** Empty if nothing does, or only a gap that a replay may be about to close. */
  static Optional<StreamFault> of(StreamApplier applier) {
    StreamBuffer buffer = applier.buffer();
    boolean blocked = buffer.isBlocked();
    return (blocked ? buffer.fault() : buffer.gaps().overdue())
        .map(
            fault ->
                new StreamFault(
                    buffer.stream(),
                    applier.routedTopic(),
                    fault,
                    !blocked,
                    blocked ? applier : null));
  }

  LedgerStatus status() {
    return isGap ? LedgerStatus.gap(fault) : LedgerStatus.blocked(fault);
  }
}
