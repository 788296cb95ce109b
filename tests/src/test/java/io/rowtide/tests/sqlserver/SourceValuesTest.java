package io.rowtide.tests.sqlserver;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Op;
import io.rowtide.tests.sqlserver.standin.StandIn;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every type, under awkward names, by every method, on the stand-in. */
class SourceValuesTest {
  private static final String SCHEMA = "we]ird 'schema";
  private static final String TABLE = "order?--/*é]";
  private static final String QUOTED = "[we]]ird 'schema].[order?--/*é]]]";

  /**
   * A type; its declaration in events; a value; and that value's cell. Those before xml can be
   * keys.
   */
  private static final List<List<String>> SAMPLES =
      """
      bit | bit | 1 | true
      tinyint | tinyint | 255 | 255
      bigint | bigint | -9223372036854775808 | -9223372036854775808
      real | real | 0.1 | 0.1
      float | float | 0.30000000000000004 | 0.30000000000000004
      decimal(38,10) | decimal(38,10) | -1234567890123456789012345678.0000000001 | -1234567890123456789012345678.0000000001
      money | money | 922337203685477.5807 | 922337203685477.5807
      varchar(9) | varchar(9) | 'a,b%2C ' | a,b%2C\s
      nvarchar(2) | nvarchar(2) | N'😀' | 😀
      varbinary(3) | varbinary(3) | 0x2c0000 | 2c0000
      hierarchyid | hierarchyid | 0x58 | 58
      uniqueidentifier | uniqueidentifier | '6F9619FF-8B86-D011-B42D-00C04FC964FF' | 6f9619ff-8b86-d011-b42d-00c04fc964ff
      date | date | '0001-01-01' | -719162
      time(3) | time(3) | '00:00:01.5' | 1500000
      time(7) | time(7) | '23:59:59.9999999' | 86399999999900
      datetime | datetime | '1753-01-01 00:00:00.003' | -6847804799997000
      datetime2(6) | datetime2(6) | '9999-12-31 23:59:59.999999' | 253402300799999999
      datetime2(7) | datetime2(7) | '1969-12-31 23:59:59.9999999' | -100
      datetime2(7) | datetime2(7) | '9999-12-31 23:59:59.9999999' | 9999-12-31 23:59:59.9999999
      datetimeoffset(7) | datetimeoffset(7) | '2024-03-10 02:30:00.0000001-07:30' | 2024-03-10T02:30:00.0000001-07:30
      xml | xml | '<a/>' | <a/>
      timestamp | binary(8) | 0x00000000000007d1 | 00000000000007d1
      nvarchar(max) | nvarchar(max) | '' |\s
      text | text | 'old' | old
      image | image | 0x00 | 00
      """
          .lines()
          .map(line -> List.of(line.split(" \\| ", -1)))
          .toList();

  private static final int KEYS = 20;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"log", "trigger", "query"})
  void isReadPagedUpdatedAndDeletedExactly(String method) throws Exception {
    try (StandIn server = new StandIn("my]db");
        Rig<?> rig =
            switch (method) {
              case "log" -> Rig.log(server).set("snapshot.chunk.rows", 1);
              case "trigger" ->
                  Rig.trigger(server)
                      .set("snapshot.chunk.rows", 1)
                      .set("allow.output.errors", true)
                      .set("shadow.schema", SCHEMA);
              default ->
                  Rig.query(server, folder)
                      .set("mode", "compare")
                      .set("batch.rows", 1)
                      .set("compare.interval.ms", 20);
            }) {
      Stream<String> columns =
          IntStream.range(0, SAMPLES.size())
              .mapToObj(
                  i ->
                      "c] '?%s | %s%s".formatted(i, SAMPLES.get(i).get(0), i < KEYS ? " KEY" : ""));
      server.createTable(
          SCHEMA,
          TABLE,
          Stream.concat(columns, Stream.of("select | int KEY DESC", "n | int"))
              .toArray(String[]::new));
      server.enableCapture(TABLE, "it's]");
      String values = SAMPLES.stream().map(sample -> sample.get(2)).collect(joining(", "));
      server.commit(
          "INSERT INTO %1$s VALUES (%2$s, 1, 0), (%2$s, 2, 0), (%2$s, 3, 0)"
              .formatted(QUOTED, values));
      assertThat(rig.validate()).isEmpty();
      rig.start().until(() -> rig.events().size() == 3);
      server.commit(
          "UPDATE %s SET n = 1 WHERE [select] = 1".formatted(QUOTED),
          "DELETE FROM %s WHERE [select] = 2".formatted(QUOTED));
      rig.until(() -> rig.events().size() == 5);

      assertThat(rig.events(Op.SNAPSHOT))
          .map(change -> change.row().cell(SAMPLES.size()))
          .containsExactly(3, 2, 1);
      assertThat(rig.mirror(TABLE))
          .hasSize(2)
          .allSatisfy(
              row ->
                  assertThat(row.subList(0, SAMPLES.size()))
                      .map(
                          cell ->
                              cell instanceof Literal literal ? literal.text() : cell.toString())
                      .isEqualTo(SAMPLES.stream().map(sample -> sample.get(3)).toList()));
      assertThat(rig.events(Op.UPDATE).get(0).shape().columns().subList(0, SAMPLES.size()))
          .map(column -> column.type().sourceType().declaration())
          .isEqualTo(SAMPLES.stream().map(sample -> sample.get(1)).toList());
      assertThat(server.statements())
          .hasSizeGreaterThan(10)
          .allSatisfy(sql -> assertThat(TSql.parses(corrupted(sql))).as(corrupted(sql)).isFalse());
    }
  }

  /** With a name's bracket not doubled; or if it has none, a parenthesis or a word lost. */
  private static String corrupted(String sql) {
    return sql.contains("]]ird")
        ? sql.replace("]]ird", "]ird")
        : sql.contains("(") ? sql.replaceFirst("\\(", " ") : sql.replaceFirst("\\w+ ", ", ");
  }
}
