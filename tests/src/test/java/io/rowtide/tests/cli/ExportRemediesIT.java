package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.ExportFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code rewrite} and {@code resolve}, where the target is a folder of files. */
@Tag("long")
class ExportRemediesIT extends LakeCase {
  private static final String MASKS =
      "\ndefaults: {masks: {email: hash, pin: hash}, select: [-ssn]}";
  private static final String CHANGES = "streams: {public.users: {mode: change-capture}}";

  private ExportFolder files;

  @BeforeEach
  void createTable() {
    files = new ExportFolder(lake(), false);
    source.execute(
        "CREATE TABLE users (id int PRIMARY KEY, email text, pin int, ssn text)",
        "INSERT INTO users SELECT n, 'm4rker' || n, 987654300 + n, 'm4rker' FROM generate_series(1, 20) n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "jsonlines"})
  void rewriteHidesValuesInEveryFileOfChanges(String format) throws IOException {
    String streams =
        "streams: {public.users: {mode: change-capture, target_options: {format: %s}}}"
            .formatted(format);
    export(streams);
    source.execute(
        "UPDATE users SET email = 'm4rker' WHERE id = 1; DELETE FROM users WHERE id = 2");
    rowtide(0, "run", "--once");

    write("file://" + lake(), streams + MASKS);
    assertThat(rowtide(1, "run", "--once")).contains("rowtide rewrite");
    rowtide(0, "rewrite", "--yes");

    assertHidden(22 + 19);
    // A row that was masked in its old file has the hash that its new snapshot has.
    assertThat(files.query("SELECT count(DISTINCT (email, pin)) FROM events WHERE id = 3"))
        .containsExactly("1");
    rowtide(0, "run", "--once");
    rowtide(0, "verify");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "jsonlines"})
  void rewriteHidesValuesInTheRefreshesOfEarlierTimes(String format) throws IOException {
    String streams =
        "streams: {public.users: {mode: full-refresh, object: '{run_timestamp}/users/', target_options: {format: %s}}}"
            .formatted(format);
    export(streams);
    source.execute("ALTER TABLE users ALTER pin TYPE text");
    rowtide(0, "run", "--once");

    write("file://" + lake(), streams + MASKS);
    assertThat(rowtide(1, "run", "--once")).contains("rowtide rewrite");
    rowtide(0, "rewrite", "--yes");

    assertHidden(20 * files.files().size());
    rowtide(0, "verify");
  }

  @Test
  void resolveSnapshotsATableWhoseFilesHaveGone() throws IOException {
    variables.put("ROWTIDE_CONNECT", databases.worker().url().toString());
    write("file://" + lake(), "sink_settings: {commit.interval.ms: 500}\n" + CHANGES);
    rowtide(0, "apply", "--inline-secrets");
    awaitStates(Map.of("users", "current"));
    deleteFiles();
    source.execute("DELETE FROM users WHERE id > 2");
    awaitStatus(1, "rowtide resolve");

    assertThat(rowtide(0, "resolve", "--yes")).contains("public.users: it has gone on");
    assertThat(files.rebuilt("", "id", "email"))
        .containsExactlyInAnyOrder("1 m4rker1", "2 m4rker2");
    rowtide(0, "verify");
  }

  @Test
  void resolveRewritesFilesThatShowWhatIsNowHidden() throws IOException {
    export(CHANGES);
    write("file://" + lake(), CHANGES + MASKS);
    rowtide(1, "run", "--once");

    assertThat(rowtide(0, "resolve", "--remedy=1", "--yes")).contains("it has gone on");
    assertHidden(20 + 20);
    rowtide(0, "verify");
  }

  @Test
  void resolveLeavesItToAPersonToMoveFilesAway() throws IOException {
    export(CHANGES);
    List<String> old = files.files();
    source.execute(
        "ALTER TABLE users ALTER pin TYPE boolean USING true; DELETE FROM users WHERE id > 1");
    assertThat(rowtide(1, "run", "--once")).contains("move the table's files away");

    assertThat(rowtide(1, "resolve", "--yes")).contains("move the table's files away");
    assertThat(files.files()).isEqualTo(old);

    deleteFiles();
    rowtide(0, "resnapshot", "--yes");
    assertThat(files.rebuilt("", "id", "pin")).containsExactly("1 true");
    rowtide(0, "verify");
  }

  private void export(String streams) throws IOException {
    write("file://" + lake(), streams);
    rowtide(0, "run", "--once");
  }

  private void assertHidden(int events) {
    assertThat(files.query("SELECT * FROM events WHERE _op <> 'T'"))
        .hasSize(events)
        .noneMatch(row -> row.contains("m4rker") || row.contains("9876543"));
  }

  private void deleteFiles() throws IOException {
    for (String name : files.files()) {
      Files.delete(lake().resolve(name));
    }
  }
}
