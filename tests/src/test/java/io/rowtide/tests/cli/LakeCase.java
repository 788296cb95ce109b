package io.rowtide.tests.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.Installation;
import io.rowtide.tests.fixture.LakeTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A replication file whose target is a lake, which other people's libraries then read. */
abstract class LakeCase extends RunCase {
  private static final String SCAN =
      """
      import sys
      from pyiceberg.catalog.sql import SqlCatalog
      folder, name, columns, *more = sys.argv[1:]
      catalog = SqlCatalog("rowtide", uri=f"sqlite:///{folder}/catalog.db", **dict(each.split("=", 1) for each in more))
      for row in catalog.load_table(name).scan().to_arrow().to_pylist():
          print("|".join("null" if row[each] is None else str(row[each]) for each in columns.split(", ")))
      """;

  final Map<String, String> variables = new HashMap<>();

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
  void assertMirrored(String table, String mirror, String columns, String... properties) {
    List<String> arguments = new ArrayList<>(List.of(lake().toString(), mirror, columns));
    arguments.addAll(List.of(properties));
    assertThat(LakeTools.runPython(SCAN, arguments.toArray(String[]::new)).lines())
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
