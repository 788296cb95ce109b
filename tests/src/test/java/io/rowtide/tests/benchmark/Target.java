package io.rowtide.tests.benchmark;

import io.rowtide.cli.server.MariaDbServer;
import io.rowtide.cli.server.MySqlServer;
import io.rowtide.cli.server.PostgresServer;
import io.rowtide.cli.server.Server;
import io.rowtide.cli.server.Workspace;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.DuckDbEngine;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.MySqlEngine;
import io.rowtide.tests.fixture.PostgresEngine;
import java.util.Map;

/** The engine that holds the mirror: durable, and with no log for replication. */
enum Target {
  POSTGRES,
  MYSQL,
  MARIADB,
  DUCKDB;

  Engine start(Workspace workspace) {
    Map<String, String> postgres = Map.of("wal_level", "replica", "track_commit_timestamp", "on");
    Map<String, String> noBinlog = Map.of("log_bin", "OFF");
    return switch (this) {
      case POSTGRES ->
          new PostgresEngine(started(new PostgresServer(workspace, "target", postgres)));
      case MYSQL -> new MySqlEngine(started(new MySqlServer(workspace, "target", noBinlog)));
      case MARIADB -> new MySqlEngine(started(new MariaDbServer(workspace, "target", noBinlog)));
      case DUCKDB -> new DuckDbEngine(workspace.resolve("target"));
    };
  }

  /** Does now the upkeep that would otherwise fall in the next phase. */
  void settle(Database mirror) {
    mirror.execute(
        switch (this) {
          case POSTGRES -> "VACUUM ANALYZE orders";
          case MYSQL, MARIADB -> "FLUSH TABLES orders FOR EXPORT";
          case DUCKDB -> "ANALYZE orders";
        },
        this == MYSQL || this == MARIADB ? "UNLOCK TABLES" : "CHECKPOINT");
  }

  /** Only PostgreSQL keeps its commit times. */
  boolean showsLatency() {
    return this == POSTGRES;
  }

  private static <S extends Server> S started(S server) {
    server.start();
    return server;
  }
}
