package io.rowtide.tests.crash;

import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.SqlFailure;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** Two sessions for each capture, whose transactions interleave, until closed. */
final class Workload implements AutoCloseable {
  private static final int SESSIONS = 2;
  private static final int MOST_REST_MS = 1200;

  /** Twice the lookback of query capture. */
  private static final int LONGEST_MS = 4000;

  /**
   * A lost connection, a taken key, a standby, a deadlock, a shutdown, and MySQL's lock waits and
   * reloads.
   */
  private static final Pattern EXCUSABLE = Pattern.compile("(08|23|25|40|57|70|HY)...");

  private final List<CompletableFuture<Void>> writers = new ArrayList<>();
  private final Map<Capture, AtomicLong> commits = new ConcurrentHashMap<>();
  private volatile boolean stopping;

  Workload(List<Capture> captures, Random seeds) {
    for (Capture capture : captures) {
      commits.put(capture, new AtomicLong());
      for (int i = 0; i < SESSIONS; i++) {
        Random random = new Random(seeds.nextLong());
        writers.add(Threads.start(() -> write(capture, random)));
      }
    }
  }

  /** Waits until each source has taken some more transactions. */
  void awaitMore() {
    Threads.forEach(
        commits.values(),
        count -> {
          long goal = count.get() + 2;
          Patience.until("more writes", () -> count.get() >= goal);
        });
  }

  long commits() {
    return commits.values().stream().mapToLong(AtomicLong::get).sum();
  }

  static void excuse(SqlFailure failure) {
    if (!EXCUSABLE.matcher(state(failure)).matches()) {
      throw failure;
    }
  }

  private static String state(SqlFailure failure) {
    return Objects.toString(((SQLException) failure.getCause()).getSQLState(), "08000");
  }

  private void write(Capture capture, Random random) {
    while (!stopping) {
      try (Session session = capture.database.open()) {
        while (!stopping) {
          transact(session, capture, random);
          Patience.linger(random, MOST_REST_MS);
        }
      } catch (SqlFailure down) {
        excuse(down);
        Patience.linger(random, MOST_REST_MS);
      }
    }
  }

  private void transact(Session session, Capture capture, Random random) {
    Statements statements = new Statements(capture, random);
    try {
      session.execute("BEGIN");
      for (int i = random.nextInt(3); i >= 0; i--) {
        session.execute(statements.next());
      }
      int dice = random.nextInt(40);
      if (dice == 0) {
        Patience.linger(random, LONGEST_MS);
        session.execute(statements.next());
      }
      if (dice == 1) {
        session.execute("ROLLBACK");
        return;
      } else if (dice < 4 && capture.site.kind() == Site.Kind.POSTGRES) {
        UnseenCommit.during(capture, session, () -> Patience.linger(random, 1000));
      } else {
        session.execute("COMMIT");
      }
      commits.get(capture).incrementAndGet();
    } catch (SqlFailure refused) {
      excuse(refused);
      session.execute("ROLLBACK");
    }
  }

  @Override
  public void close() {
    stopping = true;
    Threads.join(writers);
  }
}
