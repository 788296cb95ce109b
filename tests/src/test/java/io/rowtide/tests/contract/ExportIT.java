package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.ExportFolder;
import io.rowtide.tests.fixture.LakeTools;
import io.rowtide.tests.fixture.Pipeline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A stock worker exports PostgreSQL's tables. PyArrow reads the files, and PostgreSQL judges. */
class ExportIT {
  /** Prints the rows of a folder's files as JSON, with each value as a literal of PostgreSQL's. */
  private static final String READ =
      """
      import datetime, glob, json, re, sys, pyarrow as pa, pyarrow.csv as csv, pyarrow.parquet as pq

      def text(file):
          if not file.endswith('.snappy'):
              return pa.input_stream(file)
          # Snappy's framed form: each chunk has a kind, a length, a checksum and a block.
          framed, plain = open(file, 'rb').read(), b''
          assert framed.startswith(b'\\xff\\6\\0\\0sNaPpY')
          while framed:
              kind, end = framed[0], 4 + int.from_bytes(framed[1:4], 'little')
              block, framed = framed[8:end], framed[end:]
              if kind == 0:
                  digits = 1 + next(at for at, byte in enumerate(block) if byte < 128)
                  size = sum((block[at] & 127) << 7 * at for at in range(digits))
                  plain += pa.decompress(block, size, 'snappy', asbytes=True)
              elif kind == 1:
                  plain += block
          return pa.BufferReader(plain)

      def rows(file):
          if file.endswith('.parquet'):
              return pq.ParquetFile(file).read().to_pylist()
          if '.jsonl' in file:
              lines = text(file).read().splitlines()
              return [json.loads(line, parse_float=str) for line in lines]
          parse = csv.ParseOptions(newlines_in_values=True)
          names = csv.read_csv(text(file), parse_options=parse).column_names
          convert = csv.ConvertOptions(column_types={name: pa.string() for name in names},
              null_values=[''], strings_can_be_null=True, quoted_strings_can_be_null=False)
          return csv.read_csv(text(file), parse_options=parse, convert_options=convert).to_pylist()

      def literal(value):
          if isinstance(value, list):
              quote = lambda text: '"' + text.replace('\\\\', '\\\\\\\\').replace('"', '\\\\"') + '"'
              return '{' + ','.join('NULL' if it is None else quote(literal(it)) for it in value) + '}'
          return '\\\\x' + value.hex() if isinstance(value, bytes) else str(value)

      def cell(name, value):
          text = literal(value)
          # ISO 8601 counts years through zero, and gives long ones a sign.
          year = re.match(r'([-+]?\\d{4,})(-.*)', text) if re.search('_(date|timestamp(tz)?)$', name) else None
          if year:
              number = int(year[1])
              return '%04d%s BC' % (1 - number, year[2]) if number < 1 else '%04d%s' % (number, year[2])
          return text

      print(json.dumps([{name: None if value is None else cell(name, value) for name, value in row.items()}
          for file in sorted(glob.glob(sys.argv[1] + '/*')) for row in rows(file)]))
      """;

  @AutoClose private final Pipeline pipeline = new Pipeline();
  private final Database source = pipeline.source();
  @TempDir Path temp;

  @Test
  @Tag("long")
  void changesAndRefreshesReachS3() {
    source.execute(
        "CREATE TABLE notes (id int PRIMARY KEY, note text, body text)",
        "ALTER TABLE notes ALTER body SET STORAGE EXTERNAL",
        "INSERT INTO notes SELECT id, 'a', repeat(id::text, 9000) FROM generate_series(1, 4) id",
        "CREATE TABLE keyless AS SELECT 'old' AS note FROM generate_series(1, 2)");
    ExportFolder folder = export(true, Map.of("table.public.keyless.target.path", "keyless.csv"));
    pipeline.sourceConnector().set("compare.interval.ms", 500);
    pipeline.start();
    awaitNotes(folder);

    source.execute(
        "UPDATE notes SET note = 'b' WHERE id < 3",
        "DELETE FROM notes WHERE id = 2",
        "UPDATE notes SET id = 9 WHERE id = 4",
        "UPDATE keyless SET note = 'new'");
    awaitNotes(folder);
    assertThat(folder.query("public", "SELECT _unchanged FROM events WHERE _op = 'U'"))
        .containsExactly("[\"body\"]", "[\"body\"]");
    pipeline.awaitAsserted(
        () ->
            assertThat(folder.query("keyless", "SELECT note FROM events"))
                .containsExactly("new", "new"));
    requireVerified(2);

    pipeline.sinkConnector().restart();
    source.execute("TRUNCATE notes", "INSERT INTO notes VALUES (1, '', NULL)");
    awaitNotes(folder);
    assertThat(folder.query("public", "SELECT count(*) FROM events GROUP BY _seq"))
        .containsOnly("1");
    requireVerified(2);
  }

  /** Text holds even the values that no type of Parquet's does. */
  @ParameterizedTest
  @CsvSource({
    "parquet, auto",
    "parquet, zstd",
    "parquet, gzip",
    "csv, none",
    "csv, gzip",
    "csv, snappy",
    "jsonlines, none",
    "jsonlines, snappy",
    "jsonlines, zstd"
  })
  @Tag("long")
  void everyTypeIsExact(String format, String compression) {
    TypeSamples samples = PostgresSamples.SAMPLES;
    String beyond =
        samples
            .beyond()
            .lines()
            .filter(line -> !format.equals("parquet") || line.matches("(real|double).*"))
            .collect(joining("\n"));
    SampleTable table = new SampleTable("samples", samples.fitting() + beyond);
    source.execute(samples.setup());
    table.create(source);
    table.insert(source, 1);
    ExportFolder folder =
        export(false, Map.of("file.format", format, "file.compression", compression));
    pipeline.start();
    pipeline.await("the snapshot", () -> !folder.files().isEmpty());
    table.insert(source, 101);
    source.execute("CREATE SCHEMA judge", "CREATE TABLE judge.exported (cells json)");
    pipeline.awaitAsserted(
        () -> {
          source.execute("TRUNCATE judge.exported");
          source.update(
              "INSERT INTO judge.exported SELECT json_array_elements(?::json)",
              LakeTools.runPython(READ, folder.path().resolve("public/samples").toString()));
          assertThat(source.column("SELECT cells->>'id' FROM judge.exported"))
              .containsExactlyInAnyOrderElementsOf(source.column("SELECT id FROM samples"));
        });

    for (List<String> column :
        source.rows(
            "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'samples'::regclass AND attnum > 0")) {
      // Parquet gives a number with no declared scale eighteen places.
      String form = format.equals("parquet") && column.get(1).equals("numeric") ? "trim_scale" : "";
      assertThat(
              source.rows(
                  "SELECT %s((cells->>'%s')::%s)::text FROM judge.exported ORDER BY (cells->>'id')::int"
                      .formatted(form, column.get(0), column.get(1))))
          .as(column.get(0))
          .isEqualTo(
              source.rows(
                  "SELECT %s(%s)::text FROM samples ORDER BY samples.id"
                      .formatted(form, column.get(0))));
    }
    requireVerified(1);
  }

  private ExportFolder export(boolean onS3, Map<String, String> settings) {
    ExportFolder folder = new ExportFolder(temp.resolve("exports"), onS3);
    Connector sink = pipeline.sinkConnector();
    pipeline.target().connectionConfig().keySet().forEach(sink::unset);
    sink.set("connector.class", "io.rowtide.lake.FileSinkConnector")
        .set("commit.interval.ms", 200)
        .set(folder.config())
        .set(settings);
    return folder;
  }

  private void awaitNotes(ExportFolder folder) {
    List<String> rows =
        source.column("SELECT concat_ws(' ', id, note, coalesce(body, 'null')) FROM notes");
    pipeline.awaitAsserted(
        () ->
            assertThat(folder.rebuilt("public", "id", "note", "body"))
                .containsExactlyInAnyOrderElementsOf(rows));
  }

  private void requireVerified(int tables) {
    assertThat(pipeline.verify(Duration.ofSeconds(5)))
        .hasSize(tables)
        .allMatch(VerificationResult::isEqual);
  }
}
