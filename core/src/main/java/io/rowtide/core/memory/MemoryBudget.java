package io.rowtide.core.memory;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that tasks may fill with rows between them. Each has an equal share, and less while
 * others still hold what they took when there were fewer. No task ever waits for another.
 */
public final class MemoryBudget {
  /**
   * That of all the plugin's tasks in this worker. Kafka's clients hold the same rows again as
   * bytes, and the collector needs room too.
   */
  public static final MemoryBudget WORKER = new MemoryBudget(Runtime.getRuntime().maxMemory() / 3);

  /** A task can always have this much, and so makes progress whatever the others hold. */
  static final long LEAST_SHARE = 1 << 20;

  private final long bytes;
  private final AtomicInteger tasks = new AtomicInteger();
  private final AtomicLong held = new AtomicLong();

  public MemoryBudget(long bytes) {
    this.bytes = bytes;
  }

  /** The most that any one task may hold now. It changes as tasks start and stop. */
  public long share() {
    return Math.max(LEAST_SHARE, bytes / Math.max(1, tasks.get()));
  }

  /** Counts a task in, until its allocation is closed. It is never given more than it wants. */
  public Allocation allocate(long wanted) {
    tasks.incrementAndGet();
    return new Allocation(wanted);
  }

  /** One task's part of the budget. */
  public final class Allocation implements AutoCloseable {
    private final long wanted;
    private volatile long own;
    private boolean closed;

    private Allocation(long wanted) {
      this.wanted = wanted;
    }

    /** How much the task may hold now. One that holds more takes nothing in until it holds less. */
    public long limit() {
      long leftByOthers = Math.max(LEAST_SHARE, bytes - (held.get() - own));
      return Math.min(wanted, Math.min(share(), leftByOthers));
    }

    /** Says how much the task holds now. */
    public synchronized void hold(long now) {
      if (!closed) {
        held.addAndGet(now - own);
        own = now;
      }
    }

    @Override
    public synchronized void close() {
      if (!closed) {
        hold(0);
        closed = true;
        tasks.decrementAndGet();
      }
    }
  }
}
