package io.rowtide.tests.smt;

import static io.rowtide.tests.smt.Oracle.awaitEqual;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Transforms of what only query capture sends: full refreshes, and rows with no key. */
class QueryTransformsIT {
  @AutoClose private final Pipeline pipeline = new Pipeline();
  private final Database source = pipeline.source();

  @Test
  void refreshesAndRowIdsAreFilteredRenamedAndMasked() throws IOException {
    String marker = "hush" + pipeline.prefix();
    source.execute(
        "CREATE TABLE keyless AS SELECT n AS day, n < 3 AS shown, '%s'::text AS ssn FROM generate_series(1, 4) n"
            .formatted(marker),
        "CREATE TABLE ranged AS SELECT day AS id, * FROM keyless",
        "ALTER TABLE ranged ADD PRIMARY KEY (id)",
        "CREATE TABLE appended AS TABLE keyless",
        "CREATE INDEX ON ranged (day)",
        "CREATE INDEX ON appended (day)");
    pipeline
        .sourceConnector()
        .set("connector.class", "io.rowtide.source.QuerySourceConnector")
        .set("poll.interval.ms", 300)
        .set("mode", "full_refresh")
        .set("table.public.ranged.cursor.column", "day")
        .set("table.public.ranged.refresh.range", "2,4")
        .set("table.public.appended.mode", "incremental")
        .set("table.public.appended.keyless", "append")
        .set("table.public.appended.cursor.column", "day");
    Side.SOURCE.transform(pipeline, "FilterRows", "rules", "*: shown");
    Side.SOURCE.transform(pipeline, "RenameColumns", "rules", "*.day:\"the day\"");
    Side.SOURCE.mask(pipeline, "*.ssn:null");
    pipeline.start();
    awaitShown();

    source.execute(
        "UPDATE keyless SET shown = false",
        "UPDATE ranged SET shown = NOT shown",
        "INSERT INTO appended VALUES (5, false, 'x'), (6, true, 'x')");
    awaitShown();

    assertThat(pipeline.target().column("SELECT _row_id FROM appended"))
        .hasSize(3)
        .allMatch(id -> id.matches("[0-9a-f]{64}"));
    Oracle.assertNowhere(pipeline, Side.SOURCE, marker);
  }

  private void awaitShown() {
    for (String table : List.of("keyless", "ranged", "appended")) {
      awaitEqual(
          pipeline,
          "SELECT day, NULL FROM %s WHERE shown AND day >= %s"
              .formatted(table, table.equals("ranged") ? 2 : 0),
          "SELECT \"the day\", ssn FROM " + table);
    }
  }
}
