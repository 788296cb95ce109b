package io.rowtide.lake.index;

import static java.util.Objects.requireNonNull;

import io.rowtide.sink.store.MetadataColumns;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** For each of some keys, by its place in their list, the stored row with the highest _seq. */
public final class KeyMatches<F extends RowFile> {
  /** A stored row. One that someone else wrote may have a {@code _seq} of 0. */
  public record Match<F>(F file, int position, long seq) {}

  private final List<@Nullable Match<F>> latest;
  private final List<Match<F>> earlier = new ArrayList<>();
  private boolean repeats;

  KeyMatches(int keys) {
    latest = new ArrayList<>(Collections.nCopies(keys, null));
  }

  public @Nullable Match<F> of(int key) {
    return latest.get(key);
  }

  /** Rows that have one of the keys, and are not its latest. */
  public List<Match<F>> earlier() {
    return earlier;
  }

  /** Whether two of the keys are equal. */
  public boolean hasRepeats() {
    return repeats;
  }

  /** Gives each match its row, with its key's place. It reads each file once at most. */
  public void read(Schema projection, ObjIntConsumer<StructLike> consumer) {
    Map<F, List<Integer>> byFile = new LinkedHashMap<>();
    for (int key = 0; key < latest.size(); key++) {
      Match<F> match = latest.get(key);
      if (match != null) {
        byFile.computeIfAbsent(match.file(), unused -> new ArrayList<>()).add(key);
      }
    }
    byFile.forEach((file, keys) -> read(file, keys, projection, consumer));
  }

  void add(int key, Match<F> match) {
    Match<F> other = latest.get(key);
    boolean isLater = other == null || match.seq() > other.seq();
    if (other != null) {
      earlier.add(isLater ? other : match);
    }
    latest.set(key, isLater ? match : other);
  }

  void repeat(int key, int equalKey) {
    repeats = true;
    latest.set(key, latest.get(equalKey));
  }

  private void read(
      F file, List<Integer> keys, Schema projection, ObjIntConsumer<StructLike> consumer) {
    keys.sort(Comparator.comparingInt(key -> found(key).position()));
    LongSummaryStatistics seqs =
        keys.stream().mapToLong(key -> found(key).seq()).summaryStatistics();
    // Most files are in the order of _seq, by which their other row groups can be skipped.
    Expression filter =
        seqs.getMin() <= 0
            ? Expressions.alwaysTrue()
            : Expressions.and(
                Expressions.greaterThanOrEqual(MetadataColumns.SEQ, seqs.getMin()),
                Expressions.lessThanOrEqual(MetadataColumns.SEQ, seqs.getMax()));
    Deque<Integer> left = new ArrayDeque<>(keys);
    file.read(
        projection,
        filter,
        (position, row) -> {
          while (!left.isEmpty() && found(left.element()).position() == position) {
            consumer.accept(row, left.remove());
          }
          return !left.isEmpty();
        });
    if (!left.isEmpty()) {
      throw new IllegalStateException(file.location() + " lacks a row that its index has");
    }
  }

  private Match<F> found(int key) {
    return requireNonNull(latest.get(key));
  }
}
