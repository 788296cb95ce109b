package io.rowtide.source.emit;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;

/** The end of one table's chain, to which each event is linked in turn. */
public final class TableChain {
  private final boolean linked;
  private Position last;
  private long seq;
  private long generation;
  private boolean opening;
  private Scope scope = Scope.SWEEP;

  TableChain(boolean linked, Position last, long seq, long generation) {
    this.linked = linked;
    this.last = last;
    this.seq = seq;
    this.generation = generation;
  }

  /** Makes the next event, logged or read, the first of a new generation. */
  public void openGeneration() {
    opening = true;
  }

  /** Sets what the events from now on say of their generation. */
  public void setScope(Scope scope) {
    this.scope = scope;
  }

  Link append(Position position, long clockMicros) {
    seq = Math.max(seq + 1, clockMicros);
    if (opening) {
      generation = seq;
      opening = false;
    }
    Position prev = last;
    last = position;
    return new Link(last, linked ? prev : null, seq, generation, scope);
  }

  Position last() {
    return last;
  }

  long seq() {
    return seq;
  }

  long generation() {
    return generation;
  }
}
