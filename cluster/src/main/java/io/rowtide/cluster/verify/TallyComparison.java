package io.rowtide.cluster.verify;

import io.rowtide.core.change.Row;
import io.rowtide.sink.store.MirrorRows;
import io.rowtide.sink.store.MirrorRows.Tally;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Shows a keyed mirror to be equal without fetching a key. The target compares every value, and
 * answers for a whole page. If each source row has its equal, and the mirror stood still and has no
 * more rows than those, nothing differs. The sum of {@code _seq} shows that they are the same rows,
 * even where a transform has made two of the source's alike.
 */
final class TallyComparison {
  private static final int PAGES_BETWEEN_LOOKS = 4;

  private final MirrorRows mirror;
  private final Supplier<Set<Integer>> skipped;
  private final BooleanSupplier standsStill;
  private Tally equal = Tally.NONE;
  private long pages;
  private boolean inDoubt;

  TallyComparison(MirrorRows mirror, Supplier<Set<Integer>> skipped, BooleanSupplier standsStill) {
    this.mirror = mirror;
    this.skipped = skipped;
    this.standsStill = standsStill;
  }

  /** Returns whether there is any use in going on. */
  boolean add(List<Row> page) {
    Tally found = mirror.tallyEqual(page, skipped.get());
    equal = equal.plus(found);
    inDoubt |=
        found.rows() != page.size()
            || (++pages % PAGES_BETWEEN_LOOKS == 0 && !standsStill.getAsBoolean());
    return !inDoubt;
  }

  /** After the last page. False leaves it open whether the mirror is equal. */
  boolean provesEqual() {
    return !inDoubt && equal.equals(mirror.tally()) && standsStill.getAsBoolean();
  }

  long rows() {
    return equal.rows();
  }
}
