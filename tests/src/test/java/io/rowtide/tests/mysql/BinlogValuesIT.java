package io.rowtide.tests.mysql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtide.tests.fixture.TopicRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The binlog's bytes and a query's text are decoded apart, and must give the same events. */
@ParameterizedClass
@EnumSource(Flavor.class)
class BinlogValuesIT extends BinlogCase {
  /** A type, then values in SQL, with a bar before each. An arrow gives the event's JSON. */
  private static final String COMMON =
      """
      year | 0 -> 0 | 1901 | 2155 -> 2155
      tinyint unsigned | 255 -> 255
      tinyint(1) | 5 -> 5 | -128
      smallint unsigned | 65535 -> 65535
      smallint | -32768 -> -32768
      mediumint | -8388608 -> -8388608 | 8388607
      mediumint unsigned | 16777215
      int(5) unsigned zerofill | 4294967295 -> 4294967295 | 7 -> 7
      int | -2147483648
      bigint | -9223372036854775808 | 9223372036854775807
      bigint unsigned | 18446744073709551615 -> "AP//////////" | 0
      decimal(65,30) | -99999999999999999999999999999999999.999999999999999999999999999999 | 1e-30 | 0
      decimal(18,9) | -999999999.999999999 | 0.000000001
      decimal(4,4) | -0.0001 | 0.9999
      decimal(10,0) unsigned | 9999999999
      float | 0.1 -> 0.1 | 3.402823e38 | 16777216 | 1.2345678 | -0e0
      float(7,2) | 12345.67
      double | 0.1 | 1.7976931348623157e308 | 5e-324 | 2e23 | -0e0
      bit(1) | 0 -> false | 1 -> true
      bit(12) | 258 -> 258
      bit(64) | 18446744073709551615 | 0
      binary(3) | x'AB0000' -> "qwAA" | ''
      binary(16) | x'01'
      varbinary(300) | '' | x'00FF00'
      tinyblob | x'00'
      longblob | repeat(x'FF', 70000)
      geometry | ST_GeomFromText('LINESTRING(0 0,1 1)')
      point | ST_GeomFromText('POINT(1 2)', 4326)
      varchar(9) character set latin1 | '€ñ' -> "€ñ" | x'818D'
      varchar(9) | '😀 ' -> "😀 " | '' | x'EFBFBD'
      char(100) | 'a  ' -> "a" | repeat('😀', 100)
      char(3) character set utf8mb3 | 'é'
      text character set cp1251 | 'Жук' -> "Жук"
      tinytext character set sjis | '表\\\\~' -> "表\\\\~" | 'plain'
      mediumtext character set utf16 | '😀'
      char(2) character set utf32 | '😀' | 'a'
      char(2) character set ucs2 | 'é'
      longtext character set gbk | '中文'
      enum('lo','a,b','é') character set latin1 | 'a,b' -> "a,b" | 'é' -> "é" | 'none' -> ""
      enum('it''s','unsigned') | 1
      set(SIXTY_FOUR) | 'm0,m63' -> "m0,m63" | '' | 18446744073709551615
      date | '0000-00-00' | '2023-00-09' | '2023-02-30' | '1582-10-10' -> -141432 | '0000-01-01' | '9999-12-31'
      time | '-838:59:59' | '838:59:59' -> 3020399000000 | '-00:00:01'
      time(1) | '-00:00:00.1' -> -100000 | '-01:02:03.9'
      time(3) | '-00:00:01.001' -> -1001000
      time(6) | '-00:00:03.000007' -> -3000007 | '700:00:00'
      datetime | '0000-00-00' | '2024-03-10 02:30:00' -> 1710037800000000 | '0001-01-01'
      datetime(2) | '2023-00-09 01:02:03.45' | '9999-12-31 23:59:59.99'
      datetime(6) | '1969-12-31 23:59:59.999999' -> -1
      timestamp null | '0000-00-00' | '1970-01-01 09:00:01' -> "1970-01-01T00:00:01Z" | '2024-01-01 09:00:00'
      timestamp(4) null | '0000-00-00' | '2038-01-19 12:14:07.9990' -> "2038-01-19T03:14:07.999Z"
      """;

  private static final String MYSQL =
      """
      json | 'null' -> "null" | '{"b": [1, -40000, 70000, 4294967295, 18446744073709551615, -9223372036854775808, true, {}], "": "é\\\\n\\\\"\\\\u0001\\\\u007f/"}' | JSON_OBJECT('k', repeat('x', 70000), 'l', JSON_ARRAY(1, 70000, -70000, NULL))
      json | '[0.0, -0.0, 1.0, 0.1, 2e23, 1e14, 1e15, 123456789012345678e0, 1234567890123456.7, 1e-7, 1e-15, 1.5e-16, 5e-324, 1.7976931348623157e308, 0.30000000000000004, 1.2345678901234567e-14]'
      json | JSON_ARRAY(CAST(-1.50 AS decimal(9,2)), DATE '2024-01-02', TIME '-100:02:03.5', TIMESTAMP '2024-01-02 03:04:05', x'CAFE', CAST(repeat('x', 100) AS binary))
      """;

  private static final String MARIADB =
      """
      json | '{"a":  1}' -> "{\\"a\\":  1}"
      uuid | '123e4567-e89b-12d3-a456-426655440000' -> "123e4567-e89b-12d3-a456-426655440000" | '00000000-0000-0000-0000-000000000000' | '018f3c2e-7b1a-7c3d-8e4f-5a6b7c8d9e00'
      inet6 | '::' | '::1' | '2001:db8:0:1:0:0:0:0' | '::ffff:10.0.0.1' | '::10.0.0.1' | '1:0:3:4:5:6:7:8' | '1:2:3:4:5:6:7:8'
      inet4 | '10.0.0.0' -> "10.0.0.0"
      varchar(5) collate utf8mb4_uca1400_ai_ci | 'é'
      """;

  BinlogValuesIT(Flavor flavor) {
    super(flavor, flavor.shared());
  }

  @Test
  void logAndSnapshotGiveTheSameRightValues() {
    String members = IntStream.range(0, 64).mapToObj(i -> "'m" + i + "'").collect(joining(","));
    boolean vectors = flavor == Flavor.MYSQL && !source.value("SELECT VERSION()").startsWith("8.");
    String types =
        (vectors ? "vector(2) | STRING_TO_VECTOR('[1,2]')\n" : "")
            + COMMON
            + flavor.pick(MYSQL, MARIADB);
    List<String[]> lines =
        types.replace("SIXTY_FOUR", members).lines().map(line -> line.split(" \\| ", -1)).toList();
    source.execute(
        IntStream.range(0, lines.size())
            .mapToObj(i -> "c" + i + " " + lines.get(i)[0])
            .collect(joining(", ", "CREATE TABLE t (id int PRIMARY KEY, ", ")")));
    int rows = lines.stream().mapToInt(line -> line.length).max().orElseThrow();
    insert(lines, rows, 0);
    capture.start();
    pipeline.awaitRecords("t", rows);
    insert(lines, rows, 100);

    List<TopicRecord> records = pipeline.awaitRecords("t", 2 * rows);

    assertThat(records.get(rows).valueSchema()).isEqualTo(records.get(0).valueSchema());
    List<String> wrong = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      JsonNode readEvent = records.get(row).value();
      JsonNode loggedEvent = records.get(rows + row).value();
      for (int i = 0; i < lines.size(); i++) {
        String read = cell(readEvent, i);
        String logged = cell(loggedEvent, i);
        String[] given =
            row + 1 < lines.get(i).length
                ? lines.get(i)[row + 1].split(" -> ", -1)
                : new String[] {"", "null"};
        if (!read.equals(logged)
            || (given.length > 1 ? !read.equals(given[1]) : read.equals("null"))) {
          wrong.add("%s: read %.400s, logged %.400s".formatted(lines.get(i)[0], read, logged));
        }
      }
    }
    assertThat(wrong).isEmpty();
  }

  @Test
  void chunksFollowTheServersOrderOfEveryKindOfKey() {
    Map<String, String> keys = new LinkedHashMap<>();
    keys.put("enum('z','m','a')", "'z' | 'm' | 'a'");
    keys.put("set('z','a')", "'' | 'z' | 'a' | 'z,a'");
    keys.put("varchar(9) character set latin1", "'ant' | 'Bee' | 'cat' | 'é' | 'it''s\\\\'");
    keys.put(
        "bigint unsigned", "18446744073709551613 | 18446744073709551614 | 18446744073709551615");
    keys.put("decimal(40,20)", "1 | 1.00000000000000000001 | 1.00000000000000000002");
    keys.put("float", "0.1 | 0.2 | 0.3 | 1e-30");
    keys.put("binary(3)", "x'AB0000' | x'AB0001' | x'00' | x'FF'");
    keys.put("bit(9)", "0 | 49 | 50 | 300");
    keys.put("year", "0 | 1999 | 2001");
    keys.put("date", "'0000-00-00' | '2023-00-09' | '2023-02-30' | '2023-03-01'");
    keys.put("time(6)", "'-01:00:00' | '-00:00:00.000001' | '99:00:00' | '100:00:00'");
    keys.put(
        "timestamp(6)",
        "'0000-00-00' | '2024-11-03 01:30:00.000001' | '2024-11-03 01:30:00.000002'");
    keys.put(
        flavor.pick("char(36)", "uuid"),
        "'ffffffff-0000-1000-8000-000000000001' | '00000000-0000-1000-8000-000000000002' | '11111111-0000-4000-8000-000000000000'");
    List<String> types = List.copyOf(keys.keySet());
    for (int i = 0; i < types.size(); i++) {
      inSession(
          "SET sql_mode = 'ALLOW_INVALID_DATES'",
          "CREATE TABLE k%d (a int, id %s, PRIMARY KEY (id, a %s))"
              .formatted(i, types.get(i), i % 2 == 0 ? "DESC" : ""),
          "INSERT INTO k%d VALUES (1, %s)"
              .formatted(i, keys.get(types.get(i)).replace(" | ", "), (1, ")),
          "INSERT INTO k%1$d SELECT 2, id FROM k%1$d".formatted(i));
    }
    source.execute(
        "CREATE TABLE down (a int, id enum('z','m','a'), PRIMARY KEY (id DESC, a))",
        "INSERT INTO down SELECT * FROM k0");
    capture.set("snapshot.chunk.rows", 1).start();
    awaitSettled();

    assertThat(IntStream.range(0, types.size()).boxed())
        .filteredOn(i -> events("k" + i).size() != source.number("SELECT count(*) FROM k" + i))
        .map(types::get)
        .isEmpty();
    assertThat(events("down")).hasSize(6);
  }

  private void insert(List<String[]> lines, int rows, int firstId) {
    for (int row = 1; row <= rows; row++) {
      StringBuilder values = new StringBuilder().append(firstId + row);
      for (String[] line : lines) {
        String value = row < line.length ? line[row].split(" -> ", -1)[0] : "NULL";
        values.append(", ").append(value);
      }
      inSession(
          "SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+09:00'",
          "INSERT INTO t VALUES (" + values + ")");
    }
  }

  private static String cell(JsonNode event, int column) {
    JsonNode literal = event.path("literals").path("after.c" + column);
    return literal.isMissingNode()
        ? event.path("after").path("c" + column).toString()
        : "literal " + literal;
  }
}
