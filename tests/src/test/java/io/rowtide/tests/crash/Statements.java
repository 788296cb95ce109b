package io.rowtide.tests.crash;

import java.util.Base64;
import java.util.Random;

/** Random writes to a capture's tables, in SQL that every engine takes. */
record Statements(Capture capture, Random random) {
  /** The keys at this distance are written most, and they alone are given large values. */
  private static final int HOT = 200;

  private static final int MOST_BODY_BYTES = 60_000;

  String next() {
    String table = random.nextBoolean() ? capture.steady : capture.shifting;
    int id = key(table);
    int dice = random.nextInt(capture.allowsDeletes(table) ? 20 : 15);
    if (dice < 4) {
      return "INSERT INTO %s (id, n, stamp, touched, body) VALUES (%d, 0, %d, CURRENT_TIMESTAMP(6), '%s')"
          .formatted(table, id, capture.stamp(), body(id));
    } else if (dice < 9) {
      return update(capture, table, ", body = '" + body(id) + "'", id, id);
    } else if (dice < 15) {
      return update(capture, table, "", id, id + random.nextInt(8));
    } else if (dice < 17) {
      return update(capture, table, ", id = " + key(table), id, id);
    }
    return "DELETE FROM %s WHERE id = %d".formatted(table, id);
  }

  static String update(Capture capture, String table, String more, int from, int to) {
    return "UPDATE %s SET n = n + 1, stamp = %d, touched = CURRENT_TIMESTAMP(6)%s WHERE id BETWEEN %d AND %d"
        .formatted(table, capture.stamp(), more, from, to);
  }

  private int key(String table) {
    int id = random.nextInt(2 * capture.rows(table));
    return random.nextInt(10) == 0 ? id / HOT * HOT : id;
  }

  /**
   * Random bytes do not compress, so PostgreSQL leaves a large one out of its row's later updates.
   */
  private String body(int id) {
    byte[] bytes = new byte[random.nextInt(id % HOT == 0 ? MOST_BODY_BYTES : 20)];
    random.nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }
}
