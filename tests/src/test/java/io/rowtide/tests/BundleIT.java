package io.rowtide.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cli.Installation;
import io.rowtide.core.Version;
import io.rowtide.tests.fixture.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BundleIT {
  private static final String FOLDER = "rowtide-connect-" + Version.CURRENT + "/";

  @Test
  void isOneFolderOfJarsAndDocuments() throws IOException {
    assertThat(files())
        .contains(FOLDER + "doc/LICENSE")
        .allMatch(
            file ->
                file.matches(Pattern.quote(FOLDER) + "(manifest\\.json|(lib|doc|etc|assets)/.+)"));
  }

  @Test
  void isAConfluentComponentArchive() throws IOException {
    try (ZipFile zip = new ZipFile(Installation.bundle().toFile())) {
      JsonNode manifest =
          new ObjectMapper().readTree(zip.getInputStream(zip.getEntry(FOLDER + "manifest.json")));
      assertThat(
              Stream.of("/owner/username", "/name", "/version")
                  .map(field -> manifest.at(field).asText())
                  .collect(joining("-", "", "/")))
          .isEqualTo(FOLDER);
      assertThat(manifest.at("/owner/username").asText()).matches("[a-z0-9_]{2,255}");
      assertThat(manifest.path("component_types").valueStream().map(JsonNode::asText))
          .contains("source", "sink");
      assertThat(files())
          .contains(FOLDER + manifest.path("logo").asText(), FOLDER + "etc/postgres-sink.json");
    }
  }

  @Test
  void holdsThePluginsAndTheDrivers() throws IOException {
    assertThat(jars())
        .map(jar -> jar.replaceFirst("-\\d.*", ""))
        .contains(
            "rowtide-core",
            "rowtide-source-connector",
            "rowtide-converter",
            "rowtide-sink-connector",
            "postgresql",
            "mssql-jdbc",
            "mariadb-java-client");
  }

  @Test
  void holdsNeitherMysqlsDriverNorDuckdbsNorOptionalLibraries() throws IOException {
    assertThat(jars()).noneMatch(jar -> jar.matches("(mysql-connector|duckdb|waffle|jna|zstd).*"));
  }

  @Test
  void secondZipAddsDuckdbsDriverToTheSameFolder() throws IOException {
    assertThat(
            files(
                Installation.bundle()
                    .resolveSibling("rowtide-connect-duckdb-" + Version.CURRENT + ".zip")))
        .map(file -> file.replaceFirst("duckdb_jdbc-[\\d.]*\\d", "duckdb_jdbc"))
        .containsExactlyInAnyOrder(
            FOLDER + "lib/duckdb_jdbc.jar", FOLDER + "doc/third-party/duckdb_jdbc/LICENSE");
  }

  @Test
  void holdsNothingOfTheLake() throws IOException {
    assertThat(jars()).noneMatch(jar -> jar.matches("(rowtide-lake|iceberg|parquet|hadoop|s3)-.*"));
    assertThat(Files.size(Installation.bundle())).isLessThan(20_000_000);
  }

  @Test
  void lakesZipAddsToTheSameFolderWhatThePluginLacks() throws IOException {
    Path lake = Installation.lakeBundle();
    assertThat(files(lake))
        .allMatch(file -> file.matches(Pattern.quote(FOLDER) + "(lib|doc/third-party)/.+"))
        .doesNotContainAnyElementsOf(files());
    assertThat(Stream.concat(jars().stream(), jars(lake).stream()))
        .map(jar -> jar.replaceFirst("-\\d.*", ""))
        .doesNotHaveDuplicates()
        .contains("rowtide-lake", "iceberg-core", "parquet-hadoop", "s3", "glue", "sqlite-jdbc");
  }

  @ParameterizedTest
  @MethodSource("zips")
  void holdsNoneOfTheWorkersJars(Path zip) throws IOException {
    assertThat(jars(zip))
        .isNotEmpty()
        .noneMatch(jar -> jar.matches("(kafka|connect|slf4j|jackson|zstd|snappy|lz4)[-_].*"));
  }

  @ParameterizedTest
  @MethodSource("zips")
  void holdsTheLicenceOfEveryLibrary(Path zip) throws IOException {
    List<String> files = files(zip);
    for (String jar : jars(zip)) {
      if (!jar.startsWith("rowtide-")) {
        String folder = FOLDER + "doc/third-party/" + jar + "/";
        assertThat(files)
            .as("the licence of " + jar)
            .anyMatch(file -> file.startsWith(folder) && file.contains("LICENSE"));
      }
    }
  }

  @Test
  void workersOwnClasspathHasNeitherRowtideNorADriver() {
    assertThat(Installation.kafkaClasspath().split(":", -1))
        .noneMatch(
            jar ->
                jar.matches(".*/(rowtide|postgresql|mysql|mariadb|mssql|duckdb)[-_][^/]*")
                    || !jar.endsWith(".jar"));
  }

  @Test
  void stockWorkerListsThePlugins() {
    assertThat(Servers.worker().client().plugins())
        .contains(
            "io.rowtide.source.LogSourceConnector",
            "io.rowtide.source.QuerySourceConnector",
            "io.rowtide.source.TriggerSourceConnector",
            "io.rowtide.sink.JdbcSinkConnector",
            "io.rowtide.lake.IcebergSinkConnector",
            "io.rowtide.lake.FileSinkConnector",
            "io.rowtide.lake.FileSourceConnector",
            "io.rowtide.source.HttpSourceConnector",
            "io.rowtide.converter.FastJsonConverter");
  }

  static List<Path> zips() {
    return List.of(Installation.bundle(), Installation.lakeBundle());
  }

  private static List<String> jars() throws IOException {
    return jars(Installation.bundle());
  }

  /** The names in {@code lib/}, without their extension. */
  private static List<String> jars(Path zip) throws IOException {
    return files(zip).stream()
        .filter(file -> file.startsWith(FOLDER + "lib/"))
        .map(file -> file.replaceAll("^.*/|\\.jar$", ""))
        .toList();
  }

  private static List<String> files() throws IOException {
    return files(Installation.bundle());
  }

  private static List<String> files(Path archive) throws IOException {
    try (ZipFile zip = new ZipFile(archive.toFile())) {
      return zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
    }
  }
}
