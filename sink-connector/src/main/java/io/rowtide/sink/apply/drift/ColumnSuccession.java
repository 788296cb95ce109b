package io.rowtide.sink.apply.drift;

import io.rowtide.core.change.ColumnId;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.store.NamingRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** Finds which of an earlier shape's columns each column of a later one is. */
final class ColumnSuccession {
  private final List<SchemaColumn> earlier;
  private final List<SchemaColumn> later;
  private final NamingRules names;
  private final Map<SchemaColumn, SchemaColumn> successors = new LinkedHashMap<>();

  private ColumnSuccession(
      List<SchemaColumn> earlier, List<SchemaColumn> later, NamingRules names) {
    this.earlier = new ArrayList<>(earlier);
    this.later = new ArrayList<>(later);
    this.names = names;
  }

  /** The successor of each earlier column that has one: by their ids, and else by their names. */
  static Map<SchemaColumn, SchemaColumn> proved(
      List<SchemaColumn> earlier, List<SchemaColumn> later, NamingRules names) {
    ColumnSuccession pairs = new ColumnSuccession(earlier, later, names);
    // An earlier release recorded no ids, so an id may be older than such a record.
    pairs.matchNames((old, now) -> old.id() == null && !old.dropped());
    pairs.match((old, now) -> !old.dropped() && hasIdOf(now, old));
    pairs.match((old, now) -> hasIdOf(now, old));
    pairs.matchNames((old, now) -> !old.dropped() && !ColumnId.isAdded(now.knownId()));
    return pairs.successors;
  }

  /** The same by names alone. A dropped column comes back only if it has an id to show for it. */
  static Map<SchemaColumn, SchemaColumn> byName(
      List<SchemaColumn> earlier, List<SchemaColumn> later, NamingRules names) {
    ColumnSuccession pairs = new ColumnSuccession(earlier, later, names);
    pairs.matchNames((old, now) -> !old.dropped());
    pairs.matchNames((old, now) -> hasIdOf(now, old));
    return pairs.successors;
  }

  private static boolean hasIdOf(SchemaColumn now, SchemaColumn old) {
    return ColumnId.isOf(now.knownId(), old.sourceName(), old.knownId());
  }

  private void matchNames(BiPredicate<SchemaColumn, SchemaColumn> allowed) {
    match(allowed.and((old, now) -> old.sourceName().equals(now.sourceName())));
    match(
        allowed.and(
            (old, now) ->
                names
                    .columnIdentity(old.mirrorName())
                    .equals(names.columnIdentity(now.mirrorName()))));
  }

  /** A column that fits several is none of them. */
  private void match(BiPredicate<SchemaColumn, SchemaColumn> same) {
    for (SchemaColumn now : List.copyOf(later)) {
      List<SchemaColumn> fitting = earlier.stream().filter(old -> same.test(old, now)).toList();
      if (fitting.size() == 1) {
        successors.put(fitting.get(0), now);
        earlier.remove(fitting.get(0));
        later.remove(now);
      }
    }
  }
}
