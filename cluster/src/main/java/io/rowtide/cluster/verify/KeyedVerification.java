package io.rowtide.cluster.verify;

import io.rowtide.core.change.Row;
import io.rowtide.sink.store.MirrorRows;
import io.rowtide.sink.store.MirrorRows.Found;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table with a key. A row that differs is a suspect. It is cleared if it is later found equal, or
 * if it is seen to change on both sides, which shows that it is being mirrored.
 */
final class KeyedVerification implements TableVerification {
  /** A row that has differed at every look. */
  private static final class Suspect {
    final List<String> after;
    Row row;
    @Nullable Found found;
    boolean deleted;
    boolean sourceMoved;
    boolean mirrorMoved;

    /** The source's page of it begins after a place. */
    Suspect(Row row, @Nullable Found found, List<String> after) {
      this.row = row;
      this.found = found;
      this.after = after;
    }

    void seeSource(@Nullable Row now) {
      sourceMoved |= !row.equals(now);
      deleted = now == null;
      row = now == null ? row : now;
    }

    /** Returns whether it is cleared. */
    boolean seeMirror(@Nullable Found now) {
      mirrorMoved |= !Objects.equals(found, now);
      found = now;
      return (now == null ? deleted : now.same() && !deleted) || (sourceMoved && mirrorMoved);
    }
  }

  private static final long NAME_BYTES = 200;

  private final ExpectedRows expected;
  private final MirrorRows mirror;
  private final LongSupplier lastSeq;
  private final long budget;

  private final List<Suspect> suspects = new ArrayList<>();
  private final Map<List<String>, Long> extras = new LinkedHashMap<>();
  private long bytes;
  private long rows;
  private long changing;

  // Those for which the budget had no room.
  private long moreMissing;
  private long moreDifferent;
  private long moreExtra;

  /** {@code lastSeq} gives that of the last event which the sink has applied. */
  KeyedVerification(ExpectedRows expected, MirrorRows mirror, LongSupplier lastSeq, long budget) {
    this.expected = expected;
    this.mirror = mirror;
    this.lastSeq = lastSeq;
    this.budget = budget;
  }

  @Override
  public void pass() {
    suspects.clear();
    extras.clear();
    bytes = rows = changing = moreMissing = moreDifferent = moreExtra = 0;
    if (!expected.table().mirrorKeepsMore() && isEqualByTally()) {
      return;
    }
    long before = lastSeq.getAsLong();
    try (MatchedKeys matched = new MatchedKeys()) {
      expected.read(page -> compare(page, matched));
      findExtras(matched, before);
    }
  }

  /** The usual case, in which no row has to be named. */
  private boolean isEqualByTally() {
    long before = lastSeq.getAsLong();
    TallyComparison tallies =
        new TallyComparison(mirror, expected::skipped, () -> lastSeq.getAsLong() == before);
    expected.readWhile(page -> tallies.add(page.rows()));
    boolean equal = tallies.provesEqual();
    rows = equal ? tallies.rows() : 0;
    return equal;
  }

  private void compare(ExpectedRows.Page page, MatchedKeys matched) {
    rows += page.rows().size();
    @Nullable Found[] found = mirror.find(page.rows(), expected.skipped());
    for (int i = 0; i < found.length; i++) {
      Found row = found[i];
      if (row != null) {
        matched.add(row.name());
      }
      if (row == null || !row.same()) {
        keep(new Suspect(page.rows().get(i), row, page.after()));
      }
    }
  }

  private void keep(Suspect suspect) {
    if (bytes < budget) {
      suspects.add(suspect);
      bytes += suspect.row.bytes() + NAME_BYTES;
    } else if (suspect.found == null) {
      moreMissing++;
    } else {
      moreDifferent++;
    }
  }

  /** A row that the sink wrote during the pass may have come after its page was read. */
  private void findExtras(MatchedKeys matched, long seqBefore) {
    long seqAfter = lastSeq.getAsLong();
    long[] kept = {0};
    mirror.scan(
        Set.of(),
        (name, seq) -> {
          if (matched.contains(name)) {
            return;
          } else if (seq > seqBefore && seq <= seqAfter) {
            changing++;
          } else if (kept[0]++ < budget / NAME_BYTES) {
            extras.put(name, seq);
          } else {
            moreExtra++;
          }
        });
    long seqNow = lastSeq.getAsLong();
    int before = extras.size();
    extras.values().removeIf(seq -> seq > seqBefore && seq <= seqNow);
    changing += before - extras.size();
  }

  @Override
  public boolean hasSuspects() {
    return !suspects.isEmpty() || !extras.isEmpty() || hasOverflowed();
  }

  @Override
  public boolean hasOverflowed() {
    return moreMissing + moreDifferent + moreExtra > 0;
  }

  @Override
  public boolean isStillChanging() {
    return suspects.stream().anyMatch(suspect -> suspect.mirrorMoved);
  }

  @Override
  public void lookAgain(boolean atSource) {
    int before = suspects.size() + extras.size();
    lookAtMirror();
    if (atSource && !suspects.isEmpty()) {
      suspects.stream()
          .collect(Collectors.groupingBy(suspect -> suspect.after))
          .forEach(this::lookAtSource);
      lookAtMirror();
    }
    if (!extras.isEmpty()) {
      Set<List<String>> still = new HashSet<>();
      mirror.scan(
          Set.of(),
          (name, seq) -> {
            if (Objects.equals(extras.get(name), seq)) {
              still.add(name);
            }
          });
      extras.keySet().retainAll(still);
    }
    changing += before - suspects.size() - extras.size();
  }

  private void lookAtSource(List<String> after, List<Suspect> ofPage) {
    Map<Object, Row> now = new HashMap<>();
    expected.readAgain(after).forEach(row -> now.put(row.key(expected.shape()), row));
    ofPage.forEach(suspect -> suspect.seeSource(now.get(suspect.row.key(expected.shape()))));
  }

  private void lookAtMirror() {
    List<Suspect> were = List.copyOf(suspects);
    @Nullable Found[] found =
        mirror.find(were.stream().map(suspect -> suspect.row).toList(), expected.skipped());
    suspects.clear();
    IntStream.range(0, found.length)
        .filter(i -> !were.get(i).seeMirror(found[i]))
        .forEach(i -> suspects.add(were.get(i)));
  }

  @Override
  public VerificationResult result() {
    List<String> notCompared = new ArrayList<>(mirror.rescued());
    expected
        .skipped()
        .forEach(cell -> notCompared.add(expected.shape().columns().get(cell).name()));
    return new VerificationResult(
        expected.table().id(),
        mirror.mirror(),
        rows,
        changing,
        keys(true, moreMissing),
        new VerificationResult.Keys(
            extras.size() + moreExtra,
            extras.keySet().stream().limit(MOST_LISTED).map(name -> key(name, List.of())).toList()),
        keys(false, moreDifferent),
        expected.table().mirrorKeepsMore(),
        notCompared,
        null,
        false,
        null);
  }

  private VerificationResult.Keys keys(boolean missing, long more) {
    List<Row> all =
        suspects.stream()
            .filter(suspect -> (suspect.found == null) == missing)
            .map(suspect -> suspect.row)
            .toList();
    return new VerificationResult.Keys(
        all.size() + more,
        mirror
            .describe(all.subList(0, Math.min(all.size(), MOST_LISTED)), expected.skipped())
            .stream()
            .map(row -> key(row.name(), missing ? List.of() : row.columns()))
            .toList());
  }

  private VerificationResult.Key key(List<String> name, List<String> columns) {
    Map<String, String> key = new LinkedHashMap<>();
    for (int i = 0; i < name.size(); i++) {
      key.put(expected.shape().keyNames().get(i), name.get(i));
    }
    return new VerificationResult.Key(key, columns);
  }
}
