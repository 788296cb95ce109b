package io.rowtide.tests.sink;

import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Servers;

/** The engines that the sink writes to. Each starts when a test first asks for it. */
enum Target {
  POSTGRES,
  MYSQL,
  MARIADB,
  DUCKDB,
  SQLSERVER;

  Engine engine() {
    return switch (this) {
      case POSTGRES -> Servers.postgres();
      case MYSQL -> Servers.mysql();
      case MARIADB -> Servers.mariadb();
      case DUCKDB -> Servers.duckdb();
      case SQLSERVER -> Servers.sqlServer();
    };
  }

  boolean isMySql() {
    return this == MYSQL || this == MARIADB;
  }

  /** The text of a member of {@code _rescued}. */
  String rescued(String name) {
    return switch (this) {
      case POSTGRES, DUCKDB -> "(_rescued ->> '%s')".formatted(name);
      case SQLSERVER -> "JSON_VALUE(_rescued, '$.%s')".formatted(name);
      case MYSQL, MARIADB -> "JSON_UNQUOTE(JSON_EXTRACT(_rescued, '$.%s'))".formatted(name);
    };
  }

  /** The type for text of any length. */
  String text() {
    return this == SQLSERVER ? "nvarchar(max)" : isMySql() ? "longtext" : "text";
  }

  String year(String column) {
    return (this == SQLSERVER ? "YEAR(%s)" : "EXTRACT(YEAR FROM %s)").formatted(column);
  }

  /** The statement that gives a column another type. */
  String retype(String table, String column, String type) {
    String action =
        switch (this) {
          case POSTGRES, DUCKDB -> "ALTER %s TYPE %s";
          case MYSQL, MARIADB -> "MODIFY %s %s";
          case SQLSERVER -> "ALTER COLUMN %s %s";
        };
    return "ALTER TABLE " + table + " " + action.formatted(column, type);
  }
}
