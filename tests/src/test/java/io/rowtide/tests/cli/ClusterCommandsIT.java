package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A file's whole life on a cluster. */
class ClusterCommandsIT extends FileCase {
  @Test
  void planApplyOperateAndTearDown() throws IOException {
    for (String table : List.of("logged", "polled", "triggered")) {
      source.execute(
          "CREATE TABLE %1$s (b int, a int, email text, PRIMARY KEY (a, b)); INSERT INTO %1$s VALUES (1, 1, 'e')"
              .formatted(table));
    }
    writeStreams("  public.triggered: {mode: trigger}\n");
    String plan = rowtide(0, "plan");
    assertThat(target.rows("SELECT 1 FROM pg_tables WHERE schemaname = 'public'")).isEmpty();
    assertThat(rowtide(2, "apply")).contains("holds a secret", "--inline-secrets");
    assertThat(rowtide(0, "apply", "--inline-secrets"))
        .contains("_log-source: created", "_trigger-sink: created");
    databases.awaitMirrored("logged", "triggered");

    rowtide(0, "sync");
    awaitMatch(0, "(?s)(.*\\bcurrent\\b){3}.*");
    assertThat(Files.readString(databases.worker().log()))
        .contains(
            plan.lines()
                .filter(line -> line.startsWith("CREATE"))
                .map(ddl -> "Running " + ddl.replaceFirst(";$", "\n"))
                .toList());
    assertThat(plan).contains("\"email\" character varying(64)", "PRIMARY KEY (\"a\", \"b\")");
    assertThat(rowtide(0, "apply", "--inline-secrets")).doesNotContain("updated", "created");

    rowtide(0, "pause");
    awaitMatch(1, "(?s)(.*\\bpaused\\b){3}.*");
    source.execute("ALTER TABLE logged DROP COLUMN email; INSERT INTO logged VALUES (2, 2)");
    rowtide(0, "resume");
    awaitMatch(1, "(?s).*blocked.*ALTER TABLE \"public\".\"logged\" DROP COLUMN \"email\";.*");
    target.execute("ALTER TABLE logged DROP COLUMN email");
    databases.awaitMirrored("logged");

    target.execute("UPDATE logged SET b = 9 WHERE a = 1", "UPDATE polled SET email = 'x'");
    assertThat(rowtide(2, "resnapshot", "--streams=logged"))
        .contains("Go on?", "Nothing was changed");
    Outcome.of(environment(), "y\n", "resnapshot", file(), "--streams=logged").expect(0);
    databases.awaitMirrored("logged");
    JsonNode report =
        new ObjectMapper().readTree(rowtide(1, "verify", "--json", "--wait=0", "--streams=polled"));
    assertThat(report.at("/tables/0/different/listed/0").toString())
        .isEqualTo("{\"key\":{\"a\":\"1\",\"b\":\"1\"},\"columns\":[\"email\"]}");
    rowtide(0, "verify", "--wait=0", "--repair");

    // What was asked for it must not get the next config refused.
    source.execute("CREATE TABLE kept (id int PRIMARY KEY); DROP TABLE logged");
    writeStreams("  public.triggered: {disabled: true}\n");
    assertThat(rowtide(0, "apply", "--inline-secrets", "--yes"))
        .contains("Removed the connector", "_trigger-source");
    assertThat(
            source.rows(
                "SELECT 1 FROM pg_trigger UNION SELECT 1 FROM pg_class WHERE relname ~ 'rowtide'"))
        .isEmpty();
    Map<String, String> misled = new HashMap<>(environment());
    misled.put("SHOP", Outcome.urlOf(target));
    assertThat(Outcome.of(misled, "y\n", "teardown", file()).expect(2))
        .contains("Nothing was removed", "another server or database");
    rowtide(0, "teardown", "--yes");
    assertThat(
            source.rows(
                "SELECT 1 FROM pg_publication UNION SELECT 1 FROM pg_replication_slots WHERE database = current_database()"))
        .isEmpty();
    assertThat(rowtide(2, "status")).contains("Run apply first");
    assertThat(printed).doesNotContain(source.login().password(), "hush");
  }

  private void writeStreams(String more) throws IOException {
    write(
        """
        defaults: {keep_columns: email}
        streams:
          public.*: {mode: change-capture}
          public.polled: {mode: compare, schedule: manual, masks: {email: hash}}
        """
            + more);
  }

  private void awaitMatch(int code, String pattern) {
    databases.awaitAsserted(() -> assertThat(rowtide(code, "status")).matches(pattern));
  }
}
