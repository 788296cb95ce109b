package io.rowtide.cli.replication;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a file with a lake for its target compiles to. */
class LakeTargetTest {
  private static final Map<String, String> ENVIRONMENT =
      Map.of("SHOP", "jdbc:postgresql://db/shop", "LAKE", " iceberg:/data/lake", "KEY", "hush-key");

  @TempDir Path folder;

  private ReplicationFile read(String target, String stream) throws IOException {
    String text = "source: SHOP\ntarget: %s\nstreams:\n  shop.*: {%s}".formatted(target, stream);
    return ReplicationFile.read(Files.writeString(folder.resolve("shop.yaml"), text), ENVIRONMENT);
  }

  private Map<String, String> sink(String target, String stream) throws IOException {
    return read(target, stream).pairs().get(0).sink().settings();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          iceberg:/data/lake                            | Iceberg | iceberg.catalog.warehouse   | /data/lake
          Iceberg:///data/lake/                         | Iceberg | iceberg.catalog.warehouse   | /data/lake
          iceberg:file:///data/my lake                  | Iceberg | iceberg.catalog.warehouse   | /data/my lake
          LAKE                                          | Iceberg | iceberg.catalog.warehouse   | /data/lake
          iceberg:lake                                  | Iceberg | iceberg.catalog.warehouse   | ./lake
          {type: iceberg, warehouse: lake}              | Iceberg | iceberg.catalog.warehouse   | ./lake
          {type: REST, uri: 'http://c', warehouse: a}   | Iceberg | iceberg.catalog.warehouse   | a
          {warehouse: 's3://b/l', s3: {endpoint: e}}    | Iceberg | iceberg.catalog.s3.endpoint | e
          {url: 'iceberg:s3://b/l', region: r}          | Iceberg | iceberg.catalog.client.region | r
          s3://bucket/exports                           | File    | target.url                  | s3://bucket/exports
          {type: S3, bucket: bucket}                    | File    | target.url                  | s3://bucket
          {url: 's3://b/e', role_arn: r}                | File    | s3.role.arn                 | r
          file:///data/exports                          | File    | target.url                  | file:///data/exports
          file://exports                                | File    | target.url                  | file://./exports
          """)
  void targetBecomesItsSinksSettings(String target, String sink, String key, String value)
      throws IOException {
    assertThat(sink(target, ""))
        .containsEntry("connector.class", "io.rowtide.lake.%sSinkConnector".formatted(sink))
        .containsEntry(key, value.replace("./", Path.of("").toAbsolutePath() + "/"))
        .doesNotContainKey("connection.url");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {bucket: b, secret_access_key: '${KEY}'}                | s3.secret.access.key
          {bucket: b, session_token: hush-key}                    | s3.session.token
          {warehouse: /l, secret_access_key: hush-key}            | iceberg.catalog.s3.secret-access-key
          {warehouse: /l, jdbc.password: hush-key}                | iceberg.catalog.jdbc.password
          {type: rest, uri: u, credential: 'id:hush-key'}         | iceberg.catalog.credential
          {type: rest, uri: u, header.Authorization: hush-key}    | iceberg.catalog.header.Authorization
          {warehouse: /l, uri: 'jdbc:x://h/c?password=hush-key'}  | iceberg.catalog.uri
          """)
  void secretIsBehindAReference(String target, String key) throws IOException {
    ReplicationFile file = read(target, "");
    ConnectorConfig sink = file.pairs().get(0).sink();

    assertThat(sink.settings().toString()).doesNotContain("hush");
    assertThat(file.secrets().hiddenIn(sink)).containsExactly(key);
    assertThat(file.resolve(sink).get(key)).endsWith("hush-key");
  }

  @Test
  void secretThatOnlyWorkersHaveNamesItsStandIn() throws IOException {
    ReplicationFile file = read("{bucket: b, secret_access_key: '${vault:lake:key}'}", "");

    assertThatThrownBy(file::resolvedPairs).hasMessageContaining("ROWTIDE_S3_SECRET_ACCESS_KEY");
  }

  @Test
  void tableKeysPartitionAndSortAnIcebergTable() throws IOException {
    assertThat(
            sink(
                "LAKE",
                "object: 'raw.{stream_table}', target_options: {table_keys: {partition: [day(at), bucket(16, id)], sort: [at desc, id]}}"))
        .contains(
            entry("target.table", "raw.{table}"),
            entry("partition.by", "day(at), bucket(16, id)"),
            entry("sort.by", "at desc, id"))
        .doesNotContainKey("indexes");
  }

  @Test
  void streamsFileNameOverrulesTheDefaultsFormat() throws IOException {
    assertThat(sink("file:///e\ndefaults: {target_options: {format: parquet}}", "object: a.csv"))
        .containsEntry("target.path", "a.csv")
        .doesNotContainKey("file.format");
  }

  @Test
  void slingsOptionsShapeTheFiles() throws IOException {
    assertThat(
            sink(
                "s3://b/e",
                "object: 's3://b/e/{source_name}/{stream_table}/{part_day}/', update_key: at, target_options: {format: CSV, compression: gzip, file_max_rows: 5, file_max_bytes: 9000, header: No, delimiter: \"\\t\"}"))
        .contains(
            entry("target.path", "SHOP/{stream_table}/{part_day}/"),
            entry("partition.column", "at"),
            entry("file.format", "csv"),
            entry("file.compression", "gzip"),
            entry("file.max.rows", "5"),
            entry("file.max.bytes", "9000"),
            entry("csv.header", "false"),
            entry("csv.delimiter", "tab"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          'iceberg:'                            |                                                 | name the folder
          s3://id:hush@bucket/a                 |                                                 | keys of their own
          s3://bucket?secret_access_key=hush    |                                                 | keys of their own
          {url: 's3://a/e', bucket: b}          |                                                 | another bucket
          {bucket: b, secret_acess_key: hush}   |                                                 | Did you mean secret_access_key?
          {url: 'file:///e', region: r}         |                                                 | region is not a key
          {type: rest, uri: 'http://u:hush@c'}  |                                                 | take the login out
          {type: rest, rest_token: hush}        |                                                 | rest_token is not a property
          {type: hive, uri: u}                  |                                                 | type cannot be 'hive'
          LAKE                                  | target_options: {table_keys: {index: [a]}}      | Iceberg has no indexes
          LAKE                                  | target_options: {merge_strategy: merge}         | merge_strategy needs a database
          LAKE                                  | target_options: {format: csv}                   | format is for files
          LAKE                                  | hooks: {pre_merge: [{type: query, query: q}]}   | a lake runs no SQL
          LAKE                                  | hooks: {post: [{type: query, query: q}]}        | Give it connection: source
          LAKE                                  | sink_settings: {iceberg.catalog.token: hush}    | comes from the file's other keys
          file:///e                             | target_options: {table_keys: {partition: [a]}}  | {part_day}
          file:///e                             | object: '{part_day}/'                           | Name it with update_key
          file:///e                             | object: file:///elsewhere/a                     | outside the target
          file:///e                             | target_options: {format: xlsx}                  | parquet, csv, jsonlines
          file:///e                             | target_options: {encoding: latin1}              | UTF-8
          file:///e                             | target_options: {write_mode: history}           | history is not for files
          file:///e                             | target_options: {add_new_columns: no}           | follow their table's columns
          file:///e                             | mode: snapshot                                  | {run_timestamp}
          jdbc:duckdb:w.duckdb                  | target_options: {table_keys: {sort: [a]}}       | sort is for Iceberg
          """)
  void whatALakeCannotDoIsRefusedWithItsRemedy(String target, String stream, String message) {
    assertThatThrownBy(
            () -> sink(target.replaceFirst("^iceberg:$", "'$0'"), stream == null ? "" : stream))
        .isInstanceOf(UserException.class)
        .hasMessageContainingAll("line ", message)
        .hasMessageNotContaining("hush");
  }
}
