package io.rowtide.sink.store;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.ledger.StreamPartition;
import java.util.List;

/** Something that a person must do on the target. A store words it in the target's own language. */
public sealed interface TargetRemedy
    permits AlterationPlan, TargetRemedy.HandOver, TargetRemedy.Reassign, TargetRemedy.MoveCells {
  /** Makes a table's rows the sink's. */
  record HandOver(TableId mirror) implements TargetRemedy {}

  /** Gives a mirror to another source table or topic. */
  record Reassign(TableId mirror, StreamPartition stream) implements TargetRemedy {}

  /** Moves or clears one shard's values. */
  record MoveCells(TableId mirror, Shard shard, List<CellMove> moves) implements TargetRemedy {}
}
