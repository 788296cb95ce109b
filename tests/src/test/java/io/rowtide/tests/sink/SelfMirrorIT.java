package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sink whose target is its source's own database. */
class SelfMirrorIT {
  private static final String TABLE = "CREATE TABLE notes (id int PRIMARY KEY, note text)";

  @ParameterizedTest
  @ValueSource(strings = {"Log", "Trigger"})
  void anEmptyTableThatItsSourceCapturesIsRefused(String method) {
    try (Pipeline pipeline = new Pipeline()) {
      pipeline.source().execute(TABLE);
      pipeline
          .sourceConnector()
          .set("connector.class", "io.rowtide.source." + method + "SourceConnector");
      pipeline.sinkConnector().set(pipeline.source().connectionConfig());
      pipeline.start();

      assertThat(pipeline.sinkConnector().awaitFailure())
          .contains("Cannot mirror public.notes into itself")
          .doesNotContain("mpty", "UPDATE");
      assertThat(columns(pipeline.source())).containsExactly("id", "note");
    }
  }

  @Test
  void withNoSignOfItsSourceAnEmptyTableIsLeftAloneUntilItsFirstRow() {
    try (Pipeline pipeline = new Pipeline(Servers.mariadb(), Servers.mariadb())) {
      Database source = pipeline.source();
      source.execute(TABLE);
      pipeline.sinkConnector().set(source.connectionConfig());
      pipeline.start();
      pipeline.await(
          "the snapshot",
          () ->
              source
                  .rows("SELECT state FROM _rowtide_ledger")
                  .equals(List.of(List.of("streaming"))));
      assertThat(pipeline.verify(Duration.ZERO))
          .singleElement()
          .matches(finding -> finding.problem() == null);

      source.execute("INSERT INTO notes VALUES (1, 'a')");

      assertThat(pipeline.sinkConnector().awaitFailure())
          .contains("may be the source table itself")
          .doesNotContain("mpty");
      assertThat(columns(source)).containsExactly("id", "note");
    }
  }

  /** Scripted events say that they come from the database shop. */
  @Test
  void aTableOfTheSameNamesOnAnotherServerIsMirrored() {
    try (Database shop = new Database(Servers.postgres(), "shop");
        SinkRig rig = new SinkRig()) {
      shop.execute(TABLE);
      rig.sink.set(shop.connectionConfig());
      rig.table("notes").snapshot().insert(1, "a");
      rig.start();

      rig.pipeline.await(
          "the row",
          () -> shop.rows("SELECT note, _op FROM notes").equals(List.of(List.of("a", "I"))));
    }
  }

  private static List<String> columns(Database database) {
    return database
        .rows(
            "SELECT column_name FROM information_schema.columns WHERE table_schema = ? AND table_name = 'notes' ORDER BY ordinal_position",
            database.schema())
        .stream()
        .map(row -> row.get(0))
        .toList();
  }
}
