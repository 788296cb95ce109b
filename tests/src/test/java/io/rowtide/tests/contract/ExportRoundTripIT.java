package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.ExportFolder;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the file sink exports, the file source loads back equal. */
class ExportRoundTripIT {
  private static final String DECLARABLE =
      "(boolean|smallint|integer|bigint|real|double precision|numeric\\(20,4\\)|text|bytea|date|timestamp|timestamptz|uuid|time)(\\[])?";

  @AutoClose private final Pipeline export = new Pipeline();
  @AutoClose private final Pipeline load = new Pipeline();

  @Test
  void csv() {
    everyType("csv", "gzip", false, false);
  }

  @ParameterizedTest
  @CsvSource({
    "parquet, auto, false, true",
    "parquet, zstd, false, false",
    "csv, none, true, true",
    "csv, snappy, true, false",
    "jsonlines, zstd, true, true",
    "jsonlines, none, false, false"
  })
  @Tag("long")
  void everyType(String format, String compression, boolean declared, boolean onS3) {
    Database source = export.source();
    TypeSamples samples = PostgresSamples.SAMPLES;
    // The rest can only come back as text, which PostgreSQL spells otherwise.
    String beyond =
        samples
            .beyond()
            .lines()
            .filter(line -> line.matches("(real|double).*"))
            .collect(joining("\n"));
    SampleTable table = new SampleTable("samples", samples.fitting() + beyond);
    source.execute(samples.setup());
    load.target().execute(samples.setup());
    table.create(source);
    table.insert(source, 1);
    ExportFolder folder = new ExportFolder(Servers.inbox().resolve(export.prefix()), onS3);
    export.target().connectionConfig().keySet().forEach(export.sinkConnector()::unset);
    export
        .sinkConnector()
        .set(folder.config())
        .set(
            Map.of(
                "connector.class",
                "io.rowtide.lake.FileSinkConnector",
                "commit.interval.ms",
                "200",
                "file.format",
                format,
                "file.compression",
                compression));
    export.start();
    export.await("the snapshot", () -> !folder.files().isEmpty());

    List<List<String>> columns =
        source.rows(
            "SELECT attname, replace(replace(format_type(atttypid, atttypmod), ' without time zone', ''), 'timestamp with time zone', 'timestamptz') FROM pg_attribute WHERE attrelid = 'samples'::regclass AND attnum > 0");
    Connector files = load.sourceConnector();
    load.source().connectionConfig().keySet().forEach(files::unset);
    folder
        .config()
        .forEach((key, value) -> files.set(key.replace("target.", "connection."), value));
    files.set(
        Map.of(
            "connector.class",
            "io.rowtide.lake.FileSourceConnector",
            "tables",
            "public.samples",
            "source.path",
            "public/samples/",
            "key.columns",
            "id",
            "file.settle.ms",
            "0",
            "columns.exclude",
            "_op, _seq, _synced_at, _partial, _unchanged"));
    // JSON's arrays would be JSON, and not arrays.
    files.set(
        "columns",
        columns.stream()
            .filter(
                column ->
                    column.get(1).matches(DECLARABLE)
                        && (declared
                            || (format.equals("jsonlines") && column.get(1).endsWith("]"))))
            .map(column -> column.get(0) + ":" + column.get(1))
            .collect(joining(",")));
    load.start();
    String ids = "SELECT id FROM samples ORDER BY id";
    load.awaitAsserted(() -> assertThat(load.target().column(ids)).isEqualTo(source.column(ids)));
    SoftAssertions.assertSoftly(
        softly -> {
          for (List<String> column : columns) {
            // Parquet gives a number with no declared scale eighteen places.
            String form =
                format.equals("parquet") && column.get(1).equals("numeric") ? "trim_scale" : "";
            softly
                .assertThat(
                    load.target()
                        .column(
                            "SELECT %s(%s::text::%s)::text FROM samples ORDER BY samples.id"
                                .formatted(form, column.get(0), column.get(1))))
                .as(column.get(0))
                .isEqualTo(
                    source.column(
                        "SELECT %s(%s)::text FROM samples ORDER BY samples.id"
                            .formatted(form, column.get(0))));
          }
        });
  }
}
