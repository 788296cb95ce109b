package io.rowtide.tests.contract;

import java.util.List;

/**
 * Partitioned tables {@code (id, k, n)}, and changes to them. Each table has the partitions a, b
 * and c, with row 1 at the top of a, row 2 at the bottom of b, and row 3 at the bottom of c. An at
 * sign stands for the table's name.
 */
final class PartitionCases {
  /**
   * One table and its change.
   *
   * @param unread the rows that must not be sent again; none if it calls for a whole snapshot
   */
  record Case(String name, String create, String change, List<Integer> unread) {
    Case(String name, String create, String change, Integer... unread) {
      this(name, create, change, List.of(unread));
    }
  }

  private static final String NUMBERS = "9, 10, 20";
  private static final String DATES = "'2024-01-31', '2024-02-01', '2024-03-01'";
  private static final String TIMES =
      "'2024-01-31 23:59:59.999999', '2024-02-01 00:00:00', '2024-03-01 00:00:00'";
  private static final String TABLE =
      "CREATE TABLE @ (id int, k %s NOT NULL, n int, PRIMARY KEY (id, k))";

  private PartitionCases() {}

  static List<Case> of(Source source) {
    return source == Source.POSTGRES ? postgres() : mysql(source == Source.MARIADB);
  }

  private static List<Case> postgres() {
    String numbers = ranges("int", "(MINVALUE)", "(10)", "(20)", "(30)") + rows(NUMBERS);
    String zoned =
        ranges(
                "timestamptz",
                "('-infinity')",
                "('2024-02-01 00:00+05:30')",
                "('2024-03-01 00:00+05:30')",
                "(MAXVALUE)")
            + rows(
                "'2024-01-31 23:59:59.999999+05:30', '2024-02-01 00:00+05:30', '2024-03-01 00:00+05:30'");
    String lists =
        partitioned("bigint", "LIST (k)", "FOR VALUES IN (-9, 9)", "FOR VALUES IN (10)", "DEFAULT")
            + rows(NUMBERS);
    String tomorrow = "CREATE TABLE parts.@_d PARTITION OF @ FOR VALUES FROM (30) TO (40);";
    return List.of(
        new Case("dropped", numbers, "UPDATE @ SET n = 1 WHERE id = 1; DROP TABLE parts.@_a", 2, 3),
        new Case("created", numbers, tomorrow + "INSERT INTO @ VALUES (4, 30, 0)", 1, 2, 3),
        new Case("zoned", zoned, "ALTER TABLE @ DETACH PARTITION parts.@_b CONCURRENTLY", 1, 3),
        new Case(
            "refilled",
            ranges("date", "('2024-01-01')", "('2024-02-01')", "('2024-03-01')", "('2024-04-01')")
                + rows(DATES),
            "TRUNCATE parts.@_b; INSERT INTO @ VALUES (4, '2024-02-29', 0)",
            1,
            3),
        new Case(
            "attached",
            numbers,
            "CREATE TABLE parts.@_d (LIKE @); INSERT INTO parts.@_d VALUES (4, 30, 0), (5, 39, 0);"
                + "ALTER TABLE @ ATTACH PARTITION parts.@_d FOR VALUES FROM (30) TO (40)",
            1,
            2,
            3),
        new Case("listed", lists, "DROP TABLE parts.@_a", 2, 3),
        new Case("defaulted", lists, "TRUNCATE parts.@_c", 1, 2),
        new Case(
            "nested",
            partitioned(
                    "timestamp",
                    "RANGE (k, id)",
                    "FOR VALUES FROM ('2024-01-01', 0) TO ('2024-02-01', 0) PARTITION BY HASH (id)",
                    "FOR VALUES FROM ('2024-02-01', 0) TO ('2024-03-01', 0)",
                    "DEFAULT")
                + "CREATE TABLE parts.@_a0 PARTITION OF parts.@_a FOR VALUES WITH (MODULUS 1, REMAINDER 0);"
                + rows(TIMES),
            "TRUNCATE parts.@_a0",
            3),
        new Case(
            "worded",
            partitioned(
                    "text",
                    "RANGE (k)",
                    "FOR VALUES FROM ('a') TO ('b')",
                    "FOR VALUES FROM ('b') TO ('c')",
                    "DEFAULT")
                + rows("'az', 'b', 'c'"),
            "DROP TABLE parts.@_a"),
        new Case("masked", numbers, "DROP TABLE parts.@_a"));
  }

  private static String ranges(String type, String... bounds) {
    String range = "FOR VALUES FROM %s TO %s";
    return partitioned(
        type,
        "RANGE (k)",
        range.formatted(bounds[0], bounds[1]),
        range.formatted(bounds[1], bounds[2]),
        range.formatted(bounds[2], bounds[3]));
  }

  /** The partitions are in a schema that is not captured, so a detached one does not join. */
  private static String partitioned(String type, String by, String a, String b, String c) {
    String partition = "CREATE TABLE parts.@_%s PARTITION OF @ %s;";
    return "CREATE SCHEMA IF NOT EXISTS parts;"
        + TABLE.formatted(type)
        + " PARTITION BY %s;".formatted(by)
        + partition.formatted("a", a)
        + partition.formatted("b", b)
        + partition.formatted("c", c);
  }

  private static List<Case> mysql(boolean mariaDb) {
    String numbers = lessThan("int", "RANGE (k)", "(10)", "(20)", "(30)") + rows(NUMBERS);
    String lists =
        TABLE.formatted("int")
            + " PARTITION BY LIST (k) (PARTITION a VALUES IN (-9, 9), PARTITION b VALUES IN (10), PARTITION c %s);"
                .formatted(mariaDb ? "DEFAULT" : "VALUES IN (20)")
            + rows(NUMBERS);
    return List.of(
        new Case(
            "dropped",
            numbers,
            "ALTER TABLE @ DROP PARTITION A; INSERT INTO @ VALUES (4, -5, 0); ALTER TABLE @ DROP PARTITION b; INSERT INTO @ VALUES (5, 15, 0)",
            3),
        new Case(
            "created",
            numbers,
            "ALTER TABLE @ ADD PARTITION (PARTITION d VALUES LESS THAN MAXVALUE);"
                + "ALTER TABLE @ REORGANIZE PARTITION d INTO (PARTITION d VALUES LESS THAN (40), PARTITION e VALUES LESS THAN MAXVALUE);"
                + "INSERT INTO @ VALUES (4, 30, 0)",
            1,
            2,
            3),
        new Case(
            "zoned",
            lessThan(
                    "timestamp",
                    "RANGE (UNIX_TIMESTAMP(k))",
                    "(1706745600)",
                    "(1709251200)",
                    "MAXVALUE")
                + rows(
                    "FROM_UNIXTIME(1706745599), FROM_UNIXTIME(1706745600), FROM_UNIXTIME(1709251200)"),
            "ALTER TABLE @ DROP PARTITION b",
            1,
            3),
        new Case(
            "refilled",
            lessThan("date", "RANGE COLUMNS (k)", "('2024-02-01')", "('2024-03-01')", "(MAXVALUE)")
                + rows(DATES),
            "ALTER TABLE @ TRUNCATE PARTITION b; INSERT INTO @ VALUES (4, '2024-02-29', 0)",
            1,
            3),
        new Case(
            "nested",
            lessThan(
                    "datetime(6)",
                    "RANGE (TO_DAYS(k)) SUBPARTITION BY HASH (id) SUBPARTITIONS 2",
                    "(TO_DAYS('2024-02-01'))",
                    "(TO_DAYS('2024-03-01'))",
                    "MAXVALUE")
                + rows(TIMES),
            "ALTER TABLE @ DROP PARTITION a",
            2,
            3),
        new Case(
            "yearly",
            lessThan("date", "RANGE (YEAR(k))", "(2023)", "(2024)", "MAXVALUE")
                + rows("'2022-12-31', '2023-01-01', '2024-01-01'"),
            "ALTER TABLE @ TRUNCATE PARTITION a, c",
            2),
        new Case(
            "attached",
            numbers
                + TABLE.formatted("int").replace("@", "_@_new")
                + "; INSERT INTO _@_new VALUES (4, 19, 0)",
            "ALTER TABLE @ EXCHANGE PARTITION b WITH TABLE _@_new",
            1,
            3),
        new Case(
            "listed",
            lists,
            mariaDb
                ? "ALTER TABLE @ DROP PARTITION a"
                : "ALTER TABLE @ REORGANIZE PARTITION a INTO (PARTITION a VALUES IN (-9))",
            2,
            3),
        new Case(
            "defaulted",
            lists,
            "ALTER TABLE @ TRUNCATE PARTITION c",
            mariaDb ? List.of() : List.of(1, 2)),
        new Case(
            "hashed",
            TABLE.formatted("int") + " PARTITION BY HASH (k) PARTITIONS 2;" + rows(NUMBERS),
            "ALTER TABLE @ TRUNCATE PARTITION p1"),
        new Case("masked", numbers, "ALTER TABLE @ DROP PARTITION a"));
  }

  private static String lessThan(String type, String by, String a, String b, String c) {
    return TABLE.formatted(type)
        + " PARTITION BY %s (PARTITION a VALUES LESS THAN %s, PARTITION b VALUES LESS THAN %s, PARTITION c VALUES LESS THAN %s);"
            .formatted(by, a, b, c);
  }

  private static String rows(String values) {
    return "INSERT INTO @ VALUES (1, %s, 0), (2, %s, 0), (3, %s, 0);"
        .formatted((Object[]) values.split(", ", -1));
  }
}
