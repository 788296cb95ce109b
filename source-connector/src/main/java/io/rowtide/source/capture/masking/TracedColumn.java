package io.rowtide.source.capture.masking;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One column on its way through a source's exclusions and transforms. */
final class TracedColumn {
  /** How plainly the user has said that it is meant to be in the clear. */
  enum Kept {
    NO,
    WITH_ITS_TABLE,
    BY_NAME
  }

  /** Its name in the table, or the one with which a transform adds it. */
  final String firstName;

  /** Its name by now; none once it is dropped, and two after a rename that has a predicate. */
  List<String> names;

  /** Whether it is masked or dropped. */
  boolean hidden;

  /** A rule that would hide it, if it were in another table. */
  @Nullable String hiddenElsewhereBy;

  Kept kept = Kept.NO;

  TracedColumn(String firstName) {
    this.firstName = firstName;
    names = List.of(firstName);
  }

  void keep(Kept how) {
    kept = how.compareTo(kept) > 0 ? how : kept;
  }

  void drop() {
    hidden = true;
    names = List.of();
  }

  /** Whether it leaves in the clear, with no rule that says so at least as plainly as this. */
  boolean isClearWithout(Kept leave) {
    return !hidden && kept.compareTo(leave) < 0;
  }
}
