package io.rowtide.tests.sink;

import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Servers;

/** The engines that the sink writes to. Each starts when a test first asks for it. */
enum Target {
  POSTGRES,
  MYSQL,
  MARIADB,
  DUCKDB;

  Engine engine() {
    return switch (this) {
      case POSTGRES -> Servers.postgres();
      case MYSQL -> Servers.mysql();
      case MARIADB -> Servers.mariadb();
      case DUCKDB -> Servers.duckdb();
    };
  }

  boolean isMySql() {
    return this == MYSQL || this == MARIADB;
  }

  /** The text of a member of {@code _rescued}. */
  String rescued(String name) {
    return switch (this) {
      case POSTGRES, DUCKDB -> "(_rescued ->> '%s')".formatted(name);
      case MYSQL, MARIADB -> "JSON_UNQUOTE(JSON_EXTRACT(_rescued, '$.%s'))".formatted(name);
    };
  }

  /** The statement that gives a column another type. */
  String retype(String table, String column, String type) {
    return (isMySql() ? "ALTER TABLE %s MODIFY %s %s" : "ALTER TABLE %s ALTER %s TYPE %s")
        .formatted(table, column, type);
  }
}
