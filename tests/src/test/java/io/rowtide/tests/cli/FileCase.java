package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

/** A replication file between two fresh databases, and the command on the shared cluster. */
abstract class FileCase {
  @TempDir Path folder;
  @AutoClose final Pipeline databases = new Pipeline();
  final Database source = databases.source();
  final Database target = databases.target();
  final StringBuilder printed = new StringBuilder();

  @AfterEach
  void tearDown() {
    Outcome.of(environment(), "y\n", "teardown", file());
  }

  /** Writes the file, with all that comes after its connections and secret. */
  void write(String rest) throws IOException {
    Files.writeString(
        file(),
        """
        source: SHOP
        target: WAREHOUSE
        mask_secret: hush-hush-hush-hush
        source_settings: {heartbeat.interval.ms: 300}
        """
            + rest);
  }

  Path file() {
    return folder.resolve(databases.prefix() + ".yaml");
  }

  Map<String, String> environment() {
    return Map.of(
        "SHOP", Outcome.urlOf(source),
        "WAREHOUSE", Outcome.urlOf(target),
        "ROWTIDE_CONNECT", databases.worker().url().toString());
  }

  String rowtide(int code, String command, String... options) {
    Outcome outcome =
        Outcome.of(
            environment(),
            "",
            Stream.concat(Stream.of(command, file()), Stream.of(options)).toArray());
    printed.append(outcome.output());
    return outcome.expect(code);
  }

  /** The state of each table that {@code status} shows, by its name without the schema. */
  Map<String, String> states() throws IOException {
    Map<String, String> states = new TreeMap<>();
    String json = Outcome.of(environment(), "", "status", file(), "--json").output();
    for (JsonNode table : new ObjectMapper().readTree(json).path("tables")) {
      states.put(table.get("table").asText().replace("public.", ""), table.get("state").asText());
    }
    return states;
  }

  void awaitStates(Map<String, String> wanted) {
    Wait.atMost(Duration.ofSeconds(45)).untilAsserted(() -> assertThat(states()).isEqualTo(wanted));
  }

  /** Makes tables {@code (id, n, note)} of one row. */
  void create(String... tables) {
    for (String table : tables) {
      source.execute(
          "CREATE TABLE %1$s (id int PRIMARY KEY, n int, note text); INSERT INTO %1$s VALUES (1, 1, 'one')"
              .formatted(table));
    }
  }

  void awaitStatus(int code, String... texts) {
    Wait.atMost(Duration.ofSeconds(60))
        .untilAsserted(() -> assertThat(rowtide(code, "status")).contains(texts));
  }
}
