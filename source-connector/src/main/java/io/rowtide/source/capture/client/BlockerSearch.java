package io.rowtide.source.capture.client;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What one look at a database's sessions has found.
 *
 * @param hint a sentence on what the user could not see, and how to see it; or empty
 */
public record BlockerSearch(List<Blocker> blockers, String hint) {
  public static final BlockerSearch NOTHING = of(List.of());

  private static final int MOST_NAMED = 5;

  public static BlockerSearch of(List<Blocker> blockers) {
    return new BlockerSearch(blockers, "");
  }

  /** A transaction that an earlier look did not find is only passing by. */
  BlockerSearch lastingSince(BlockerSearch earlier) {
    Set<String> known = earlier.blockers.stream().map(Blocker::id).collect(Collectors.toSet());
    return new BlockerSearch(
        blockers.stream().filter(each -> known.contains(each.id())).distinct().toList(), hint);
  }

  /** To end a transaction is someone else's decision, so that is always a manual step. */
  Fault explain(Wait wait, FaultKind kind) {
    List<Blocker> named = blockers.stream().limit(MOST_NAMED).toList();
    StringBuilder cause = new StringBuilder(wait.cause());
    if (!named.isEmpty()) {
      cause.append(
          named.stream()
              .map(Blocker::name)
              .collect(Collectors.joining("; ", " It waits for ", "")));
      cause.append(blockers.size() > MOST_NAMED ? "; and others." : ".");
    }
    cause.append(hint.isEmpty() ? "" : " " + hint);
    List<Remedy> remedies = new ArrayList<>(wait.remedies());
    if (!named.isEmpty()) {
      remedies.add(
          new Remedy(
              "If that will not end by itself, and its owner agrees",
              named.stream().map(each -> RemedyStep.manual(each.ending())).toList()));
    }
    return new Fault(kind, wait.table(), cause.toString(), remedies);
  }
}
