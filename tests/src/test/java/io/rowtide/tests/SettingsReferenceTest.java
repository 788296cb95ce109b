package io.rowtide.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.sink.JdbcSinkConnector;
import io.rowtide.smt.CastColumns;
import io.rowtide.smt.ChangeColumns;
import io.rowtide.smt.ComputeColumns;
import io.rowtide.smt.FilterRows;
import io.rowtide.smt.Mask;
import io.rowtide.smt.RenameColumns;
import io.rowtide.smt.SelectColumns;
import io.rowtide.source.LogSourceConnector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;

/** The settings reference is generated from the connectors' own definitions. */
class SettingsReferenceTest {
  private static final Path PAGE = Path.of("../docs/settings.md");
  private static final String INTRO =
      """
      # Settings

      <!-- Generated from the connectors' ConfigDefs by SettingsReferenceTest. -->

      A setting that can be set per table is overridden as `table.<schema>.<table>.<setting>`, with the
      source table's name. Values are trimmed, except passwords. A key that neither Rowtide nor Connect
      knows is refused, with the nearest one that they do.
      """;

  @Test
  void pageIsCurrent() throws IOException {
    String page =
        INTRO
            + section(LogSourceConnector.class, new LogSourceConnector().config())
            + section(JdbcSinkConnector.class, new JdbcSinkConnector().config())
            + section(ChangeColumns.class, new ChangeColumns<>().config())
            + section(Mask.class, new Mask<>().config())
            + section(SelectColumns.class, new SelectColumns<>().config())
            + section(RenameColumns.class, new RenameColumns<>().config())
            + section(CastColumns.class, new CastColumns<>().config())
            + section(ComputeColumns.class, new ComputeColumns<>().config())
            + section(FilterRows.class, new FilterRows<>().config());
    if (Boolean.getBoolean("generate")) {
      Files.writeString(PAGE, page);
    }
    assertThat(PAGE).as("to rewrite the page, run: mvn package -Dgenerate").hasContent(page);
  }

  private static String section(Class<?> connector, ConfigDef definition) {
    return definition.configKeys().values().stream()
        .map(
            key ->
                "| `%s` | %s | %s |\n"
                    .formatted(key.name, fallback(key), escaped(key.documentation)))
        .collect(
            joining(
                "",
                "\n## `%s`\n\n| Setting | Default | Meaning |\n|---|---|---|\n"
                    .formatted(connector.getName()),
                ""));
  }

  private static String fallback(ConfigDef.ConfigKey key) {
    if (!key.hasDefault()) {
      return "required";
    }
    String text =
        key.type == ConfigDef.Type.PASSWORD
            ? ""
            : ConfigDef.convertToString(key.defaultValue, key.type);
    return text.isEmpty() ? "" : "`" + text + "`";
  }

  private static String escaped(String text) {
    return text.replace("<", "&lt;").replace("*", "\\*").replace("|", "\\|");
  }
}
