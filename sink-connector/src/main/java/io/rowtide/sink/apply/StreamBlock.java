package io.rowtide.sink.apply;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.fault.Fault;
import io.rowtide.sink.apply.admit.AdmittedBatch;
import io.rowtide.sink.intake.EventBatch;
import io.rowtide.sink.intake.EventQueue;
import io.rowtide.sink.settings.WriteMode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Why a stream cannot go on.
 *
 * @param skippable the position of a refused row, if a snapshot after it may take its place
 */
record StreamBlock(Fault fault, @Nullable Position skippable) {

  /**
   * Whether a snapshot makes up for this change and all that follow it. The chain then has a hole,
   * which admission judges as it does any other.
   */
  static @Nullable Position skippable(Change refused, WriteMode mode) {
    Link link = refused.link();
    return mode == WriteMode.MIRROR && link != null && replacesEveryRow(link)
        ? link.position()
        : null;
  }

  /** The same for a full refresh with no key, which these modes can never take. */
  static @Nullable Position skippable(AdmittedBatch batch, WriteMode mode) {
    Link link = batch.size() > 0 && batch.swaps() ? batch.first().link() : null;
    return (mode == WriteMode.HISTORY || mode == WriteMode.SOFT_DELETE)
            && link != null
            && replacesEveryRow(link)
            && batch.events().shape().key().isEmpty()
        ? link.position()
        : null;
  }

  /** The first event that begins such a snapshot. */
  Optional<Change> snapshotIn(EventQueue events) {
    if (skippable != null) {
      for (EventBatch batch : events) {
        for (int i = 0; i < batch.size(); i++) {
          Link link = batch.change(i).link();
          if (link != null
              && link.opensGeneration()
              && replacesEveryRow(link)
              && link.position().isAfter(skippable)) {
            return Optional.of(batch.change(i));
          }
        }
      }
    }
    return Optional.empty();
  }

  private static boolean replacesEveryRow(Link link) {
    return link.prev() != null
        && link.scope().ending() != Scope.Ending.KEEP
        && link.scope().range() == null;
  }
}
