package io.rowtide.tests.crash;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Servers;
import java.util.Map;

/**
 * A database server of the suite's own. Connectors reach it through a proxy, and writers directly.
 */
record Site(String name, Kind kind, Engine engine, Proxy proxy) implements AutoCloseable {
  enum Kind {
    POSTGRES,
    MYSQL,
    MARIADB
  }

  /** A commit that asks for this standby is in the log, and unseen, until its wait is cancelled. */
  private static final Map<String, String> POSTGRES_SETTINGS =
      Map.of(
          "synchronous_standby_names",
          "absent",
          "synchronous_commit",
          "local",
          "wal_sender_timeout",
          "5s",
          "log_min_error_statement",
          "panic",
          "max_connections",
          "200");

  static Site start(Kind kind, String role) {
    Engine engine =
        switch (kind) {
          case POSTGRES -> Servers.privatePostgres(POSTGRES_SETTINGS);
          case MYSQL -> Servers.privateMysql(Map.of());
          case MARIADB -> Servers.privateMariadb(Map.of());
        };
    if (kind == Kind.MYSQL) {
      try (Database any = new Database(engine, "setup")) {
        any.execute("INSTALL PLUGIN rpl_semi_sync_source SONAME 'semisync_source.so'");
      }
    }
    return new Site(engine + " " + role, kind, engine, new Proxy(engine.server().port()));
  }

  Map<String, String> connectionConfig(Database database) {
    return proxy.connectionConfig(database);
  }

  @Override
  public void close() {
    proxy.close();
    engine.close();
  }

  @Override
  public String toString() {
    return name;
  }
}
