package io.rowtide.sink.apply.drift;

import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.TransformState;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.RowWrites;
import io.rowtide.sink.store.TargetTable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Plans what makes a mirror fit a shape, where the policy or a rewrite allows that. The sink takes
 * one step, reads the mirror again, and plans anew: first {@link #toRecord}, then {@link #renames},
 * and then the {@link #plan}.
 */
public sealed interface MirrorPlanner permits DriftPlanner, ShardPlanner {
  /** The mirror, with its columns spelled as in the schema; null if it is yet to be made. */
  @Nullable TargetTable table();

  /** The mirror that the shape calls for. */
  MirrorSchema schema();

  /** The shape's number in the ledger. A partition that is ahead may have given it one already. */
  int version();

  /** A schema version that the ledger must have before the mirror is altered any further. */
  Optional<RowWrites> toRecord();

  /**
   * The alterations that are to run next for the sake of renamed columns, if any.
   *
   * @throws TableBlockedException if a person must decide on a rename
   */
  Optional<AlterationPlan> renames();

  /**
   * The plan for the sink to carry out, which has no alterations if the mirror fits.
   *
   * @param transforms what the ledger knows of hidden columns, now that these events have come
   * @throws TableBlockedException with the statements for a person to run
   */
  AlterationPlan plan(TransformState transforms);

  /** The statements that the sink would run for a shape from the source's catalog. */
  List<String> preview();
}
