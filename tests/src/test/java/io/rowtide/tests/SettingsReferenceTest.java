package io.rowtide.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.settings.Settings;
import io.rowtide.lake.FileSinkConnector;
import io.rowtide.lake.FileSourceConnector;
import io.rowtide.lake.IcebergSinkConnector;
import io.rowtide.sink.JdbcSinkConnector;
import io.rowtide.smt.CastColumns;
import io.rowtide.smt.ChangeColumns;
import io.rowtide.smt.ComputeColumns;
import io.rowtide.smt.FilterRows;
import io.rowtide.smt.Mask;
import io.rowtide.smt.RenameColumns;
import io.rowtide.smt.SelectColumns;
import io.rowtide.source.HttpSourceConnector;
import io.rowtide.source.LogSourceConnector;
import io.rowtide.source.QuerySourceConnector;
import io.rowtide.source.TriggerSourceConnector;
import io.rowtide.source.settings.SourceSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.source.SourceConnector;
import org.junit.jupiter.api.Test;

/** The settings reference is generated from the connectors' own definitions. */
class SettingsReferenceTest {
  private static final Path PAGE = Path.of("../docs/reference/settings.md");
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
            + section("Every source", Settings.definition(SourceSettings.ALL).configKeys().values())
            + sourceSection(new LogSourceConnector())
            + sourceSection(new QuerySourceConnector())
            + sourceSection(new TriggerSourceConnector())
            + sourceSection(new FileSourceConnector())
            + sourceSection(new HttpSourceConnector())
            + section(JdbcSinkConnector.class, new JdbcSinkConnector().config())
            + section(IcebergSinkConnector.class, new IcebergSinkConnector().config())
            + section(FileSinkConnector.class, new FileSinkConnector().config())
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

  private static String sourceSection(SourceConnector connector) {
    Map<String, ConfigDef.ConfigKey> own = new LinkedHashMap<>(connector.config().configKeys());
    Settings.definition(SourceSettings.ALL)
        .configKeys()
        .forEach(
            (key, common) ->
                own.computeIfPresent(
                    key,
                    (same, found) ->
                        found.documentation.equals(common.documentation) ? null : found));
    return section("`" + connector.getClass().getName() + "`", own.values());
  }

  private static String section(Class<?> plugin, ConfigDef definition) {
    return section("`" + plugin.getName() + "`", definition.configKeys().values());
  }

  private static String section(String title, Collection<ConfigDef.ConfigKey> keys) {
    return keys.stream()
        .map(
            key ->
                "| `%s` | %s | %s |\n"
                    .formatted(key.name, fallback(key), escaped(key.documentation)))
        .collect(
            joining(
                "",
                "\n## %s\n\n| Setting | Default | Meaning |\n|---|---|---|\n".formatted(title),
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
