package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.ExportFolder;
import io.rowtide.tests.fixture.Wait;
import io.rowtide.tests.fixture.Writers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A run into files is killed with SIGKILL again and again. A trigger lists the source's events. */
@Tag("long")
class ExportKillIT extends LakeCase {
  private static final int KILLS = 6;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachEventIsExportedOnce(boolean onS3) throws Exception {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, n bigserial)",
        "CREATE TABLE events (op text, id int, n bigint)",
        """
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
          INSERT INTO events VALUES (left(TG_OP, 1), coalesce(NEW.id, OLD.id), NEW.n);
          RETURN NULL;
        END $$""",
        "CREATE TRIGGER note AFTER INSERT OR UPDATE OR DELETE ON a FOR EACH ROW EXECUTE FUNCTION note()");
    ExportFolder files = new ExportFolder(lake(), onS3);
    // With several files to each commit, and no pause, most kills fall inside a commit.
    write(
        target(files.config()),
        """
        sink_settings: {commit.interval.ms: 0}
        streams: {public.a: {mode: change-capture, target_options: {file_max_rows: 20}}}
        """);
    rowtide(0, "run", "--once");

    for (int kill = 0; kill < KILLS; kill++) {
      long before = files.fileCount();
      try (Writers writers =
          new Writers(
              source,
              1,
              Duration.ofMillis(40),
              random ->
                  random.nextInt(4) == 0
                      ? "DELETE FROM a WHERE id % 10 = " + random.nextInt(10)
                      : "INSERT INTO a SELECT generate_series(%1$d, %1$d + 2) ON CONFLICT (id) DO UPDATE SET n = excluded.n"
                          .formatted(random.nextInt(50)))) {
        Process run = startRun();
        long wanted = before + 1 + 3L * kill;
        Wait.until("more files", () -> files.fileCount() >= wanted);
        assertThat(run.destroyForcibly().waitFor()).as(output()).isEqualTo(128 + 9);
        writers.awaitMore(1);
      }
      Wait.until(
          "the slot to have no reader",
          () ->
              source.number(
                      "SELECT count(*) FROM pg_replication_slots WHERE active AND database = current_database()")
                  == 0);
    }
    rowtide(0, "run", "--once");

    List<String> events =
        source.column("SELECT concat_ws(' ', op, id, coalesce(n::text, 'null')) FROM events");
    assertThat(files.query("SELECT _op, id, n FROM events"))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(events);
    assertThat(files.rebuilt("", "id", "n"))
        .containsExactlyInAnyOrderElementsOf(source.column("SELECT id || ' ' || n FROM a"));
    rowtide(0, "verify");
  }

  private String target(Map<String, String> config) {
    if (!config.containsKey("s3.endpoint")) {
      return "file://" + lake();
    }
    variables.put("LAKE_SECRET", config.get("s3.secret.access.key"));
    return "{url: '%s', endpoint: '%s', region: %s, access_key_id: %s, secret_access_key: '${LAKE_SECRET}'}"
        .formatted(
            config.get("target.url"),
            config.get("s3.endpoint"),
            config.get("s3.region"),
            config.get("s3.access.key.id"));
  }
}
