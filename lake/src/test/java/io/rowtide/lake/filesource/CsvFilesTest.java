package io.rowtide.lake.filesource;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xerial.snappy.SnappyFramedOutputStream;

/** CSV as people save it. */
class CsvFilesTest extends FolderCase {
  private static final String CLEAN = "id,zip,price,name\n1,01234,1.10,Zoë\n2,99999,3,\n";
  private static final String TABLE =
      "id:INT64 zip:STRING price:VARIABLE_DECIMAL name:STRING\n1|01234|1.10|Zoë\n2|99999|3|NULL";

  static Stream<String> savedOtherwise() {
    return Stream.of(
        CLEAN,
        CLEAN.strip(),
        "\uFEFF" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n" + CLEAN.replace("\n", "\n\n") + " \n,,,\n",
        CLEAN.replace(',', ';'),
        CLEAN.replace(',', '\t'),
        CLEAN.replace(',', '|'),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "  \n"),
        CLEAN.replace("\n", ",\n"),
        "sep=;\r\n" + CLEAN.replace(',', ';'),
        "Prices of March\n" + CLEAN,
        "Prices, March\nMade by the shop\n\n" + CLEAN,
        "Prices of March;;;\n;;;\n" + CLEAN.replace(',', ';'),
        "# made nightly\n" + CLEAN);
  }

  @ParameterizedTest
  @MethodSource("savedOtherwise")
  void givesTheSameTable(String text) throws IOException {
    write("a.csv", text);
    assertThat(read()).isEqualTo(TABLE);
  }

  @Test
  void headersMayDifferInCaseAndOrder() throws IOException {
    write("1.csv", "id,zip,price,name\n1,01234,1.10,Zoë\n");
    write("2.CSV", "Name;PRICE;Zip;ID\n;3;99999;2\n".getBytes(UTF_16));
    write("3.csv.tmp", "id\n3");
    write(".4.csv", "id\n4");
    write("_SUCCESS", "");
    assertThat(read()).isEqualTo(TABLE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      textBlock =
          """
      1 ~ -2                            ! INT64
      1 ~ 9223372036854775808           ! VARIABLE_DECIMAL
      1.10 ~ 2                          ! VARIABLE_DECIMAL
      1 ~ 007                           ! STRING
      +1 ~ 2                            ! STRING
      1e5 ~ 2                           ! STRING
      1 ~ true                          ! STRING
      true ~ false                      ! BOOLEAN
      2024-02-29 ~ 2025-01-01           ! DATE
      2024-02-29 ~ 2025-02-29           ! STRING
      2024-02-29T12:00:00.5 ~ 2025-01-01T00:00:00 ! TIMESTAMP
      2024-02-29T12:00:00Z ~ 2025-01-01T00:00:00Z ! ZONED_TIMESTAMP
      2024-02-29T12:00:00Z ~ 2025-01-01 00:00:00  ! STRING
      2024-02-29 12:00:00.1234567 ~ 2025-01-01 00:00:00 ! STRING
      NULL ~ 1                          ! STRING
      """)
  void aTypeIsInferredOnlyIfNothingIsLost(String values, String kind) throws IOException {
    String lines = values.replace(" ~ ", "\n");
    write("a.csv", "v\n" + lines);
    assertThat(read()).isEqualTo("v:" + kind + "\n" + lines);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0001-01-01T00:30+01",
        "1969-12-31T23:59:59.999999Z",
        "2025-01-01T00:00:00.5-05:30",
        "9999-12-31T23:59:01-01"
      })
  void anInstantIsInUtc(String text) throws IOException {
    write("a.csv", "v\n" + text);
    assertThat(read()).endsWith("\n" + OffsetDateTime.parse(text).toInstant());
  }

  @Test
  void aZipOfNoDataIsNoEmptyTable() throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("a.zip")))) {
      zip.putNextEntry(new ZipEntry("export/"));
    }
    assertThat(read()).contains("a.zip is empty");
  }

  @Test
  void aRecordIsNotTakenForAMissingHeader() throws IOException {
    write("a.csv", "id,ssn,again\n1,a,a\n");
    write("b.csv", "2,hush,hush\n");
    assertThat(read()).contains("b.csv, line 1", "no header").doesNotContain("hush");
  }

  @Test
  void aLateValueWidensItsColumn() throws IOException {
    write("a.csv", "v\n" + "1\n".repeat(20_000) + "n/a\n");
    assertThat(read()).startsWith("v:STRING\n1\n").endsWith("\nn/a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      textBlock =
          """
      id,day~1,03/04/2025      ! line 2, column day ! datetime.format=DD/MM/YYYY ! 1|2025-04-03
      id,n~1,"1,234"           ! line 2, column n   ! decimal.separator=point    ! 1|1234
      id;n~1;1.234,5           ! line 2, column n   ! decimal.separator=comma    ! 1|1234.5
      id,n~1,Zoë               ! line 2, column n   ! encoding=windows-1252      ! 1|Zoë
      a,b;c~x,y;3              ! line 1, the delim  ! csv.delimiter=;            ! x,y|3
      name~Doe, J~Roe, R       ! line 1, there are  ! csv.skip.lines=1           ! Roe|R
      id,n~1,"5" tall          ! line 2, a quoted   ! csv.quote=none             ! 1|"5" tall
      """)
  void whatIsAmbiguousNamesItsPlaceAndItsSetting(
      String text, String place, String setting, String row) throws IOException {
    write("a.csv", text.replace('~', '\n').getBytes(ISO_8859_1));
    String[] pair = setting.split("=", 2);
    assertThat(read()).contains("in a.csv, " + place, pair[0]);
    config.put(pair[0], pair[1]);
    assertThat(read()).endsWith(row);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      textBlock =
          """
      id,n~1,2~3               ! line 3, a record has 1 fields, where the header has 2
      id,n~1,2~3,4,5~6,7       ! line 3, a record has 3 fields
      id,n~1,"a~2,b~           ! line 2, a quoted field does not end
      id,n~1,2~id,n~3,4        ! line 3, the header comes again
      id,n,n~1,2,3             ! line 1, two columns have the name n
      id,n~1,2~1,3             ! line 3, a record has the same key [id] as one in a.csv, line 2
      id,n~,2                  ! line 2, a record has no value in its key
      id,n,~1,2,3              ! line 2, field 3 has a value
      id,price~1,1.234         ! line 2, column price has a value that its declared type
      ~                        ! a.csv is empty
      """)
  void aMalformedFileIsRefused(String text, String message) throws IOException {
    config.putAll(Map.of("key.columns", "id", "columns", "price:decimal(5,2)"));
    write("a.csv", text.replace('~', '\n'));
    assertThat(read()).contains(message);
  }

  @Test
  void aColumnThatOneFileLacksIsNullOnlyOnRequest() throws IOException {
    write("1.csv", "id,n\n1,2\n");
    write("2.csv", "id,m\n3,4\n");
    assertThat(read()).contains("in 2.csv, line 1, there is no column n", "columns.optional");
    config.put("columns.optional", "n");
    assertThat(read()).endsWith("1|2|NULL\n3|NULL|4");
  }

  @Test
  void nullIsToldFromEmptyText() throws IOException {
    write("a.csv", "id,n\n1,\n2,\"\"\n3,\\N\n4,\"\\N\"\n5,\" a\r\n\"\"b\"\n");
    config.put("csv.null.if", "\\N");
    assertThat(read()).endsWith("1|NULL\n2|\n3|NULL\n4|\\N\n5| a\r\n\"b");
  }

  @Test
  void columnsNamesTheFieldsOfAFileWithNoHeader() throws IOException {
    config.putAll(Map.of("csv.header", "false", "columns", "id:int, n:text"));
    write("a.csv", "1,2\n");
    assertThat(read()).isEqualTo("id:INT32 n:STRING\n1|2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zst", "snappy", "zip"})
  void aCompressedFileIsReadWholeOrNotAtAll(String extension) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        switch (extension) {
          case "gz" -> new GZIPOutputStream(bytes);
          case "zst" -> new ZstdOutputStream(bytes);
          case "snappy" -> new SnappyFramedOutputStream(bytes);
          default -> new ZipOutputStream(bytes);
        }) {
      if (out instanceof ZipOutputStream zip) {
        zip.putNextEntry(new ZipEntry("export/a.csv"));
      }
      out.write(CLEAN.getBytes(UTF_8));
    }
    write("a.csv." + extension, bytes.toByteArray());
    assertThat(read()).isEqualTo(TABLE);
    write("a.csv." + extension, Arrays.copyOf(bytes.toByteArray(), 55));
    assertThat(read()).contains("the file is cut short");
  }

  @Test
  void aRecordPastTheLimitsIsRefused() throws IOException {
    write("a.csv", "id,n\n1," + "x".repeat(33 << 20));
    assertThat(read()).contains("line 2", "33,554,432 characters");
    write("a.csv", IntStream.range(0, 1601).mapToObj(each -> "c" + each).collect(joining(",")));
    assertThat(read()).contains("1,600 columns");
  }

  @ParameterizedTest
  @CsvSource({
    "a/1.csv, 1",
    "a, 1 2 3",
    "a/, 1 2 3",
    "a/*.csv, 1 2",
    "./a/?.csv, 1 2",
    "**/*.csv, 1 2 3 4",
    "a*/*.csv, 1 2 4",
    "a/_old/, 5"
  })
  void aPatternChoosesTheFiles(String pattern, String ids) throws IOException {
    int id = 0;
    for (String name : List.of("a/1.csv", "a/2.CSV", "a/b/3.csv", "ab/4.csv", "a/_old/5.csv")) {
      write(name, "id\n" + ++id);
    }
    config.put("source.path", pattern);
    assertThat(read().lines().skip(1).sorted().collect(joining(" "))).isEqualTo(ids);
  }

  @ParameterizedTest
  @ValueSource(strings = {"../a.csv", "a/../../b", "/etc/*", "..\\a.csv", "s3://other/a.csv"})
  void aPatternCannotLeaveItsFolder(String pattern) {
    assertThatThrownBy(() -> FilePattern.parse(pattern))
        .hasMessageContaining("beneath connection.url");
  }

  @Test
  void inIncrementalModeTheNewestFileHasARow() throws IOException {
    config.putAll(Map.of("mode", "incremental", "key.columns", "id"));
    write("b.csv", "id,n\n1,old\n2,old\n");
    Files.setLastModifiedTime(folder.resolve("b.csv"), FileTime.fromMillis(0));
    write("a.jsonl", "{\"id\": 1, \"n\": \"new\"}");
    assertThat(read())
        .isEqualTo("id:INT64 n:STRING _source_file:STRING\n2|old|b.csv\n1|new|a.jsonl");
  }
}
