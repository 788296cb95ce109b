package io.rowtide.sink.store;

import java.util.List;

/**
 * The changes to a mirror's rows in one commit.
 *
 * @param table the mirror, with its columns spelled as in the schema
 * @param steps to apply in order
 * @param endsSnapshot whether the commit completes a snapshot or a full refresh
 */
public record RowWrites(
    TargetTable table, MirrorSchema schema, List<WriteStep> steps, boolean endsSnapshot) {

  /** Whether the mirror itself stays as it is, while a full refresh gathers its rows. */
  public boolean onlyStages() {
    return steps.size() == 1 && steps.get(0) instanceof WriteStep.Stage;
  }

  /** Whether the commit only gives the ledger a schema version, and any values their new places. */
  public boolean onlyRecords() {
    return schema.cells().isEmpty() && !schema.version().isEmpty();
  }
}
