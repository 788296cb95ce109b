package io.rowtide.source.partition;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A set of a column's values, counted in ticks. Its spans are in order, and do not touch. */
public record TickRanges(List<Span> spans) {
  /**
   * The values that are at least {@code from} and below {@code to}. The lowest and the highest long
   * stand for no bound.
   */
  public record Span(long from, long to) {}

  public static final TickRanges NONE = new TickRanges(List.of());
  public static final TickRanges ALL = of(Long.MIN_VALUE, Long.MAX_VALUE);

  public static TickRanges of(long from, long to) {
    return new TickRanges(from < to ? List.of(new Span(from, to)) : List.of());
  }

  public static TickRanges union(Collection<TickRanges> sets) {
    List<Span> merged = new ArrayList<>();
    for (Span next :
        sets.stream()
            .flatMap(set -> set.spans.stream())
            .sorted(Comparator.comparingLong(Span::from))
            .toList()) {
      if (merged.isEmpty() || merged.get(merged.size() - 1).to() < next.from()) {
        merged.add(next);
      } else {
        Span last = merged.remove(merged.size() - 1);
        merged.add(new Span(last.from(), Math.max(last.to(), next.to())));
      }
    }
    return new TickRanges(List.copyOf(merged));
  }

  public boolean isEmpty() {
    return spans.isEmpty();
  }

  public TickRanges plus(TickRanges other) {
    return other.isEmpty() ? this : union(List.of(this, other));
  }

  public TickRanges complement() {
    List<TickRanges> gaps = new ArrayList<>();
    long from = Long.MIN_VALUE;
    for (Span span : spans) {
      gaps.add(of(from, span.from()));
      from = span.to();
    }
    gaps.add(of(from, Long.MAX_VALUE));
    return union(gaps);
  }

  public TickRanges intersect(TickRanges other) {
    return complement().plus(other.complement()).complement();
  }

  public boolean contains(long value) {
    return spans.stream()
        .anyMatch(
            span -> span.from() <= value && (value < span.to() || span.to() == Long.MAX_VALUE));
  }

  /** These values in at most so many spans, the last of which takes in all that are left over. */
  public TickRanges within(int most) {
    if (spans.size() <= most) {
      return this;
    }
    Span rest = new Span(spans.get(most - 1).from(), spans.get(spans.size() - 1).to());
    return new TickRanges(Stream.concat(spans.stream().limit(most - 1), Stream.of(rest)).toList());
  }

  /** The ends of its spans, in order. */
  List<Long> bounds() {
    return spans.stream().flatMap(span -> Stream.of(span.from(), span.to())).toList();
  }

  static TickRanges between(List<Long> bounds) {
    List<TickRanges> spans = new ArrayList<>();
    for (int i = 0; i < bounds.size(); i += 2) {
      spans.add(of(bounds.get(i), bounds.get(i + 1)));
    }
    return union(spans);
  }

  /** Holds no bound, so that a value cannot reach a log by accident. */
  @Override
  public String toString() {
    return spans.size() + " ranges";
  }
}
