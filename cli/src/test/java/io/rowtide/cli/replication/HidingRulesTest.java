package io.rowtide.cli.replication;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.TableRemoval;
import io.rowtide.core.change.TableId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No arrangement of streams drops a rule that hides. */
class HidingRulesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          s.*: {mode: trigger, select: [-ssn]}                            | transforms.select.columns.exclude | s.*.ssn
          s.*: {mode: trigger, select: [id, name]}                        | transforms.select.columns         | s.*.id, s.*.name
          s.*: {mode: trigger, filter: id > 1}                            | transforms.filter.rules           | s.*: id > 1
          s.*: {mode: trigger, transforms: {pin: "'x'"}}                  | transforms.compute.rules          | s.*.pin: 'x'
          s.*: {mode: trigger, source_settings: {columns.exclude: ssn}}   | transforms.select.columns.exclude | s.*.ssn
          s.*: {disabled: true, select: [-ssn]}                           | transforms.select.columns.exclude | s.*.ssn
          '"S".*': {mode: trigger, select: [-ssn]}                        | transforms.select.columns.exclude | "S".*.ssn
          s.*: {where: id > 1}                                            | where                             | id > 1
          """)
  void wildcardsRuleHoldsForATableThatIsNamedUnderAnotherMode(
      String wildcard, String key, String value) throws IOException {
    List<ConnectorConfig> sources =
        sources("streams:\n  %s\n  s.t: {mode: compare}\n".formatted(wildcard));

    assertThat(sources.get(sources.size() - 1).get(key, new TableId("s", "t"))).isEqualTo(value);
  }

  @Test
  void conditionsAndExclusionsAddUp() throws IOException {
    ConnectorConfig source =
        sources(
                """
                source_settings: {columns.exclude: a}
                defaults: {select: [-b], source_settings: {columns.exclude: c}}
                streams:
                  s.*: {where: x > 1, select: [-d], source_settings: {columns.exclude: e}}
                  s.t: {where: y > 1, select: [-f]}
                  u.wanted: {select: ['*', b]}
                """)
            .get(0);

    assertThat(source.settings())
        .contains(
            entry("table.s.t.where", "(x > 1) AND (y > 1)"),
            entry("columns.exclude", "c,e,a"),
            entry("transforms.select.columns.exclude", "s.*.d, s.*.b"),
            entry("table.s.t.columns.exclude", "c,f,b"),
            entry("table.u.wanted.columns.exclude", "c"));
  }

  @Test
  void overlappingWildcardsRuleHoldsWhenOnlySomeStreamsRun() throws IOException {
    ReplicationFile file = read("streams:\n  s.*:\n  '*.users': {select: [-ssn]}\n");

    assertThat(
            file.pairsFor(Set.of(new TableId("s", "users")), Set.of()).get(0).source().settings())
        .containsEntry("transforms.select.columns.exclude", "*.users.ssn");
  }

  @Test
  void eachConnectorGuardsWhatTheOthersHide() throws IOException {
    List<ConnectorConfig> sources =
        sources(
            """
            defaults: {keep_columns: 'name, city'}
            streams:
              s.*: {mode: trigger, masks: {phone: null}, future_columns: [phone]}
              t.users: {masks: {email: hash}, select: [-ssn], keep_columns: phone}
            """);

    assertThat(sources.get(0).settings())
        .contains(
            entry("columns.guard", "*.email,*.ssn"),
            entry("columns.future", "phone"),
            entry("columns.keep", "name,city"));
    assertThat(sources.get(1).settings())
        .contains(
            entry("columns.guard", "*.phone"),
            entry("table.t.users.columns.keep", "name,city,phone"));
  }

  @Test
  void rulesOutlastTheTableThatHadTheirColumns() throws IOException {
    ConnectorConfig source =
        sources("streams: {s.*: {masks: {ssn: null}, select: ['-*_pin']}}").get(0);

    assertThat(TableRemoval.expectingHiddenColumns(source).get("columns.future"))
        .isEqualTo("ssn,*_pin");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          streams:; s.*: {where: a > 1}; s.t: {mode: trigger}                              | Write the condition as a filter
          streams:; s.*: {select: [a]}; s.t: {mode: trigger, select: [b]}                  | the two lists would add up
          streams:; s.*: {source_settings: {transforms: mine}}                             | some tables would miss it
          source_settings: {transforms.select.type: X};streams: {s.*: {select: [-a]}}      | Give yours another name
          streams:; s.*: {keep_columns: a}                                                 | under masks, with keep
          """)
  void ruleThatCannotHoldIsRefused(String lines, String message) {
    assertThatThrownBy(() -> sources(lines.replace(';', '\n'))).hasMessageContaining(message);
  }

  private List<ConnectorConfig> sources(String rest) throws IOException {
    return read(rest).pairs().stream().map(ConnectorPair::source).toList();
  }

  private ReplicationFile read(String rest) throws IOException {
    String head =
        "source: jdbc:postgresql://db/shop\ntarget: jdbc:duckdb:/w.duckdb\nmask_secret: k\n";
    return ReplicationFile.read(
        Files.writeString(folder.resolve("shop.yaml"), head + rest), Map.of());
  }
}
