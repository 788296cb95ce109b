package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;

import io.rowtide.tests.fixture.Database;
import java.util.stream.IntStream;

/** A table {@code t (id, n)}, in SQL that every engine takes. */
final class Rows {
  private Rows() {}

  static void create(Database database, int count) {
    database.execute("CREATE TABLE t (id int PRIMARY KEY, n int)");
    for (int from = 1; from <= count; from += 10_000) {
      database.execute(
          IntStream.rangeClosed(from, Math.min(count, from + 9_999))
              .mapToObj(id -> "(" + id + ", " + id + ")")
              .collect(joining(", ", "INSERT INTO t VALUES ", "")));
    }
  }
}
