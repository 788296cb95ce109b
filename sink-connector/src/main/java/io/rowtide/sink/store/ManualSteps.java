package io.rowtide.sink.store;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.ledger.StreamPartition;
import java.util.List;

/** What a person must run on the target, in the target's own language, for a message to offer. */
public interface ManualSteps {
  /** The statements that carry out a plan. */
  List<String> alter(AlterationPlan plan);

  /** The statement that makes a table's rows the sink's. */
  String handOver(TableId mirror);

  /** The statement that gives a mirror to another source table or topic. */
  String reassign(TableId mirror, StreamPartition stream);
}
