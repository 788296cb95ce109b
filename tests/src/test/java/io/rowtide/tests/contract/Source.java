package io.rowtide.tests.contract;

import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Servers;
import java.util.List;
import java.util.Optional;

/** An engine with a capture method, and what the contracts cannot say in common SQL. */
enum Source {
  POSTGRES,
  MYSQL,
  MARIADB,
  SQLSERVER;

  /** Those whose servers the tests start, and whose SQL every contract speaks. */
  static List<Source> local() {
    return List.of(POSTGRES, MYSQL, MARIADB);
  }

  Engine shared() {
    return switch (this) {
      case POSTGRES -> Servers.postgres();
      case MYSQL -> Servers.mysql();
      case MARIADB -> Servers.mariadb();
      case SQLSERVER -> Servers.sqlServer();
    };
  }

  TypeSamples samples() {
    return switch (this) {
      case POSTGRES -> PostgresSamples.SAMPLES;
      case MYSQL -> MySqlSamples.OF_MYSQL;
      case MARIADB -> MySqlSamples.OF_MARIADB;
      case SQLSERVER -> SqlServerSamples.SAMPLES;
    };
  }

  String longText() {
    return switch (this) {
      case POSTGRES -> "text";
      case MYSQL, MARIADB -> "longtext";
      case SQLSERVER -> "nvarchar(max)";
    };
  }

  /** The type of a column such as {@code updated_at}, which {@link #now} fills. */
  String instant() {
    return switch (this) {
      case POSTGRES -> "timestamptz";
      case MYSQL, MARIADB -> "timestamp(6) NULL";
      case SQLSERVER -> "datetimeoffset(7)";
    };
  }

  String now() {
    return this == SQLSERVER ? "SYSDATETIMEOFFSET()" : "current_timestamp(6)";
  }

  /** The type of a column in which the server itself numbers each write, if it has one. */
  Optional<String> rowVersion() {
    return this == SQLSERVER ? Optional.of("rowversion") : Optional.empty();
  }

  /** The function that repeats text. */
  String repeat() {
    return this == SQLSERVER ? "replicate" : "repeat";
  }

  String renameColumn(String table, String from, String to) {
    return (this == SQLSERVER
            ? "EXEC sp_rename '%s.%s', '%s', 'COLUMN'"
            : "ALTER TABLE %s RENAME COLUMN %s TO %s")
        .formatted(table, from, to);
  }

  /** Makes {@code words (word, n)}, whose key ignores letter case. */
  String createCaseInsensitiveTable() {
    String create = "CREATE TABLE words (word %s PRIMARY KEY, n int)";
    return switch (this) {
      case POSTGRES -> "CREATE EXTENSION citext; " + create.formatted("citext");
      case MYSQL, MARIADB -> create.formatted("varchar(20) COLLATE utf8mb4_general_ci");
      case SQLSERVER -> create.formatted("varchar(20) COLLATE Latin1_General_CI_AS");
    };
  }
}
