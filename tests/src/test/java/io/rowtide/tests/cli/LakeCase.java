package io.rowtide.tests.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.Installation;
import io.rowtide.core.change.TableId;
import io.rowtide.tests.fixture.PyIceberg;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A replication file whose target is a lake, which other people's libraries then read. */
abstract class LakeCase extends RunCase {
  final Map<String, String> variables = new HashMap<>();
  final Map<String, String> readersProperties = new HashMap<>();

  @Override
  Map<String, String> environment() {
    Map<String, String> all = new HashMap<>(super.environment());
    all.putAll(variables);
    return all;
  }

  Path lake() {
    return folder.resolve("my lake");
  }

  /** Writes the file, with all that comes after its target. */
  void write(String target, String rest) throws IOException {
    write(rest);
    Files.writeString(file(), Files.readString(file()).replace("WAREHOUSE", target));
  }

  /** Writes an example as the file, with another target. */
  void writeExample(String name, String target) throws IOException {
    Files.writeString(
        file(),
        Files.readString(Installation.home().resolve("config-examples").resolve(name))
            .replaceFirst("(?m)^target: .*", "target: " + target));
  }

  /** PyIceberg must read in a mirror what the source has in these columns of a table. */
  void assertMirrored(String table, String mirror, String columns) {
    Map<String, String> catalog = new HashMap<>(readersProperties);
    catalog.put("uri", "sqlite:///" + lake().resolve("catalog.db"));
    String[] name = mirror.split("\\.", -1);
    assertThat(PyIceberg.rows(catalog, new TableId(name[0], name[1])))
        .map(
            row ->
                Stream.of(columns.split(", "))
                    .map(column -> row.required(column).asText())
                    .collect(joining("|")))
        .containsExactlyInAnyOrderElementsOf(sourceRows(table, columns));
  }

  List<String> sourceRows(String table, String columns) {
    List<String> rows =
        source.rows("SELECT %s FROM %s".formatted(columns, table)).stream()
            .map(row -> String.join("|", row))
            .toList();
    assertThat(rows).isNotEmpty();
    return rows;
  }

  /** Neither what the commands have printed nor any file of the state may have it. */
  void assertKeptSecret(String secret) throws IOException {
    assertThat(printed).doesNotContain(secret);
    try (Stream<Path> files = Files.walk(state())) {
      assertThat(files.filter(Files::isRegularFile).toList())
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(Files.readString(file, ISO_8859_1))
                      .as(file.toString())
                      .doesNotContain(secret));
    }
  }
}
