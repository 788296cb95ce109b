package io.rowtide.source.transform;

import io.rowtide.source.offset.HiddenColumns;
import io.rowtide.source.offset.HiddenColumns.Known;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Compares a table's columns with those that it had, to find where hidden values may have gone. */
final class Renames {
  private final List<Known> before;
  private final List<Known> after;
  private final boolean traitsHold;
  private final List<String> commonBefore;
  private final List<String> commonAfter;

  Renames(HiddenColumns earlier, HiddenColumns present) {
    before = earlier.columns();
    after = present.columns();
    // A table that is made anew numbers its columns anew.
    traitsHold = earlier.identity().equals(present.identity());
    commonBefore = common(before, after);
    commonAfter = common(after, before);
  }

  private List<String> common(List<Known> these, List<Known> others) {
    Set<String> theirs = others.stream().map(this::token).collect(Collectors.toSet());
    return these.stream().map(this::token).filter(theirs::contains).toList();
  }

  private String token(Known column) {
    return traitsHold ? column.nameHash() + column.traitHash() : column.nameHash();
  }

  private boolean stayed(Known column) {
    int place = commonBefore.indexOf(token(column));
    return place >= 0 && place == commonAfter.indexOf(token(column));
  }

  /** Whether at least half of the columns that were in the clear are still there. */
  boolean resemble() {
    List<Known> clear = before.stream().filter(column -> column.hiddenName() == null).toList();
    return 2 * clear.stream().filter(column -> commonBefore.contains(token(column))).count()
        >= clear.size();
  }

  /** Whether a column that was hidden is gone, or no longer where and what it was. */
  boolean displaceHidden() {
    return before.stream().anyMatch(column -> column.hiddenName() != null && !stayed(column));
  }

  private boolean isReplacedAt(int index) {
    return index < after.size() && !commonAfter.contains(token(after.get(index)));
  }

  /** The hidden column whose values the present column at this index may hold, if there is one. */
  Optional<String> mayHoldHidden(int index) {
    Known column = after.get(index);
    for (int i = 0; i < before.size(); i++) {
      Known old = before.get(i);
      if (old.hiddenName() == null || token(old).equals(token(column))) {
        continue;
      }
      // Where columns have no numbers, a rename onto a neighbour's name looks like a drop, and a
      // rename beside a new column of the old name looks like an addition.
      boolean alike = traitsHold && old.traitHash().equals(column.traitHash());
      boolean doubtful =
          stayed(old)
              ? alike && index == i && !stayed(column)
              : !stayed(column) || (alike && (index == i || index == i - 1) && !isReplacedAt(i));
      if (doubtful) {
        return Optional.of(old.hiddenName());
      }
    }
    return Optional.empty();
  }
}
