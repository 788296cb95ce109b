package io.rowtide.sink.task;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Threads for work beside a task. They are named after the task's, and keep no worker alive. */
final class DaemonThreads {
  private DaemonThreads() {}

  static ThreadFactory named(String role) {
    String name = Thread.currentThread().getName() + "-" + role;
    return work -> {
      Thread daemon = new Thread(work, name);
      daemon.setDaemon(true);
      return daemon;
    };
  }

  /** It has no thread while it has no work. */
  static ThreadPoolExecutor pool(String role, int most) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            most, most, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), named(role));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
