package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an export's files are called, what is in them, and whose files the sink leaves alone. */
class ExportPathsTest {
  private static final String NUMBER = "\\d{12}-\\d{4}-\\p{XDigit}{8}";

  @TempDir Path temp;
  @AutoClose private ExportRig rig;
  private Path root;

  @BeforeEach
  void begin() {
    root = temp.resolve("a/b/exports");
    rig = new ExportRig(root, false);
  }

  @ParameterizedTest
  @CsvSource({
    "'', '', public/notes/data.parquet",
    "{STREAM_TABLE}, zstd, notes/data.parquet",
    "all/{stream_name}.csv, '', all/public_notes.csv",
    "{stream_table}.csv, GZIP, notes.csv.gz",
    "{stream_table}.json.gz, '', notes.json.gz"
  })
  void aRefreshInSeveralBatchesBecomesOneFile(String path, String compression, String file) {
    rig.config.put("target.path", path);
    rig.config.put("file.compression", compression);
    InProcessSink task = rig.start();
    rig.notes.reading(Scope.SWAP).begin(row(1, "a", "x"));
    rig.catchUp(task);
    assertThat(rig.folder.files()).isEmpty();

    rig.notes.finish(row(2, "b", "x"), row(3, "c", "x"));
    rig.catchUp(task);
    assertThat(rig.folder.files()).containsExactly(file);
    assertThat(rig.folder.query("SELECT note FROM events")).containsExactly("a", "b", "c");

    rig.notes.snapshot();
    rig.catchUp(task);
    assertThat(rig.folder.files()).containsExactly(file);
    assertThat(rig.folder.query("SELECT count(*) FROM events")).containsExactly("0");
  }

  @ParameterizedTest
  @CsvSource({"parquet", "csv", "jsonlines"})
  void aFileEndsAtItsLimit(String format) {
    rig.config.put("file.format", format);
    rig.config.put("file.max.bytes", "20000");
    rig.notes.snapshot(
        IntStream.range(0, 100)
            .mapToObj(id -> row(id, "a", (id + "-").repeat(333)))
            .toArray(Row[]::new));
    rig.run();

    assertThat(rig.folder.files())
        .hasSizeBetween(5, 7)
        .allSatisfy(name -> assertThat(root.resolve(name).toFile()).size().isLessThan(22_000));
    assertThat(rig.rows()).hasSize(100);
  }

  @Test
  void csvTellsNullFromAnyText() throws IOException {
    rig.config.put("target.path", "notes.csv");
    rig.config.put("csv.delimiter", "TAB");
    rig.notes
        .columns("id integer", "unit_price text", "at date")
        .reading(Scope.SWAP)
        .snapshot(
            row(1, null, null),
            row(2, "", new Literal("infinity")),
            row(3, "NULL", 0),
            row(4, "a\t\"b\"\r\n", 0));
    rig.run();

    assertThat(Files.readString(root.resolve("notes.csv")).replaceAll("\t(S|_op)\t.*", ""))
        .isEqualTo(
            "id\tunit_price\tat\n1\t\t\n2\t\"\"\tinfinity\n3\t\"NULL\"\t1970-01-01\n4\t\"a\t\"\"b\"\"\r\n\"\t1970-01-01\n");
  }

  @ParameterizedTest
  @CsvSource({"parquet", "csv", "jsonlines"})
  void columnsKeepTheirNames(String format) {
    rig.config.put("file.format", format);
    List<String> names = List.of("1st", "unit price", "a.b", "größe,\"€\"", "_unchanged");
    ColumnType text = ColumnType.of(Kind.STRING);
    List<Column> columns = names.stream().map(name -> new Column(name, text)).toList();
    rig.notes.shape(new Shape(ExportRig.NOTES, columns, List.of(0)));
    rig.notes.snapshot(row("a", "b", "c", "d", "e"));
    rig.run();

    assertThat(
            rig.folder.query(
                "SELECT \"1st\", \"unit price\", \"a.b\", \"größe,\"\"€\"\"\", _source_unchanged FROM events"))
        .containsExactly("a b c d e");
  }

  @Test
  void rowsGoToTheFoldersOfTheirTimes() {
    rig.config.put("target.path", "{stream_table}/{part_year}/m{part_month}/");
    rig.config.put("partition.column", "AT");
    int day = (int) LocalDate.of(2024, 2, 29).toEpochDay();
    rig.notes.columns("id integer", "at date").reading(Scope.SWAP);
    rig.notes.snapshot(row(1, day), row(2, day + 1), row(3, null), row(4, day));
    rig.run();
    assertThat(rig.folder.files())
        .extracting(name -> name.replaceAll(NUMBER, "N"))
        .containsExactly(
            "notes/AT_year=2024/m02/N.parquet",
            "notes/AT_year=2024/m03/N.parquet",
            "notes/AT_year=__HIVE_DEFAULT_PARTITION__/m__HIVE_DEFAULT_PARTITION__/N.parquet");

    rig.notes.snapshot(row(2, day + 1));
    rig.run();
    assertThat(rig.folder.query("SELECT id, AT_year FROM events")).containsExactly("2 2024");

    rig.config.put("partition.column", "id");
    rig.notes.snapshot(row(2, day));
    assertThatThrownBy(rig::run).hasMessageContainingAll("by id", "[at]", "partition.column");
  }

  @Test
  void aRefreshUnderAnotherTimeLeavesTheEarlierExport() {
    rig.config.put("target.path", "{YYYY}/{run_timestamp}/{stream_table}.csv");
    InProcessSink task = rig.start();
    rig.notes.reading(Scope.SWAP);

    Wait.until(
        "a refresh in a later second",
        () -> {
          rig.notes.snapshot(row(1, "a", "x"));
          rig.catchUp(task);
          return rig.folder.files().size() == 2;
        });

    assertThat(rig.folder.files()).allMatch(name -> name.matches("\\d{4}/[\\d_]{17}/notes.csv"));
  }

  @Test
  void theListOfARefreshGoesOnceChangesAreAdded() {
    rig.notes.reading(Scope.SWAP).snapshot(row(1, "a", "x"));
    rig.run();
    Path list = root.resolve("_rowtide/public/notes/_files.txt");
    assertThat(list).hasContent(root.resolve("public/notes/data.parquet").toString());

    rig.notes.reading(Scope.SWEEP).snapshot(row(2, "b", "x"));
    rig.run();
    assertThat(list).doesNotExist();
  }

  @Test
  void noNameLeadsOutOfItsFolder() throws IOException {
    List<String> names = List.of("..", "../../x", "/x", "a/b", "a%2Fb", "{YYYY}", "é".repeat(200));
    for (String name : names) {
      rig.script("t" + names.indexOf(name), new TableId("..", name)).snapshot(row(1, "a", "x"));
    }
    rig.run();

    assertThat(rig.folder.files())
        .hasSameSizeAs(names)
        .allMatch(name -> name.matches("%2E%2E/[\\w%]+/" + NUMBER + ".parquet"));
    try (var all = Files.walk(temp)) {
      assertThat(all.filter(Files::isRegularFile)).allMatch(file -> file.startsWith(root));
    }
  }

  @ParameterizedTest
  @CsvSource({"x/, x/", "x/, x/y/", "x/y.csv, x/", "x.csv, x.csv"})
  void twoTablesNeverShareTheirFiles(String first, String second) {
    rig.config.put("table.public.notes.target.path", first);
    rig.config.put("table.other.notes.target.path", second);
    rig.notes.snapshot(row(1, "a", "x"));
    rig.run();

    rig.script("u", new TableId("other", "notes")).snapshot(row(2, "b", "x"));

    assertThatThrownBy(rig::run)
        .hasMessageContainingAll("would lie among those of public.notes", "target.path");
    assertThat(rig.rows()).containsExactly("1 a x");
  }

  @Test
  void aFileThatItDidNotWriteIsNeitherReplacedNorDeleted() throws IOException {
    Path folder = Files.createDirectories(root.resolve("public/notes"));
    Path own = Files.writeString(folder.resolve("data.parquet"), "mine");
    rig.config.put("file.max.rows", "1");
    rig.notes.reading(Scope.SWAP).snapshot(row(1, "a", "x"), row(2, "a", "x"));
    assertThatThrownBy(rig::run).hasMessageContainingAll(own.toString(), "Move that file away");

    Files.move(own, folder.resolve("README"));
    rig.run();
    Files.writeString(own, "mine");
    rig.notes.snapshot(row(1, "b", "x"));
    assertThatThrownBy(rig::run).hasMessageContaining(own.toString());

    rig.notes.snapshot(row(1, "c", "x"), row(2, "c", "x"));
    Path copy = Files.move(own, folder.resolve("000000000001-0000-00000000.parquet"));
    rig.run();
    assertThat(copy).hasContent("mine");
    assertThat(folder.resolve("README")).exists();
    Files.delete(copy);
    assertThat(rig.rows()).containsExactlyInAnyOrder("1 c x", "2 c x");
  }

  @Test
  void oneTablesBrokenFolderHoldsNoOther() throws IOException {
    rig.config.put("block.action", "pause");
    Files.writeString(Files.createDirectories(root.resolve("public")).resolve("notes"), "mine");
    rig.notes.snapshot(row(1, "a", "x"));
    rig.script("u", new TableId("public", "others")).snapshot(row(2, "b", "x"));
    rig.run();
    assertThat(rig.rows()).containsExactly("2 b x");
    assertThat(rig.entries())
        .flatMap(entry -> entry.status().fault().stream().map(Fault::message).toList())
        .singleElement(STRING)
        .containsPattern("a file is in the way at .*public/notes");

    Files.delete(root.resolve("public/notes"));
    rig.run();
    assertThat(rig.rows()).containsExactlyInAnyOrder("1 a x", "2 b x");
  }
}
