package io.rowtide.tests.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import io.rowtide.lake.FileSinkConnector;
import io.rowtide.tests.fixture.ExportFolder;
import io.rowtide.tests.fixture.S3Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the file sink's validation says, and that it leaves nothing behind. */
class ExportValidationIT {
  private static final byte[] ROLE =
      """
      <AssumeRoleResponse><AssumeRoleResult><Credentials>
        <AccessKeyId>role</AccessKeyId><SecretAccessKey>other</SecretAccessKey>
        <SessionToken>second</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>
      </Credentials></AssumeRoleResult></AssumeRoleResponse>
      """
          .getBytes(UTF_8);

  @TempDir Path temp;
  private final Map<String, String> config = new HashMap<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          target.url=exports                          | target.url           | the folder's whole path
          target.url=file://exports/a                 | target.url           | file:///folder
          target.path=../{stream_table}/              | target.path          | beneath target.url
          target.path=/{stream_table}/                | target.path          | no slash at its start
          target.path={table}/                        | target.path          | {stream_table}
          target.path=a.xlsx                          | target.path          | .parquet, .csv or .jsonl
          target.path=a/{part_day}/                   | target.path          | partition.column
          target.path=a.csv file.format=parquet       | file.format          | says otherwise
          target.path=a.csv.gz file.compression=zstd  | file.compression     | says otherwise
          file.format=avro                            | file.format          | parquet, csv, jsonlines
          csv.delimiter=;;                            | csv.delimiter        | one punctuation mark
          write.mode=mirror                           | write.mode           | Remove this setting
          table.a.b.target.table=c                    | table.a.b.target.table | target.path
          s3.access.key.id=a                          | s3.secret.access.key | Set both
          s3.endpoint=http://me:hunter2@127.0.0.1     | s3.endpoint          | no login
          """)
  void aWrongSettingIsNamedWithItsFix(String settings, String key, String words) {
    config.put("target.url", temp.toString());
    for (String setting : settings.split(" ", -1)) {
      config.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }

    assertThat(problems()).containsOnlyKeys(key);
    assertThat(problems().get(key)).contains(words).doesNotContain("hunter2");
  }

  @Test
  void aFolderNeedNotExistButMustBePossible() throws IOException {
    config.put("target.url", " FILE://" + temp.resolve("not yet/there"));
    config.putAll(Map.of("file.format", "CSV", "table.a.b.target.path", "b.parquet"));
    assertThat(problems()).isEmpty();
    assertThat(temp).isEmptyDirectory();

    Files.createFile(temp.resolve("not yet"));
    assertThat(problems().get("target.url")).contains("Cannot write to", "a file is in the way");
  }

  @Test
  void aBucketMustExistAndTakeWrites() {
    S3Server s3 = S3Server.shared();
    ExportFolder bucket = new ExportFolder(temp.resolve("copy"), true);
    config.putAll(bucket.config());
    assertThat(problems()).isEmpty();
    assertThat(bucket.allFiles()).isEmpty();

    Map.of(
            "s3.access.key.id", s3.readerKeyId(),
            "s3.secret.access.key", "hunter2",
            "target.url", "s3://no-such-bucket")
        .forEach(
            (key, wrong) -> {
              config.putAll(bucket.config());
              config.put(key, wrong);
              assertThat(problems().get("target.url"))
                  .contains("Cannot write to s3://", key.equals("target.url") ? "404" : "403")
                  .doesNotContain("hunter2", s3.secret());
            });
  }

  /** The server hands out a role, and refuses all else. */
  @Test
  void aRoleIsAssumedWithTheAccessKey() throws IOException {
    List<String> signers = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          Headers headers = exchange.getRequestHeaders();
          signers.add(
              headers.getFirst("Authorization").replaceFirst(".*Credential=(\\w+).*", "$1 ")
                  + headers.getFirst("X-Amz-Security-Token"));
          exchange.sendResponseHeaders(body.contains("role%2Fexporter") ? 200 : 403, ROLE.length);
          exchange.getResponseBody().write(ROLE);
          exchange.close();
        });
    server.start();
    try {
      config.putAll(
          Map.of(
              "target.url", "s3://bucket",
              "s3.endpoint", "http://127.0.0.1:" + server.getAddress().getPort(),
              "s3.region", "US-EAST-1",
              "s3.access.key.id", "user ",
              "s3.secret.access.key", "hunter2",
              "s3.session.token", "first",
              "s3.role.arn", "arn:aws:iam::123456789012:role/exporter"));
      assertThat(problems().get("target.url")).contains("403");
      assertThat(signers).containsExactly("user first", "role second");
    } finally {
      server.stop(0);
    }
  }

  private Map<String, String> problems() {
    Map<String, String> problems = new TreeMap<>();
    new FileSinkConnector()
        .validate(config).configValues().stream()
            .filter(value -> !value.errorMessages().isEmpty())
            .forEach(value -> problems.put(value.name(), String.join(" ", value.errorMessages())));
    return problems;
  }
}
