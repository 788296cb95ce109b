package io.rowtide.tests.benchmark.stack;

import io.rowtide.cli.server.LocalServer;
import io.rowtide.cli.server.PostgresServer;
import io.rowtide.cli.server.Workspace;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.DuckDbEngine;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.MySqlEngine;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.PostgresEngine;
import io.rowtide.tests.server.MariaDbServer;
import io.rowtide.tests.server.MySqlServer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The engine that holds the mirror: durable, and with no log for replication. */
public enum Target {
  POSTGRES("PostgreSQL"),
  MYSQL("MySQL"),
  MARIADB("MariaDB"),
  DUCKDB("DuckDB");

  private final String title;

  Target(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  Engine start(Workspace workspace, Map<String, String> postgresSettings) {
    Map<String, String> postgres = new HashMap<>(postgresSettings);
    postgres.put("wal_level", "replica");
    postgres.put("track_commit_timestamp", "on");
    // Or a subscription that is enabled again waits up to five seconds for its worker.
    postgres.put("wal_retrieve_retry_interval", "20ms");
    Map<String, String> mysql =
        Map.of("log_bin", "OFF", "secure_file_priv", workspace.resolve("").toString());
    return switch (this) {
      case POSTGRES ->
          new PostgresEngine(started(new PostgresServer(workspace, "target", postgres)));
      case MYSQL -> new MySqlEngine(started(new MySqlServer(workspace, "target", mysql)));
      case MARIADB -> new MySqlEngine(started(new MariaDbServer(workspace, "target", mysql)));
      case DUCKDB -> new DuckDbEngine(workspace.resolve("target"));
    };
  }

  /** Sets the sink's URL to that of the driver in Rowtide's zip, which for MySQL is MariaDB's. */
  public void useBundledDriver(Pipeline pipeline) {
    if (this == MYSQL) {
      String url = pipeline.target().login().url().replace("jdbc:mysql:", "jdbc:mariadb:");
      pipeline.sinkConnector().set("connection.url", url + "?sslMode=trust");
    }
  }

  /** Its type for one of PostgreSQL's. */
  public String columnType(String type) {
    return this == MYSQL || this == MARIADB
        ? type.replace("timestamptz", "datetime(6)").replace("text", "mediumtext")
        : type;
  }

  /** Loads a file of tab-separated values. The fixtures' DuckDB sessions have one thread. */
  public String bulkLoad(String table, Path file) {
    return switch (this) {
      case POSTGRES -> "COPY %s FROM '%s'".formatted(table, file);
      case MYSQL, MARIADB -> "LOAD DATA INFILE '%s' INTO TABLE %s".formatted(file, table);
      case DUCKDB ->
          "SET threads = %s; COPY %s FROM '%s' (DELIMITER '\t', NULLSTR '\\N', HEADER false)"
              .formatted(Runtime.getRuntime().availableProcessors(), table, file);
    };
  }

  /** Does now the upkeep that would otherwise fall in the next phase. */
  public void settle(Database mirror, List<String> tables) {
    String names = String.join(", ", tables);
    mirror.execute(
        switch (this) {
          case POSTGRES -> "VACUUM ANALYZE " + names;
          case MYSQL, MARIADB -> "FLUSH TABLES " + names + " FOR EXPORT";
          case DUCKDB -> "ANALYZE";
        },
        this == MYSQL || this == MARIADB ? "UNLOCK TABLES" : "CHECKPOINT");
  }

  private static <S extends LocalServer> S started(S server) {
    server.start();
    return server;
  }
}
