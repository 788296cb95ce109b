package io.rowtide.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cli.Installation;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Target;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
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

  @Tag("long")
  @ParameterizedTest
  @EnumSource(
      names = {"POSTGRES", "MYSQL"},
      mode = EnumSource.Mode.EXCLUDE)
  void mySqlIsMirroredInto(Target target) throws IOException {
    try (Pipeline other = new Pipeline(Servers.mysql(), target.engine())) {
      other.source().execute("CREATE TABLE a (id int PRIMARY KEY) SELECT 1 id");
      configure(other.sourceConnector(), "mysql-log-source.json");
      configure(other.sinkConnector(), target.name().toLowerCase(Locale.ROOT) + "-sink.json");

      other.start().awaitMirrored("a");
    }
  }

  /**
   * SQL Server's are given a closed port. The gateway's, the lakes' and Stripe's have tests of
   * their own.
   */
  @Test
  void everyExampleIsAcceptedByAWorker() throws IOException {
    try (Pipeline mysql = new Pipeline(Servers.mysql(), Servers.mysql());
        Pipeline mariadb = new Pipeline(Servers.mariadb(), Servers.mariadb());
        Pipeline duckdb = new Pipeline(Servers.postgres(), Servers.duckdb());
        Stream<Path> files = Files.walk(EXAMPLES)) {
      Map<String, Pipeline> engines =
          Map.of("postgresql", pipeline, "mysql", mysql, "mariadb", mariadb, "duckdb", duckdb);
      for (String table : List.of("products", "prices", "orders", "order_lines", "till_sales")) {
        Stream.of(pipeline, mysql, mariadb)
            .forEach(
                each ->
                    each.source()
                        .execute(
                            "CREATE TABLE "
                                + table
                                + " (id int PRIMARY KEY, updated_at timestamp)"));
      }
      List<Path> examples =
          files
              .filter(
                  file ->
                      file.toString().matches(".*(\\.json|strimzi/shop.*)")
                          && !file.getParent().endsWith("gateway")
                          && !file.toString()
                              .matches(".*/(iceberg|files|stripe)-(sink|source).json"))
              .toList();
      assertThat(examples).hasSizeGreaterThan(25);
      for (Path example : examples) {
        Map<String, String> config = configOf(example);
        Pipeline engine = engines.get(config.get("connection.url").split(":", -1)[1]);
        assertThat(config.getOrDefault("connection.password", "${env:")).startsWith("${env:");
        if (engine == null) {
          config.put(
              "connection.url",
              config.get("connection.url").replaceFirst("//[^;]*", "//127.0.0.1:" + closedPort())
                  + ";loginTimeout=1");
          assertThat(pipeline.worker().client().validate(config))
              .as(example.toString())
              .containsOnlyKeys("connection.url")
              .extractingByKey("connection.url")
              .asString()
              .contains("Cannot use the");
        } else {
          config.putAll(
              (config.containsKey("tables") ? engine.source() : engine.target())
                  .connectionConfig());
          config.replace("tables", "shop.*", engine.source().schema() + ".*");
          config.replace("tables", "tills.till_sales", engine.source().schema() + ".till_sales");
          assertThat(pipeline.worker().client().validate(config)).as(example.toString()).isEmpty();
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "iceberg-sink.json, iceberg.catalog.warehouse, ''",
    "files-sink.json, target.url, file://"
  })
  void lakesExampleIsAcceptedWithAFolderForItsPlace(
      String example, String key, String scheme, @TempDir Path folder) throws IOException {
    ConnectorConfig config =
        new ConnectorConfig("lake", configOf(EXAMPLES.resolve(example)))
            .withConnection(Map.of(key, scheme + folder));

    assertThat(pipeline.worker().client().validate(config.settings())).isEmpty();
  }

  @Test
  void filesExampleIsAcceptedWithAFolderForItsPlace() throws IOException {
    Path folder = Servers.inbox().resolve(pipeline.prefix());
    Files.writeString(
        Files.createDirectories(folder.resolve("orders")).resolve("1.csv"), "id\n1\n");
    Map<String, String> config = configOf(EXAMPLES.resolve("files-source.json"));
    config.put("connection.url", folder.toString());
    assertThat(pipeline.worker().client().validate(config)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres-log-source.json", "postgres-sink.json"})
  void readmeShows(String example) throws IOException {
    assertThat(Installation.home().resolve("README.md"))
        .content()
        .contains(Files.readString(EXAMPLES.resolve(example)));
  }

  /** YAML takes JSON too. */
  private static Map<String, String> configOf(Path example) throws IOException {
    JsonNode root =
        new ObjectMapper()
            .valueToTree(new org.yaml.snakeyaml.Yaml().load(Files.readString(example)));
    Map<String, String> config =
        new HashMap<>(
            Map.of(
                "name",
                root.findPath("name").asText(),
                "connector.class",
                root.at("/spec/class").asText()));
    root.findPath("config").forEachEntry((key, value) -> config.put(key, value.asText()));
    return config;
  }

  private static int closedPort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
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
