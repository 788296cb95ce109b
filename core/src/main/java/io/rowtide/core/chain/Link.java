package io.rowtide.core.chain;

import org.jspecify.annotations.Nullable;

/**
 * An event's place in its table's chain.
 *
 * @param prev the position of the table's previous event, or {@link Position#START}. It is null for
 *     a table that is spread over partitions by key, whose events form no chain.
 * @param seq the last plus one, or the source's clock in microseconds if that is larger
 * @param generation the {@code seq} at which the table's latest snapshot began; zero before any
 * @param scope what that generation does to older rows
 * @param resumes null, unless the task found the table's snapshot unfinished. Its events then have
 *     {@link Position#START} until it takes that up, and its first row has the position of the row
 *     that it goes on from.
 */
public record Link(
    Position position,
    @Nullable Position prev,
    long seq,
    long generation,
    Scope scope,
    @Nullable Position resumes) {
  public Link(Position position, @Nullable Position prev, long seq, long generation, Scope scope) {
    this(position, prev, seq, generation, scope, null);
  }

  /** Whether a snapshot begins here. What follows rebuilds the table, whatever came before. */
  public boolean opensGeneration() {
    return seq == generation;
  }
}
