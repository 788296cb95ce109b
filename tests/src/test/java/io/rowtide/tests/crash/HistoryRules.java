package io.rowtide.tests.crash;

import static java.util.stream.Collectors.joining;

import io.rowtide.tests.fixture.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What must hold between the versions of a row, whatever was replayed. */
final class HistoryRules {
  private static final String VERSIONS =
      """
      SELECT *, lag(n) OVER w AS last_n, lag(_valid_to) OVER w AS last_to,
        lead(_valid_from) OVER w AS next_from
      FROM %s WINDOW w AS (PARTITION BY id ORDER BY _seq)""";

  private HistoryRules() {}

  /**
   * Versions may repeat or be missing up to a {@code _seq}: a source that loses commits takes rows
   * back to versions that they have had.
   */
  static void check(Sink sink, Capture capture, String table, long lostUpTo) {
    Sql target = sink.database;
    Map<String, String> breaches = new LinkedHashMap<>();
    String where = "SELECT id FROM (" + VERSIONS.formatted(table) + ") v WHERE ";
    breaches.put(
        "versions that overlap", where + "_valid_to < _valid_from OR _valid_to > next_from");
    breaches.put(
        "a current version that is closed, or not the last",
        where + "_current <> (_valid_to IS NULL) OR (_current AND next_from IS NOT NULL)");
    breaches.put(
        "the same version twice",
        "SELECT id FROM %s WHERE _seq > %d GROUP BY id, stamp%s HAVING count(*) > 1"
            .formatted(
                table,
                lostUpTo,
                sink.columns(capture, table).stream()
                    .filter(name -> name.startsWith("added_"))
                    .map(name -> ", " + name)
                    .collect(joining())));
    if (capture.method == Capture.Method.LOG && table.equals(capture.steady)) {
      // Each update adds one to n, and the log has them all.
      breaches.put(
          "a missing version",
          where + "_op = 'U' AND last_to = _valid_from AND n <> last_n + 1 AND _seq > " + lostUpTo);
    }
    breaches.forEach(
        (what, query) -> {
          List<String> ids = target.column(query);
          if (!ids.isEmpty()) {
            throw new AssertionError(
                "The history of %s has %s, %d times. One row's versions, as (id, n, stamp, md5(body), _op, _seq, _valid_from, _valid_to):%n  %s"
                    .formatted(table, what, ids.size(), versions(target, table, ids.get(0))));
          }
        });
  }

  private static String versions(Sql target, String table, String id) {
    return target
        .rows(
            "SELECT id, n, stamp, md5(body), _op, _seq, _valid_from, _valid_to FROM %s WHERE id = %s ORDER BY _seq"
                .formatted(table, id))
        .stream()
        .map(List::toString)
        .collect(joining("\n  "));
  }
}
