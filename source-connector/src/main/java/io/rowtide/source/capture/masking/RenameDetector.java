package io.rowtide.source.capture.masking;

import io.rowtide.source.capture.offset.HiddenColumns;
import io.rowtide.source.capture.offset.HiddenColumns.Known;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Compares a table's columns with those that it had, to find where hidden values may have gone. */
final class RenameDetector {
  private final List<Known> before;
  private final List<Known> after;
  private final boolean traitsHold;
  private final Set<String> names;
  private final Set<String> common;

  /** The columns that have kept their names, traits and order. */
  private final Set<String> stayed = new HashSet<>();

  RenameDetector(HiddenColumns earlier, HiddenColumns present) {
    before = earlier.columns();
    after = present.columns();
    // A table that is made anew numbers its columns anew.
    traitsHold = earlier.identity().equals(present.identity());
    names = after.stream().map(Known::nameHash).collect(Collectors.toSet());
    common = before.stream().map(this::token).collect(Collectors.toCollection(HashSet::new));
    common.retainAll(after.stream().map(this::token).collect(Collectors.toSet()));
    Iterator<String> later = after.stream().map(this::token).filter(common::contains).iterator();
    for (String token : before.stream().map(this::token).filter(common::contains).toList()) {
      if (later.hasNext() && later.next().equals(token)) {
        stayed.add(token);
      }
    }
  }

  private String token(Known column) {
    return traitsHold ? column.nameHash() + column.traitHash() : column.nameHash();
  }

  private boolean stayed(Known column) {
    return stayed.contains(token(column));
  }

  /** Whether at least half of the columns that were in the clear are still there. */
  boolean resemble() {
    List<Known> clear = before.stream().filter(column -> !column.hidden()).toList();
    return 2 * clear.stream().filter(column -> common.contains(token(column))).count()
        >= clear.size();
  }

  /** Whether a column that was hidden is gone, or no longer where and what it was. */
  boolean displaceHidden() {
    return before.stream().anyMatch(column -> column.hidden() && !stayed(column));
  }

  /** The hidden column whose values the present column at this index may hold, if there is one. */
  Optional<Known> mayHoldHidden(int index) {
    return IntStream.range(0, before.size())
        .filter(place -> before.get(place).hidden() && mayHaveMoved(place, index))
        .mapToObj(before::get)
        .findFirst();
  }

  private boolean mayHaveMoved(int from, int to) {
    Known old = before.get(from);
    Known column = after.get(to);
    boolean alike = traitsHold && old.traitHash().equals(column.traitHash());
    if (old.nameHash().equals(column.nameHash())) {
      return false;
    } else if (names.contains(old.nameHash())) {
      // Its name may have gone to another column.
      return !stayed(column) && (stayed(old) ? alike && from == to : alike || from == to);
    }
    // Where columns have no numbers, a rename onto a neighbour's name looks like a drop.
    boolean replaced = from < after.size() && !common.contains(token(after.get(from)));
    return !stayed(column) || (alike && !replaced && (to == from || to == from - 1));
  }
}
