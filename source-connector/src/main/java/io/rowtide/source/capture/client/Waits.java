package io.rowtide.source.capture.client;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What capture is waiting for. The capture thread only notes a wait, since it may be stuck in one.
 * If that lasts, another thread finds out who is behind it, on a connection of its own.
 */
public final class Waits {
  /** For a source that has no sessions to look at. It notes nothing. */
  public static final Waits UNWATCHED = new Waits(wait -> BlockerSearch.NOTHING);

  static {
    UNWATCHED.close();
  }

  private static final Logger log = LoggerFactory.getLogger(Waits.class);
  private static final long LOOK_MS = 2_000;

  /** By then there have been two looks. */
  private static final long SHOWN_AFTER_MS = 2 * LOOK_MS;

  /** A wait that is not noted again for so long is over, as when its scan was cancelled. */
  private static final long LAPSES_AFTER_MS = 30_000;

  private static final int MOST_SEARCHED = 20;

  /** Looks at a database's sessions, on the other thread. */
  interface Searcher {
    BlockerSearch search(Wait wait);

    /** Lets its connection go, until the next search. */
    default void rest() {}
  }

  /** A call that may block. */
  public interface Call<T> {
    T run() throws SQLException;
  }

  private record Key(Wait.Subject subject, @Nullable TableId table) {
    static Key of(Wait wait) {
      return new Key(wait.subject(), wait.table());
    }
  }

  private static final class Waiting {
    final long beganMs = nowMs();
    volatile Wait wait;
    volatile long notedMs = beganMs;

    /** Null until it has lasted. */
    volatile @Nullable BlockerSearch shown;

    @Nullable BlockerSearch lastSearch;

    Waiting(Wait wait) {
      this.wait = wait;
    }

    long lastedMs() {
      return Math.min(notedMs, nowMs()) - beganMs;
    }
  }

  private final Searcher searcher;
  private final Map<Key, Waiting> waits = new ConcurrentHashMap<>();
  private @Nullable Thread watcher;
  private volatile boolean closed;

  Waits(Searcher searcher) {
    this.searcher = searcher;
  }

  /** For a source that cannot see who is in its way. The hint is a sentence, or empty. */
  public static Waits hinting(Supplier<String> hint) {
    return new Waits(wait -> new BlockerSearch(List.of(), hint.get()));
  }

  /** Notes that a try has failed. Each further try must be noted too. */
  public void note(Wait wait) {
    note(wait, nowMs());
  }

  /** Makes a call that waits in the database. */
  public <T> T during(Wait wait, Call<T> call) throws SQLException {
    note(wait, Long.MAX_VALUE);
    try {
      return call.run();
    } finally {
      end(wait.subject(), wait.table());
    }
  }

  private synchronized void note(Wait wait, long untilMs) {
    if (closed) {
      return;
    }
    Waiting waiting = waits.computeIfAbsent(Key.of(wait), unused -> new Waiting(wait));
    waiting.wait = wait;
    waiting.notedMs = untilMs;
    if (watcher == null) {
      watcher = new Thread(this::watch, Thread.currentThread().getName() + "-waits");
      watcher.setDaemon(true);
      watcher.start();
    }
  }

  public void end(Wait.Subject subject, @Nullable TableId table) {
    Waiting ended = waits.remove(new Key(subject, table));
    if (ended != null && ended.shown != null) {
      log.info("The wait is over after {} s. {}", ended.lastedMs() / 1000, ended.wait.cause());
    }
  }

  /** The waits that have lasted. Past the patience, each is trouble. Any thread may ask. */
  public List<Fault> faults(Duration patience) {
    List<Fault> faults = new ArrayList<>();
    for (Waiting waiting : waits.values()) {
      BlockerSearch shown = waiting.shown;
      if (shown != null && !closed) {
        boolean isLong = waiting.lastedMs() >= patience.toMillis();
        faults.add(shown.explain(waiting.wait, isLong ? FaultKind.LONG_WAIT : FaultKind.WAIT));
      }
    }
    return faults;
  }

  private void watch() {
    try {
      do {
        Thread.sleep(LOOK_MS);
        waits.values().removeIf(waiting -> nowMs() - LAPSES_AFTER_MS > waiting.notedMs);
        look();
      } while (goesOn());
    } catch (InterruptedException stopped) {
      searcher.rest();
    }
  }

  private synchronized boolean goesOn() {
    if (waits.isEmpty() || closed) {
      searcher.rest();
      watcher = null;
    }
    return watcher != null;
  }

  /** While commits are unseen, every snapshot waits for them and for nothing of its own. */
  private void look() {
    boolean forCommits = waits.containsKey(new Key(Wait.Subject.COMMITS, null));
    int searched = 0;
    for (Waiting waiting : waits.values()) {
      Wait wait = waiting.wait;
      if (waiting.lastedMs() < LOOK_MS / 2 || (forCommits && wait.table() != null)) {
        continue;
      }

      BlockerSearch found =
          searched++ < MOST_SEARCHED ? searcher.search(wait) : BlockerSearch.NOTHING;
      BlockerSearch earlier = waiting.lastSearch;
      waiting.lastSearch = found;
      if (earlier != null && waiting.lastedMs() >= SHOWN_AFTER_MS) {
        show(waiting, found.lastingSince(earlier));
      }
    }
  }

  /** The log has a wait once, and again only for a session that it has yet to name. */
  private void show(Waiting waiting, BlockerSearch lasting) {
    BlockerSearch before = waiting.shown;
    waiting.shown = lasting;
    if (before == null || !before.blockers().containsAll(lasting.blockers())) {
      log.warn("{}", lasting.explain(waiting.wait, FaultKind.WAIT).message());
    }
  }

  public synchronized void close() {
    closed = true;
    if (watcher != null) {
      watcher.interrupt();
    }
  }

  private static long nowMs() {
    return System.nanoTime() / 1_000_000;
  }
}
