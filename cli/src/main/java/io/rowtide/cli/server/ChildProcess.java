package io.rowtide.cli.server;

import io.rowtide.cluster.Waiter;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** One run of a command, with its output appended to a log. */
final class ChildProcess {
  private static final Duration STOP_LIMIT = Duration.ofSeconds(30);
  private static final Duration ABORT_LIMIT = Duration.ofSeconds(3);

  private final ProcessSpec launch;
  private final Process process;

  ChildProcess(ProcessSpec launch, Path directory, Path log) throws IOException {
    this.launch = launch;
    ProcessBuilder builder =
        new ProcessBuilder(launch.command())
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()));
    // The user's PGPORT or PGTZ is not meant for these servers, and on macOS PostgreSQL will not
    // start without a valid locale.
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder.environment().put("LC_ALL", "C");
    builder.environment().putAll(launch.environment());
    process = builder.start();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  int awaitExit() {
    return process.onExit().join().exitValue();
  }

  void stop() {
    end(launch.stopSignal(), STOP_LIMIT);
  }

  void abort() {
    end(launch.abortSignal(), ABORT_LIMIT);
  }

  /** Sends SIGKILL to the process and to all that it started. */
  void kill() {
    if (isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
      awaitExit();
      // PostgreSQL will not restart while an old backend holds its shared memory.
      Waiter.until(ABORT_LIMIT, () -> descendants.stream().noneMatch(ChildProcess::isRunning));
    }
  }

  void signal(String signal) {
    if (!Waiter.until(ABORT_LIMIT, () -> send(signal))) {
      throw new IllegalStateException("Cannot send %s to %d.".formatted(signal, process.pid()));
    }
  }

  private void end(String signal, Duration limit) {
    try {
      Waiter.until(limit, () -> !isAlive() || send(signal));
      Waiter.until(limit, () -> !isAlive());
    } finally {
      kill();
    }
  }

  /** Java can send only TERM and KILL, and small systems have no kill but the shell's. */
  private boolean send(String signal) throws IOException, InterruptedException {
    String pid = Long.toString(process.pid());
    return new ProcessBuilder("sh", "-c", "kill -s \"$0\" \"$1\"", signal, pid).start().waitFor()
        == 0;
  }

  /** An orphan that has died counts as alive until it is reaped, but it has no command. */
  private static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }
}
