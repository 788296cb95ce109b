package io.rowtide.sink.ledger;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stretches of a chain in which a mirror has had every row that a snapshot sent.
 *
 * <p>The chain alone cannot say that. A restarted source links to its stored offset, and so carries
 * the sink past whatever the task before it sent later. That is right as long as the new task reads
 * those rows again. But a stale task can then store an offset which says that they are done.
 *
 * @param closed the stretches that have ended, oldest first
 * @param openFrom where the present task's stretch began; null if no task is sending rows unbroken
 * @param generation that of the open stretch
 */
public record SnapshotCoverage(List<Stretch> closed, @Nullable Position openFrom, long generation) {
  public static final SnapshotCoverage NONE = new SnapshotCoverage(List.of(), null, 0);

  /** Each restart within one snapshot adds one. A source that goes back further makes a gap. */
  private static final int MOST_STRETCHES = 16;

  /** Both ends are included. */
  public record Stretch(Position from, Position to) {}

  /** For a mirror that has nothing stored: all that it has had so far is taken to be whole. */
  public static SnapshotCoverage assumed(long generation) {
    return new SnapshotCoverage(List.of(), Position.START, generation);
  }

  /** Reads what {@link #text} wrote. */
  public static SnapshotCoverage parse(String text) {
    List<String> words = List.of(text.split(" ", -1));
    List<Stretch> closed = new ArrayList<>();
    int at = 1;
    for (; at + 1 < words.size(); at += 2) {
      closed.add(new Stretch(Position.parse(words.get(at)), Position.parse(words.get(at + 1))));
    }
    return new SnapshotCoverage(
        closed,
        at < words.size() ? Position.parse(words.get(at)) : null,
        Long.parseLong(words.get(0)));
  }

  public String text() {
    StringBuilder text = new StringBuilder().append(generation);
    closed.forEach(
        stretch -> text.append(' ').append(stretch.from()).append(' ').append(stretch.to()));
    return (openFrom == null ? text : text.append(' ').append(openFrom)).toString();
  }

  /**
   * Whether the event takes a snapshot up from a row that the mirror cannot be sure to have had,
   * with all before it.
   */
  public boolean lacksRowsBefore(Link link, Position mark) {
    Position row = link.resumes();
    return row != null
        && !row.equals(Position.START)
        && closeAt(mark).closed.stream()
            .noneMatch(stretch -> !stretch.from().isAfter(row) && !row.isAfter(stretch.to()));
  }

  /** The coverage once an event has followed the mark. */
  public SnapshotCoverage after(Link link, Position mark) {
    Position resumes = link.resumes();
    if (link.opensGeneration() || (resumes != null && !resumes.equals(Position.START))) {
      return new SnapshotCoverage(closeAt(mark).closed, link.position(), link.generation());
    }
    return resumes != null || link.generation() != generation ? closeAt(mark) : this;
  }

  public boolean isUnbroken() {
    return openFrom != null;
  }

  /** A whole snapshot makes good all that came before its end. */
  public static SnapshotCoverage wholeAt(Position end) {
    return new SnapshotCoverage(List.of(new Stretch(Position.START, end)), null, 0);
  }

  private SnapshotCoverage closeAt(Position mark) {
    if (openFrom == null) {
      return this;
    }
    List<Stretch> all =
        new ArrayList<>(
            closed.subList(Math.max(0, closed.size() + 1 - MOST_STRETCHES), closed.size()));
    all.add(new Stretch(openFrom, mark));
    return new SnapshotCoverage(all, null, 0);
  }
}
