package io.rowtide.tests.crash;

import io.rowtide.cluster.Waiter;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.SqlFailure;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Holds a commit where it is in the log but no query sees it: waiting for an absent replica. */
final class UnseenCommit {
  private UnseenCommit() {}

  /** Commits the session's transaction, and keeps that unseen for as long as the job lasts. */
  static void during(Capture capture, Session session, Runnable job) {
    try (Session other = capture.database.open()) {
      String release = hold(capture.site.kind(), session, other);
      CompletableFuture<Void> commit = Threads.start(() -> commit(session));
      try {
        job.run();
      } finally {
        Patience.until(
            "a held commit of " + capture,
            () -> {
              other.execute(release);
              return Waiter.until(Duration.ofMillis(100), commit::isDone);
            });
      }
      Threads.join(List.of(commit));
    }
  }

  /** Returns the statement that lets go. MySQL and MariaDB hold all of the server's commits. */
  private static String hold(Site.Kind kind, Session session, Session other) {
    if (kind == Site.Kind.POSTGRES) {
      session.execute("SET LOCAL synchronous_commit = on");
      return "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND pid = "
          + session.value("SELECT pg_backend_pid()");
    }
    String set = "SET GLOBAL rpl_semi_sync_" + (kind == Site.Kind.MYSQL ? "source_" : "master_");
    other.execute(set + "wait_point = AFTER_SYNC", set + "timeout = 600000", set + "enabled = ON");
    return set + "enabled = OFF";
  }

  private static void commit(Session session) {
    try {
      session.execute("COMMIT");
    } catch (SqlFailure down) {
      Workload.excuse(down);
    }
  }
}
