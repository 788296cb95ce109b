package io.rowtide.sink.apply;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.sink.admit.Batch;
import io.rowtide.sink.admit.Batch.Admitted;
import io.rowtide.sink.collapse.Collapse;
import io.rowtide.sink.collapse.Writes;
import io.rowtide.sink.drift.Blueprint;
import io.rowtide.sink.ledger.Contents;
import io.rowtide.sink.ledger.Counts;
import io.rowtide.sink.stage.BadValue;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a batch does to a mirror, worked out before any SQL runs.
 *
 * @param contents the mirror's contents afterwards
 * @param sweeps whether a snapshot ends here with rows from before it possibly left
 */
record Effect(Writes writes, List<Row> staged, Counts counts, Contents contents, boolean sweeps) {

  /**
   * The effect of a batch that has events to apply.
   *
   * @param empty whether the mirror is known to have no row
   * @param shared whether other partitions write to the mirror, which then cannot be truncated
   */
  static Effect of(Batch batch, Attempt attempt, Contents before, boolean empty, boolean shared) {
    Admitted first = batch.admitted().get(0);
    long oldestSeq = empty ? first.seq() : before.oldestSeq();
    long truncatedSeq = before.truncatedSeq();
    long flaggedSeq = before.flaggedSeq();
    boolean firstLoad = oldestSeq >= batch.progress().floor();
    Scope scope = batch.scope();
    boolean stages = scope.ending() == Scope.Ending.SWAP;
    boolean sweeping = scope.ending() == Scope.Ending.SWEEP;
    List<Row> staged = new ArrayList<>();
    Collapse collapse =
        new Collapse(first.event().change().shape(), firstLoad, batch.admitted().size());
    String now = Instant.now().truncatedTo(ChronoUnit.MICROS).toString();
    long inserted = 0;
    long updated = 0;
    long deleted = 0;
    long flagged = attempt.unreadable();
    for (Admitted admitted : batch.admitted()) {
      Change change = admitted.event().change();
      if (admitted.event().offset() == attempt.deadLetter()) {
        flagged++;
        flaggedSeq = admitted.seq();
      } else if (change.op() != Op.TRUNCATE) {
        switch (change.op()) {
          case UPDATE -> updated++;
          case DELETE -> deleted++;
          default -> inserted++;
        }
        if (!stages) {
          collapse.add(change.op(), stamp(change, admitted.seq(), now));
        } else if (change.op() != Op.DELETE) {
          staged.add(stamp(change, admitted.seq(), now));
        }
      } else if (!shared && sweeping) {
        collapse.truncate();
        oldestSeq = admitted.seq();
        truncatedSeq = admitted.seq();
      }
    }
    Writes writes = collapse.writes();
    boolean sweeps = sweeping && batch.sweepBelow() > (shared ? 0 : oldestSeq);
    boolean removes = sweeps || writes.truncate() || !writes.deletes().isEmpty();
    return new Effect(
        writes,
        staged,
        new Counts(inserted, updated, deleted, batch.duplicates(), flagged),
        new Contents(
            true,
            writes.addsRows() || (before.hasRows() && !removes),
            sweeping ? Math.max(oldestSeq, batch.sweepBelow()) : oldestSeq,
            truncatedSeq,
            flaggedSeq < batch.sweepBelow() && scope.range() == null ? 0 : flaggedSeq,
            0),
        sweeps);
  }

  /** The change's row, followed by the cells of {@link Blueprint#OWN}. */
  private static Row stamp(Change change, long seq, String now) {
    Row row = change.row();
    for (int index : change.shape().key()) {
      if (row.cell(index) == null || row.cell(index) == Unchanged.CELL) {
        throw new BadValue(
            "key column %s has no value. Check the transforms that the event passed through."
                .formatted(change.shape().columns().get(index).name()));
      }
    }
    int size = row.size();
    @Nullable Object[] cells = new Object[size + Blueprint.OWN.size()];
    for (int i = 0; i < size; i++) {
      cells[i] = row.cell(i);
    }
    cells[size] = letter(change.op());
    cells[size + 1] = seq;
    cells[size + 2] = now;
    return new Row(cells);
  }

  private static String letter(Op op) {
    return switch (op) {
      case SNAPSHOT -> "S";
      case INSERT -> "I";
      case UPDATE -> "U";
      case DELETE, TRUNCATE -> "D";
    };
  }
}
