package io.rowtide.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cli.Installation;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The example configs run as written, but for their connections and names, and the README shows
 * them.
 */
class ExamplesIT {
  private static final Path EXAMPLES = Installation.home().resolve("config-examples");

  @AutoClose private final Pipeline pipeline = new Pipeline();

  @ParameterizedTest
  @ValueSource(strings = {".json", "-tuned.json"})
  void pairMirrorsTables(String ending) throws IOException {
    pipeline
        .source()
        .execute(
            "CREATE TABLE a AS SELECT 1 id; ALTER TABLE a ADD PRIMARY KEY (id); CREATE TABLE b (LIKE a INCLUDING ALL)");
    configure(pipeline.sourceConnector(), "postgres-log-source" + ending);
    configure(pipeline.sinkConnector(), "postgres-sink" + ending);

    pipeline.start().awaitMirrored("a", "b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"query", "trigger"})
  void sourceWithoutALogMirrorsTables(String method) throws IOException {
    pipeline
        .source()
        .execute(
            "CREATE TABLE a (id int PRIMARY KEY, updated_at timestamptz); INSERT INTO a VALUES (1, now())");
    configure(pipeline.sourceConnector(), "postgres-%s-source.json".formatted(method));
    pipeline.start().awaitMirrored("a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mariadb", "duckdb", "sqlserver"})
  void mySqlIsMirroredInto(String target) throws IOException {
    try (Pipeline other =
        new Pipeline(
            Servers.mysql(),
            switch (target) {
              case "duckdb" -> Servers.duckdb();
              case "sqlserver" -> Servers.sqlServer();
              default -> Servers.mariadb();
            })) {
      other.source().execute("CREATE TABLE a (id int PRIMARY KEY) SELECT 1 id");
      configure(other.sourceConnector(), "mysql-log-source.json");
      configure(other.sinkConnector(), target + "-sink.json");

      other.start().awaitMirrored("a");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres-log-source.json", "postgres-sink.json"})
  void readmeShows(String example) throws IOException {
    assertThat(Installation.home().resolve("README.md"))
        .content()
        .contains(Files.readString(EXAMPLES.resolve(example)));
  }

  private static void configure(Connector connector, String example) throws IOException {
    Map<String, String> ours = connector.config();
    ours.keySet().stream().filter(key -> !key.equals("name")).forEach(connector::unset);
    new ObjectMapper()
        .readTree(EXAMPLES.resolve(example).toFile())
        .path("config")
        .properties()
        .forEach(
            setting ->
                connector.set(
                    setting.getKey(),
                    setting.getKey().matches("connection\\..*|tables|topic\\.prefix|topics\\.regex")
                        ? ours.get(setting.getKey())
                        : setting.getValue().asText()));
  }
}
