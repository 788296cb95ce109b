package io.rowtide.tests.contract;

import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Servers;

/** An engine with a capture method, and what the contracts cannot say in common SQL. */
enum Source {
  POSTGRES,
  MYSQL,
  MARIADB;

  Engine shared() {
    return switch (this) {
      case POSTGRES -> Servers.postgres();
      case MYSQL -> Servers.mysql();
      case MARIADB -> Servers.mariadb();
    };
  }

  TypeSamples samples() {
    return switch (this) {
      case POSTGRES -> PostgresSamples.SAMPLES;
      case MYSQL -> MySqlSamples.OF_MYSQL;
      case MARIADB -> MySqlSamples.OF_MARIADB;
    };
  }

  String longText() {
    return this == POSTGRES ? "text" : "longtext";
  }

  /** Makes {@code words (word, n)}, whose key ignores letter case. */
  String createCaseInsensitiveTable() {
    return this == POSTGRES
        ? "CREATE EXTENSION citext; CREATE TABLE words (word citext PRIMARY KEY, n int)"
        : "CREATE TABLE words (word varchar(20) COLLATE utf8mb4_general_ci PRIMARY KEY, n int)";
  }
}
