package io.rowtide.sink.task;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.apply.WideningDueException;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.StoreFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Widens large mirrors on connections of their own, so that a task's other tables go on. The stream
 * is blocked meanwhile, and keeps off its mirror, which the target has locked. A widening goes on
 * to its end if the task stops, and changes nothing if another task has written the mirror first.
 */
final class Widenings {
  /** Longer than a lock is waited for. A widening that ends so soon blocks nothing. */
  private static final Duration QUICK = Duration.ofSeconds(3);

  private static final int MOST_AT_ONCE = 4;
  private static final int MOST_IN_A_ROW = 16;

  private record Job(WideningDueException due, Future<Result> result) {}

  /** With no connection of its own, the widening is left to the task's. */
  private record Result(boolean connected, Optional<Fault> fault) {}

  private final StoreFactory stores;
  private final ThreadPoolExecutor threads;
  private final Map<StreamPartition, Job> jobs = new HashMap<>();
  private final Map<StreamPartition, String> lastFailures = new HashMap<>();

  Widenings(StoreFactory stores) {
    this.stores = stores;
    threads = DaemonThreads.pool("widening", MOST_AT_ONCE);
  }

  /** Drains an applier as far as its mirror is wide enough, or is soon made so. */
  void drain(StreamApplier applier, MirrorStore store) throws StoreException {
    StreamPartition stream = applier.buffer().stream();
    if (isWidenedByAnother(applier, store)) {
      applier.block(waiting(stream));
      return;
    }
    for (int turn = 0; turn < MOST_IN_A_ROW; turn++) {
      Job job = jobs.get(stream);
      if (job != null) {
        boolean isWorthAWait = turn > 0 && jobs.size() <= MOST_AT_ONCE;
        Optional<Fault> fault = await(stream, job, isWorthAWait ? QUICK : Duration.ZERO, store);
        if (fault.isPresent()) {
          applier.block(fault.get());
          return;
        }
        applier.recheck();
      }
      try {
        applier.drain(store);
        lastFailures.remove(stream);
        return;
      } catch (WideningDueException due) {
        jobs.put(stream, new Job(due, threads.submit(() -> widen(due))));
      }
    }
    applier.block(waiting(stream));
  }

  /** Each of a mirror's other shards would else keep the task waiting for the lock. */
  private boolean isWidenedByAnother(StreamApplier applier, MirrorStore store)
      throws StoreException {
    StreamPartition stream = applier.buffer().stream();
    if (stream.isShard() && !jobs.containsKey(stream)) {
      for (Job job : jobs.values()) {
        if (!job.result().isDone() && job.due().mirror().equals(applier.mirror(store))) {
          return true;
        }
      }
    }
    return false;
  }

  private Result widen(WideningDueException due) throws StoreException {
    Optional<MirrorStore> connection = connect();
    if (connection.isEmpty()) {
      return new Result(false, Optional.empty());
    }
    try (MirrorStore own = connection.get()) {
      return new Result(true, due.widen(own));
    }
  }

  /** Empty if the target gives a task only one connection. */
  private Optional<MirrorStore> connect() {
    try {
      return stores.isEmbedded() ? Optional.empty() : Optional.of(stores.connect());
    } catch (StoreException refused) {
      return Optional.empty();
    }
  }

  /** Returns what the stream is to be blocked for; empty if the job has ended with no fault. */
  private Optional<Fault> await(StreamPartition stream, Job job, Duration wait, MirrorStore store)
      throws StoreException {
    try {
      Result result = job.result().get(wait.toMillis(), TimeUnit.MILLISECONDS);
      jobs.remove(stream);
      Optional<Fault> fault = result.connected() ? result.fault() : job.due().widen(store);
      fault.ifPresent(it -> lastFailures.put(stream, it.cause()));
      return fault;
    } catch (TimeoutException running) {
      return Optional.of(waiting(stream));
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      return Optional.of(waiting(stream));
    } catch (ExecutionException failed) {
      jobs.remove(stream);
      if (failed.getCause() instanceof StoreException outage) {
        lastFailures.put(stream, outage.getMessage());
        throw outage;
      }
      throw new ConnectException(
          "Widening a mirror failed. Restart the task; nothing is lost.", failed.getCause());
    }
  }

  private Fault waiting(StreamPartition stream) {
    String last = lastFailures.get(stream);
    return Fault.of(
        FaultKind.LONG_WAIT,
        stream.table(),
        "The target is widening a column in the mirror of %s, for which it may rewrite every row.%s"
            .formatted(stream.table(), last == null ? "" : " The last try failed: " + last),
        Remedy.of(RemedyStep.manual("wait for that to end")));
  }
}
