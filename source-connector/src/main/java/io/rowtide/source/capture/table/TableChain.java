package io.rowtide.source.capture.table;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.TableBatch;
import io.rowtide.source.capture.offset.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The end of one table's chain, to which each event is linked in turn. */
public final class TableChain {
  private final boolean linked;
  private Position last;
  private long seq;
  private long generation;
  private boolean opening;
  private Scope scope = Scope.SWEEP;

  private @Nullable Position resumes;

  TableChain(boolean linked, TableState from) {
    this.linked = linked;
    last = from.last();
    seq = from.seq();
    generation = from.generation();
    resumes = from.cursor() == null ? null : Position.START;
  }

  /**
   * Says that the next event is a row of the snapshot which an earlier task had brought this far.
   */
  public void resumeSnapshot(Position reached) {
    resumes = resumes == null ? null : reached;
  }

  /** Makes the next event the first of a new chain, which vouches for nothing before it. */
  public void startAnew() {
    last = Position.START;
  }

  /** Makes the next event, logged or read, the first of a new generation. */
  public void openGeneration() {
    opening = true;
  }

  /** Returns a {@code seq} that no later event is below, and every earlier one is. */
  public long raiseSeq(long clockMicros) {
    seq = Math.max(seq, clockMicros - 1);
    return seq + 1;
  }

  /** Sets what the events from now on say of their generation. */
  public void setScope(Scope scope) {
    this.scope = scope;
  }

  public Scope scope() {
    return scope;
  }

  /** Returns what takes back all that is linked from now on. */
  public Runnable savepoint() {
    Position savedLast = last;
    long savedSeq = seq;
    long savedGeneration = generation;
    boolean wasOpening = opening;
    Position savedResumes = resumes;
    return () -> {
      last = savedLast;
      seq = savedSeq;
      generation = savedGeneration;
      opening = wasOpening;
      resumes = savedResumes;
    };
  }

  /** Links a batch's changes to the chain, given each one's position by its index. */
  public TableBatch link(TableBatch batch, IntFunction<Position> positions, long clockMicros) {
    List<Change> changes = new ArrayList<>(batch.size());
    // Rows with no key cannot be spread by one.
    boolean chained = linked || batch.shape().key().isEmpty();
    for (Change change : batch.changes()) {
      changes.add(change.linked(append(positions.apply(changes.size()), clockMicros, chained)));
    }
    return new TableBatch(batch.shape(), changes);
  }

  private Link append(Position position, long clockMicros, boolean chained) {
    seq = Math.max(seq + 1, clockMicros);
    if (opening) {
      generation = seq;
      opening = false;
      resumes = null;
    }
    Position prev = last;
    last = position;
    Link link = new Link(last, chained ? prev : null, seq, generation, scope, resumes);
    if (resumes != null && !resumes.equals(Position.START)) {
      resumes = null;
    }
    return link;
  }

  public Position last() {
    return last;
  }

  public long seq() {
    return seq;
  }

  public long generation() {
    return generation;
  }
}
