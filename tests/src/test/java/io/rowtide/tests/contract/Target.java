package io.rowtide.tests.contract;

import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Servers;

/** An engine that the sink writes to. */
enum Target {
  POSTGRES,
  MYSQL,
  MARIADB,
  DUCKDB,
  SQLSERVER;

  Engine shared() {
    return switch (this) {
      case POSTGRES -> Servers.postgres();
      case MYSQL -> Servers.mysql();
      case MARIADB -> Servers.mariadb();
      case DUCKDB -> Servers.duckdb();
      case SQLSERVER -> Servers.sqlServer();
    };
  }
}
