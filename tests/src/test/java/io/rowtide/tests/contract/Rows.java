package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.SqlServerEngine;
import java.util.stream.IntStream;

/** A table {@code t (id, n)}, in SQL that every engine takes. */
final class Rows {
  private Rows() {}

  static void create(Database database, int count) {
    database.execute("CREATE TABLE t (id int PRIMARY KEY, n int)");
    int most = database.engine() instanceof SqlServerEngine ? 1000 : 10_000;
    for (int from = 1; from <= count; from += most) {
      database.execute(
          IntStream.rangeClosed(from, Math.min(count, from + most - 1))
              .mapToObj(id -> "(" + id + ", " + id + ")")
              .collect(joining(", ", "INSERT INTO t VALUES ", "")));
    }
  }
}
