package io.rowtide.source.method.log;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.sink.apply.admit.Admission;
import io.rowtide.sink.apply.admit.AdmissionResult;
import io.rowtide.sink.apply.admit.GapCause;
import io.rowtide.sink.ledger.StreamProgress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;

/** A mirror and its ledger entry, which change together, and the tasks that read a topic for it. */
final class SimulatedSink {
  private record Stored(Row row, long seq) {}

  private final List<Change> topic;
  private final Map<Integer, Stored> mirror = new TreeMap<>();
  private StreamProgress ledger = StreamProgress.NONE;
  private int start;

  SimulatedSink(List<Change> topic) {
    this.topic = topic;
  }

  Map<Integer, Row> rows() {
    Map<Integer, Row> rows = new TreeMap<>();
    mirror.forEach((key, stored) -> rows.put(key, stored.row()));
    return rows;
  }

  StreamProgress ledger() {
    return ledger;
  }

  /** Retention takes the records below an offset. No task can read them, or go back to them. */
  void expire(Random random) {
    start += random.nextInt(1 + topic.size() - start);
  }

  void expireAll() {
    start = topic.size();
  }

  final class SinkTask {
    private int next;

    /** The first offset of an open gap, or -1. */
    private int gap = -1;

    private GapCause misfit;

    void consume(int count) {
      next = Math.max(next, start);
      for (; count > 0 && next < topic.size(); count--, next++) {
        AdmissionResult verdict = Admission.admit(ledger, topic.get(next), next, false);
        if (verdict instanceof AdmissionResult.Apply apply) {
          ledger = apply.next();
          apply(topic.get(next), apply);
          gap = -1;
        } else if (verdict instanceof AdmissionResult.AfterGap found) {
          misfit = gap < 0 ? found.cause() : misfit.then(found.cause());
          gap = gap < 0 ? next : gap;
        }
      }
    }

    /** Goes back to any offset that it could have committed. */
    void rewind(Random random) {
      next = random.nextInt(1 + (gap < 0 ? next : gap));
      gap = -1;
    }

    Optional<GapCause> gap() {
      return gap < 0 ? Optional.empty() : Optional.of(misfit);
    }
  }

  private static boolean isIn(Scope.Range range, int key) {
    return (range.from().equals(Scope.Range.OPEN) || Integer.parseInt(range.from()) <= key)
        && (range.to().equals(Scope.Range.OPEN) || key < Integer.parseInt(range.to()));
  }

  private void apply(Change change, AdmissionResult.Apply verdict) {
    long seq = verdict.next().seq();
    Scope.RangeSweep sweep = change.link().scope().rangeSweep();
    if (sweep != null) {
      mirror
          .entrySet()
          .removeIf(
              row -> row.getValue().seq() < sweep.floor() && isIn(sweep.range(), row.getKey()));
    } else if (change.op() == Op.TRUNCATE) {
      mirror.clear();
    } else if (change.op() == Op.DELETE) {
      mirror.remove((Integer) change.row().cell(0));
    } else if (change.row().isPartial()) {
      mirror.computeIfPresent(
          (Integer) change.row().cell(0),
          (key, old) -> new Stored(change.row().over(old.row()), seq));
    } else {
      mirror.put((Integer) change.row().cell(0), new Stored(change.row(), seq));
    }
    mirror.values().removeIf(stored -> stored.seq() < verdict.sweepBelow());
  }
}
