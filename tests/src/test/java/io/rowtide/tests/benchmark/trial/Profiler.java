package io.rowtide.tests.benchmark.trial;

import io.rowtide.tests.benchmark.contender.Replication;
import io.rowtide.tests.benchmark.stack.Worker;
import io.rowtide.tests.benchmark.workload.Phase;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.PostgresEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps a phase's Flight Recording of the worker, and each database's costliest statements. */
final class Profiler {
  /** A JVM's first recording discards its compiled code, so that one precedes the warm-up. */
  static final List<String> JVM_OPTIONS =
      List.of(
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:+DebugNonSafepoints",
          "-XX:StartFlightRecording=settings=profile,maxage=1s");

  private static final String POSTGRES_STATEMENTS =
      """
      SELECT round(total_exec_time), calls, rows, left(query, 300)
      FROM statistics.pg_stat_statements ORDER BY total_exec_time DESC LIMIT 15
      """;
  private static final String MYSQL_STATEMENTS =
      """
      SELECT round(sum_timer_wait / 1e9), count_star, sum_rows_sent + sum_rows_affected, left(digest_text, 300)
      FROM performance_schema.events_statements_summary_by_digest ORDER BY sum_timer_wait DESC LIMIT 15
      """;

  private final Optional<Worker> worker;
  private final Map<String, Database> databases = new LinkedHashMap<>();
  private final Path folder;

  /** Starts to record. */
  Profiler(Path folder, Optional<Worker> worker, Replication replication) {
    this.folder = folder;
    this.worker = worker;
    databases.put("source", replication.source());
    if (!replication.target().engine().isExclusive()) {
      databases.put("target", replication.target());
    }
    databases.values().forEach(Profiler::reset);
    jcmd("JFR.start name=phase settings=profile");
  }

  void save(Phase phase) {
    StringBuilder text = new StringBuilder();
    databases.forEach(
        (side, database) -> {
          text.append(side).append(": ms, calls, rows, statement\n");
          for (List<String> row :
              database.rows(isPostgres(database) ? POSTGRES_STATEMENTS : MYSQL_STATEMENTS)) {
            text.append(String.join("\t", row).replaceAll("\\s*\n\\s*", " ")).append('\n');
          }
        });
    try {
      Files.writeString(
          Files.createDirectories(folder).resolve(phase.title() + "-statements.txt"), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    jcmd("JFR.stop name=phase filename=\"%s\"".formatted(folder.resolve(phase.title() + ".jfr")));
    System.out.println("    profile in " + folder);
  }

  private static void reset(Database database) {
    if (isPostgres(database)) {
      database.execute(
          "CREATE SCHEMA IF NOT EXISTS statistics",
          "CREATE EXTENSION IF NOT EXISTS pg_stat_statements SCHEMA statistics",
          "SELECT statistics.pg_stat_statements_reset()");
    } else {
      database.execute("TRUNCATE performance_schema.events_statements_summary_by_digest");
    }
  }

  private static boolean isPostgres(Database database) {
    return database.engine() instanceof PostgresEngine;
  }

  private void jcmd(String command) {
    if (worker.isEmpty()) {
      return;
    }
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    try {
      Process process =
          new ProcessBuilder(jcmd, Long.toString(worker.get().server().process().pid()), command)
              .redirectOutput(Redirect.DISCARD)
              .redirectError(Redirect.INHERIT)
              .start();
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException("jcmd failed: " + command);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
