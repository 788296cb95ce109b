package io.rowtide.cli.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.TableRemoval;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.core.change.TableId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicationFileTest {
  private static final String HEAD = "source: SHOP\ntarget: jdbc:duckdb:/data/w.duckdb\n";
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "SHOP",
          "jdbc:postgresql://db/shop?user=u&password=hush-hush",
          "SLING_PG",
          "postgres://u:hu%40sh@db:5432/shop?sslmode=require",
          "HOST",
          "w",
          "KEY",
          "hush-key");

  @TempDir Path folder;

  private ReplicationFile read(String text) throws IOException {
    return ReplicationFile.read(Files.writeString(folder.resolve("shop.yaml"), text), ENVIRONMENT);
  }

  private List<ConnectorPair> compile(String rest) throws IOException {
    return read(HEAD + rest).pairs();
  }

  private static String example() throws IOException {
    return Files.readString(Path.of("../config-examples/shop.yaml"));
  }

  @Test
  void tableKeysAndTheOptInsBecomeSinkSettings() throws IOException {
    String streams =
        """
        defaults:
          target_options: {tinyint1_as_boolean: Yes, zero_dates_as_null: true, table_keys: {index: seen}}
        streams:
          shop.*:
          shop.bare: {target_options: {table_keys: {index: []}, tinyint1_as_boolean: false}}
          shop.orders:
            primary_key: [id]
            target_options:
              table_keys: {primary: [id], index: [a, [b, Order Date]], unique: [code, a]}
        """;

    assertThat(compile(streams).get(0).sink().settings())
        .contains(
            entry("tinyint1.as.boolean", "true"),
            entry("zero.dates.as.null", "true"),
            entry("indexes", "seen"),
            entry("table.shop.bare.indexes", ""),
            entry("table.shop.bare.tinyint1.as.boolean", "false"),
            entry("table.shop.orders.indexes", "a, (b, \"Order Date\"), code"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          index: [lower(email)]    | no expression
          index: [created_at DESC] | no order
          index: [{by_a: [a]}]     | names its indexes
          index: "a, b"            | as an item of a list
          index: [[a, a]]          | each of them once
          primary: [a]             | primary_key: [a]
          partition: [a]           | make it yourself
          indx: [a]                | Did you mean index?
          """)
  void tableKeysThatNoMirrorCanHaveAreRefused(String keys, String advice) {
    assertThatThrownBy(
            () ->
                compile("streams: {shop.t: {target_options: {table_keys: {%s}}}}".formatted(keys)))
        .hasMessageContaining(advice);
  }

  @Test
  void eachWayOfCapturingGetsAPairAndANamedStreamLeavesTheWildcard() throws IOException {
    List<ConnectorPair> pairs = read(example()).pairs();

    assertThat(pairs)
        .flatMap(ConnectorPair::both)
        .map(ConnectorConfig::name)
        .containsExactly(
            "shop_log-source", "shop_log-sink", "shop_query-source", "shop_query-sink");
    assertThat(pairs.get(0).source().settings())
        .contains(
            entry("tables", "shop.*"),
            entry("tables.exclude", "shop.events, shop.secrets"),
            entry("connection.url", "${env:SHOP}"));
    assertThat(pairs.get(0).sink().settings())
        .contains(
            entry("target.table", "main.{table}"),
            entry("connection.url", "jdbc:duckdb:" + Path.of("warehouse.duckdb").toAbsolutePath()));
    assertThat(pairs.get(1).source().settings())
        .contains(
            entry("table.shop.events.cursor.column", "updated_at"),
            entry("table.shop.events.columns.exclude", "ip_address"));
  }

  @Test
  void fileAsWindowsSavesItAndAsPeopleTypeItIsTheSame() throws IOException {
    String typed =
        "\uFEFF"
            + example()
                .replace("\n", " \r\n")
                .replace("change-capture", "Change_Capture")
                .replace("incremental", "INCREMENTAL")
                .replace("true", "Yes");

    assertThat(read(typed).pairs()).isEqualTo(read(example()).pairs());
  }

  @Test
  void retailersFileCompiles() {
    assertThat(
            ReplicationFile.read(Path.of("../config-examples/retailer/retail.yaml"), Map.of())
                .pairs()
                .get(0)
                .source()
                .settings())
        .contains(
            entry("connection.password", "${env:SHOP_PASSWORD}"),
            entry("time.zone", "Europe/Berlin"),
            entry("table.public.prices.schedule", "30 2 * * *"));
  }

  @Test
  void retailersChainHasTwoConnectorsForEachStoreAndTwoSinks() {
    Map<String, String> environment = new HashMap<>();
    environment.put("WAREHOUSE", "jdbc:postgresql://warehouse/analytics");
    for (int store = 1; store <= 200; store++) {
      environment.put(
          "STORE_%03d_URL".formatted(store), "jdbc:postgresql://s%d/shop".formatted(store));
    }
    assertThat(
            ReplicationFile.read(Path.of("../config-examples/retailer/chain.yaml"), environment)
                .configs())
        .hasSize(402);
  }

  @Test
  void slingsKeysBecomeSettingsAndTransforms() throws IOException {
    ConnectorPair pair =
        read("""
                source: sling_pg
                target: duckdb:///data/w.duckdb
                env: {region: eu, SLING_THREADS: 3}
                defaults: &all
                  object: '{region}.{stream_schema}_{stream_table}'
                streams:
                  s.plain:
                  s.upserted: {mode: incremental, primary_key: [a, b], target_options: {delete_missing: soft}}
                  s.old:
                    <<: *all
                    mode: backfill
                    update_key: day
                    source_options: {range: '2021-01-01,2021-02-01', chunk_size: 7d, keyless: append}
                    select: [id, name as full_name]
                    columns: {id: bigint, name: string(40)}
                    transforms: {name: [trim_space, upper]}
                    hooks:
                      post_merge:
                        - {type: query, connection: '{target.name}', query: 'ANALYZE {object.full_name}'}
                  totals:
                    sql: select {fields} from s.t where {incremental_where_cond}
                    transforms:
                      - email: lower(trim_space(value))
                      - label: record.email + ' value'
                """)
            .pairs()
            .get(0);

    assertThat(pair.source().settings())
        .contains(
            entry("connection.url", "jdbc:postgresql://db:5432/shop?sslmode=require"),
            entry("connection.password", "${env:ROWTIDE_SOURCE_PASSWORD}"),
            entry("table.s.plain.mode", "full_refresh"),
            entry("table.s.upserted.mode", "compare"),
            entry("table.s.upserted.key.columns", "a,b"),
            entry("table.s.old.backfill.range", "2021-01-01,2021-02-01"),
            entry("table.s.old.backfill.chunk", "7d"),
            entry("table.s.old.keyless", "append"),
            entry("table.sql.totals.query", "select * from s.t where 1 = 1"),
            entry("transforms", "compute,compute2,cast,select,rename"),
            entry(
                "transforms.compute.rules",
                "s.old.name: name.trim().upper(); sql.totals.email: email.trim().lower()"),
            entry("transforms.compute2.rules", "sql.totals.label: email + ' value'"),
            entry("transforms.cast.rules", "s.old.id:bigint, s.old.name:text"),
            entry("transforms.rename.rules", "s.old.name:full_name"));
    assertThat(pair.sink().settings())
        .contains(
            entry("table.s.plain.target.table", "eu.{schema}_{table}"),
            entry("table.s.upserted.write.mode", "soft_delete"),
            entry("table.s.old.sql.after.merge", "ANALYZE {mirror}"));
  }

  @Test
  void namedStreamDoesNotTakeAWildcardsSettingsButDoesItsMasks() throws IOException {
    List<ConnectorPair> pairs =
        compile(
            """
            mask_secret: ${KEY}
            streams:
              s.*: {mode: change-capture, masks: {email: hash, ssn: null}, target_options: {write_mode: history}}
              s.same: {mode: change-capture}
              s.polled: {mode: compare}
              t.*: {mode: change-capture}
            """);

    assertThat(pairs.get(0).sink().settings())
        .contains(entry("write.mode", "history"), entry("table.s.same.write.mode", ""));
    assertThat(pairs.get(1).source().get("transforms.mask.rules"))
        .isEqualTo("s.*.email:hash, s.*.ssn:null");
    assertThat(pairs.get(2).source().get("tables")).isEqualTo("t.*");
    assertThat(pairs.get(2).sink().get("write.mode")).isEmpty();
  }

  @Test
  void disabledWildcardIsLeftOutOfOneThatItOnlyOverlaps() throws IOException {
    assertThat(
            compile("streams:\n  s.*:\n  '*.secret_*': {disabled: true}\n")
                .get(0)
                .source()
                .get("tables.exclude"))
        .isEqualTo("*.secret_*");
  }

  @Test
  void namedStreamKeepsTheRulesOfAWildcardThatHasAPairOfItsOwn() throws IOException {
    ConnectorConfig source =
        compile(
                "streams:\n  a.*:\n  b.*: {object: 'b_{stream_table}', select: [-password]}\n  b.users: {primary_key: id}\n")
            .get(0)
            .source();

    assertThat(source.settings())
        .contains(
            entry("tables", "a.*, b.users"),
            entry("transforms.select.columns.exclude", "b.*.password"));
  }

  @Test
  void streamsOwnKeysWinOverTheDefaultsWhateverTheirNames() throws IOException {
    ConnectorPair pair =
        compile(
                """
   defaults: {target_options: {write_mode: mirror, drift_policy: rescue}, source_settings: {where: a, columns.exclude: x}}
   streams:
     s.t: {where: b, select: [-y], target_options: {delete_missing: soft, add_new_columns: false}}
   """)
            .get(0);

    assertThat(pair.source().settings())
        .contains(entry("table.s.t.where", "b"), entry("table.s.t.columns.exclude", "x,y"));
    assertThat(pair.sink().settings())
        .contains(
            entry("table.s.t.write.mode", "soft_delete"),
            entry("table.s.t.drift.policy", "block_and_alert"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                                |       | batch
          {}                                                | batch | batch
          {}                                                | ''    | ''
          {record.format: Event}                            | batch | Event
          {record.format: batch}                            | ''    | batch
          {topic.partitioning: key}                         |       | ''
          {transforms: m, transforms.m.type: MaskField$Key} |       | ''
          {transforms: m, transforms.m.type: MaskField$Key} | batch | batch
          """)
  void onlyTheFileChangesTheFormatOfARunningSource(String settings, String running, String format)
      throws IOException {
    ReplicationFile file =
        read(
            """
            source: jdbc:postgresql://a/b
            target: jdbc:postgresql://c/d
            source_settings: %s
            streams: {s.t: {mode: change-capture}}
            """
                .formatted(settings));
    List<DeployedConnector> present =
        Stream.ofNullable(running)
            .map(old -> file.configs().get(0).with("record.format", old))
            .map(config -> new DeployedConnector(config, null))
            .toList();

    assertThat(file.configsAfter(present).get(0).get("record.format")).isEqualTo(format);
  }

  @Test
  void configsHoldNoSecretUntilTheyAreResolved() throws IOException {
    ReplicationFile file =
        read(
            """
            source: {url: SLING_PG}
            target: jdbc:sqlserver://${env:HOST};password=hush-target
            mask_secret: ${KEY}
            source_settings: {producer.override.sasl.jaas.config: hush-jaas}
            streams: {s.t: {masks: {email: hash}}}
            """);
    ConnectorPair pair = file.pairs().get(0);

    assertThat(pair.both())
        .flatMap(config -> config.settings().values())
        .noneMatch(value -> value.toString().matches(".*hu(@|%40)?sh.*"));
    assertThat(file.resolve(pair.source()).settings())
        .containsValues("hu@sh", "hush-key", "hush-jaas");
    assertThat(file.resolve(pair.sink()).get("connection.url")).endsWith("hush-target");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          streams:;  s.t:;    primary_kye: id                  | line 5: primary_kye is not a key that Rowtide takes here. Did you mean primary_key?
          streams:;  s.t:;    Mode: compare                    | Did you mean mode?
          streams:;  s.t: {mode: incrementl}                   | line 4: mode cannot be 'incrementl'. Did you mean incremental?
          streams:;  s.t: {target_options: {post_sql: x}}      | Write it as a query under hooks: post.
          streams:;  s.t:;  S.T:                               | line 5: S.T comes twice
          streams:;  s.t: {mode: trigger, where: a > 1}        | where has no effect in the mode of s.t
          streams:;  s.t: {columns: {a: blob}}                 | line 4:
          streams:;  s.t: {masks: {a: hash}}                   | Add mask_secret
          streams:;  s.t: {object: '{stream_tabel}'}           | Did you mean stream_table?
          streams:;  s.t: {where: '${NOPE}'}                   | the environment has no variable NOPE
          streams:;  file://data/a.csv:                        | line 4: the source is a database
          streams:;  orders:                                   | Write <schema>.<table>
          streams:;  *.orders:                                 | line 4: this is not YAML
          streams:;  s.a*:;  s.*_tmp: {mode: trigger}          | A table could match both
          streams: [s.t]                                       | streams takes keys and values
          hooks: {end: [{type: command}]};streams: {s.t: }     | type cannot be 'command'
          env: {SLING_LOADED_AT_COLUMN: true};streams: {s.t: } | Rowtide has no SLING_LOADED_AT_COLUMN
          streams:;  s.*: {select: [a]};  s.t: {select: [b]}   | the two lists would add up
          """)
  void slipIsRefusedWithItsLineAndRemedy(String lines, String message) {
    assertThatThrownBy(() -> compile(lines.replace(';', '\n')))
        .isInstanceOf(UserException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "snowflake://u:hush@account/db",
        "jdbc:oracle:thin:u/hush@db",
        "./hush.csv",
        "MY_SNOWFLAKE"
      })
  void otherEndpointsAreRefusedWithoutBeingQuoted(String endpoint) {
    assertThatThrownBy(() -> read("source: SHOP\ntarget: " + endpoint + "\nstreams: {s.t: }"))
        .hasMessageContainingAll("line 2", "Write a JDBC URL")
        .hasMessageNotContaining("hush");
  }

  @Test
  void malformedYamlIsNotQuoted() {
    assertThatThrownBy(() -> read("source: {url: x, password: 'hush}\n"))
        .hasMessageContaining("not YAML")
        .hasMessageNotContaining("hush");
  }

  @Test
  void fileThatIsTooDeepOrTooLargeIsRefused() {
    assertThatThrownBy(() -> compile("streams: " + "[".repeat(100_000)))
        .isInstanceOf(UserException.class)
        .hasMessageContaining("Nesting");
    assertThatThrownBy(() -> compile("streams:\n" + "  s.t:\n".repeat(1_000_000)))
        .isInstanceOf(UserException.class)
        .hasMessageContaining("limit");
  }

  @Test
  void tableLeavesASourceWithAllThatNamesIt() throws IOException {
    ConnectorConfig source =
        compile(
                "mask_secret: k\nstreams:\n  s.*: {masks: {ssn: null}}\n  s.t: {mode: compare, masks: {a: hash}, filter: a == ';'}\n")
            .get(0)
            .source();

    ConnectorConfig left = TableRemoval.without(source, new TableId("s", "t"));

    assertThat(left.settings())
        .contains(
            entry("tables", "s.*"),
            entry("tables.exclude", "s.t"),
            entry("transforms", "mask"),
            entry("transforms.mask.rules", "s.*.ssn:null"))
        .doesNotContainKeys("table.s.t.mode", "transforms.filter.type");
  }
}
