package io.rowtide.tests.smt;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.SqlFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** Compares a transformed mirror with a query of its source, and looks for what must be hidden. */
final class Oracle {
  private Oracle() {}

  /** PostgreSQL's own keyed hash. The database needs pgcrypto. */
  static String hash(String column, String secret) {
    return "encode(hmac(%s::text, '%s', 'sha256'), 'hex')".formatted(column, secret);
  }

  static void awaitEqual(Pipeline pipeline, String ofSource, String ofTarget) {
    pipeline.awaitAsserted(
        () ->
            assertThat(pipeline.target().rows(ofTarget))
                .containsExactlyInAnyOrderElementsOf(pipeline.source().rows(ofSource)));
  }

  /**
   * Searches the target, the worker's log and own topics, and all of the pipeline's but the raw.
   */
  static void assertNowhere(Pipeline pipeline, Side side, String marker) throws IOException {
    assertThat(everyRow(pipeline.target())).noneMatch(row -> row.contains(marker));
    assertThat(Files.readAllLines(pipeline.worker().log(), ISO_8859_1))
        .noneMatch(line -> line.contains(marker));
    for (String topic : pipeline.topics().names()) {
      boolean raw = side == Side.SINK && topic.startsWith(pipeline.prefix() + ".");
      if (!raw && (topic.contains(pipeline.prefix()) || topic.startsWith("worker-"))) {
        assertThat(pipeline.topics().read(topic))
            .as(topic)
            .noneMatch(record -> record.toString().contains(marker));
      }
    }
  }

  static List<String> everyRow(Database database) {
    return database
        .column("SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = 'public'")
        .stream()
        .flatMap(table -> rowsOf(database, table).stream())
        .toList();
  }

  /** A full refresh drops its staging table, which may happen just after that was listed. */
  private static List<String> rowsOf(Database database, String table) {
    try {
      return database.column("SELECT t::text FROM " + table + " t");
    } catch (SqlFailure failure) {
      if (table.startsWith("_rowtide_refresh_")
          && failure.getMessage().contains("does not exist")) {
        return List.of();
      }
      throw failure;
    }
  }
}
