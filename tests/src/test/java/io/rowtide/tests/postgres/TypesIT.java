package io.rowtide.tests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every type, with its extremes, from snapshot and from log, alone and in arrays. */
class TypesIT extends PostgresCase {
  /** A type, then its values, with a bar before each. */
  private static final String BUILT_IN =
      """
      boolean | true | false
      smallint | -32768 | 32767
      integer | -2147483648 | 2147483647
      bigint | -9223372036854775808 | 9223372036854775807 | 0
      oid | 0 | 4294967295
      real | 0.1 | -0 | NaN | Infinity | -Infinity | 1e-45 | 3.4028235e38 | 7.038531e-26 | 16777216
      double precision | 0.1 | -0 | NaN | Infinity | -Infinity | 5e-324 | 1.7976931348623157e308 | 2e23
      numeric | 0 | 0.000 | -1.50 | NaN | Infinity | -Infinity | 1e400 | 1e-400 | 0.1234567890123456789012345
      numeric(20,4) | 0 | -9999999999999999.9999 | 0.0001 | NaN | 99999999999999.9999
      numeric(5) | 0 | -99999
      money | 0 | -92233720368547758.08 | 1234.5
      text |  | NULL | null | \\N | a\\b "c" {d,e} | 😀 é 中 | __debezium_unavailable_value
      character varying(5) |  | abcde
      character(5) |  | ab
      bpchar | ab
      "char" | a | \\
      name | pg_class
      bytea |  | \\x00ff5c0a
      date | 2024-02-29 | 0002-01-01 | 0001-12-31 BC | 4713-01-01 BC | 5874897-12-31 | 1582-10-10 | infinity | -infinity
      time | 00:00 | 23:59:59.999999 | 24:00 | 01:02:03.5
      time(2) | 12:00:00.12
      timetz | 12:00Z | 00:00+15:59 | 24:00-15:59 | 01:02:03.000004+05:30:15 | 23:00-07
      timestamp | 2024-03-10 02:30 | 1969-12-31 23:59:59.999999 | 0002-01-01 | 4713-01-01 00:00:00.5 BC | 294276-12-31 23:59:59.999999 | 294247-01-10 04:00:54.775807 | 294247-01-10 04:00:54.775808 | infinity | -infinity
      timestamp(0) | 2024-11-03 01:30
      timestamptz | 2024-03-10 02:30-07 | 1883-01-01 00:00:00.01+00:19:32 | 0002-01-01Z | 0001-01-01 00:00+01 | 4713-01-01 00:00Z BC | 10000-01-01Z | 294276-12-31 23:59:59.999999Z | infinity | -infinity
      timestamptz(3) | 2024-01-01 00:00:00.001Z
      interval | 0 | 1 year -2 mons 3 days -04:05:06.000007 | -178000000 years | 100000 hours | -0.000001 seconds
      interval day to second(2) | 1 day 00:00:01.25
      interval year | 3
      uuid | 00000000-0000-0000-0000-000000000000 | ffffffff-ffff-ffff-ffff-ffffffffffff
      json | {"a":  1, "a": "\\u0000"} | null | 1e400
      jsonb | {"b": [1.50, null], "a": "é"} | null
      jsonpath | $.a[*] ? (@ > 2)
      xml | <a b="c">d</a> | text <b/>
      bit | 0
      bit(12) | 000100000010
      bit varying(70) |  | 101
      inet | 10.0.0.1/8 | ::1
      cidr | 10.0.0.0/8
      macaddr | 08:00:2b:01:02:03
      macaddr8 | 08:00:2b:01:02:03:04:05
      point | (0.1,-0) | (NaN,Infinity)
      line | {1,2,3}
      lseg | [(0,0),(1,1)]
      box | (1,1),(0,0)
      path | [(0,0),(1,1)] | ((0,0),(1,1),(2,0))
      polygon | ((0,0),(1,1),(2,0))
      circle | <(0,0),0.1>
      tsvector | a:1 'b c':2A
      tsquery | a & !b
      int4range | empty | [1,5)
      int8range | (,)
      numrange | (1.50,2]
      daterange | [2024-01-01,infinity)
      tsrange | [2024-01-01 00:00:00.5,)
      tstzrange | [2024-03-10 02:30-07,2025-01-01Z)
      int4multirange | {} | {[1,2),[5,9)}
      int8multirange | {[1,2)}
      nummultirange | {[1.0,2)}
      datemultirange | {[2024-01-01,2024-02-01)}
      tsmultirange | {[2024-01-01,)}
      tstzmultirange | {[2024-01-01Z,)}
      pg_lsn | FFFFFFFF/FFFFFFFF
      pg_snapshot | 10:20:10,14
      txid_snapshot | 10:20:10,14
      xid | 4294967295
      xid8 | 18446744073709551615
      cid | 7
      tid | (4294967295,65535)
      """;

  /** These are text in the mirror, or their domain's base type. */
  private static final String OTHERS =
      """
      mood | sad | a,b
      pair | (1,"a ""b"" c") | (,)
      price | 1.50 | NaN
      cheap | 0.10
      numbers | {1,2} | {{1},{2}}
      floats | [0.1,2)
      citext | MiXed
      hstore | "a"=>"1", "b"=>NULL
      ltree | a.b.c
      regclass | pg_class
      regtype | integer
      int2vector | 1 2
      oidvector | 1 2
      """;

  private final List<String> tables = new ArrayList<>();
  private final List<Runnable> inserts = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(strings = {Pipeline.FAST_CONVERTER, Pipeline.STOCK_CONVERTER})
  void everyValueIsExactAndTheSameFromSnapshotAndLog(String converter) {
    source.execute(
        "CREATE EXTENSION citext; CREATE EXTENSION hstore; CREATE EXTENSION ltree",
        "CREATE TYPE mood AS ENUM ('sad', 'a,b'); CREATE TYPE pair AS (a int, b text)",
        "CREATE DOMAIN price AS numeric(6, 2); CREATE DOMAIN cheap AS price; CREATE DOMAIN numbers AS int[]",
        "CREATE TYPE floats AS RANGE (subtype = float8)");
    for (Database side : List.of(source, target)) {
      side.execute(
          ("ALTER DATABASE %1$s SET DateStyle = 'German'; ALTER DATABASE %1$s SET extra_float_digits = -5;"
                  + "ALTER DATABASE %1$s SET IntervalStyle = 'sql_standard'; ALTER DATABASE %1$s SET bytea_output = 'escape'")
              .formatted(side.name()));
    }
    long version = source.number("SHOW server_version_num");
    String newer =
        (version >= 150_000 ? "numeric(2,-3) | 0 | -99000\nnumeric(3,5) | 0.00999\n" : "")
            + (version >= 170_000 ? "interval(6) | infinity | -infinity\n" : "");
    define("built_in", BUILT_IN + newer);
    define("others", OTHERS);
    defineOddities();
    inserts.forEach(Runnable::run);
    String[] names = tables.toArray(String[]::new);

    pipeline.converters(converter, converter).start().awaitMirrored(names);
    tables.forEach(table -> source.execute("TRUNCATE " + table));
    inserts.forEach(Runnable::run);
    pipeline.await(
        "the logged rows",
        () ->
            tables.stream()
                .allMatch(
                    table ->
                        target.column("SELECT DISTINCT _op FROM " + table).equals(List.of("I"))));
    pipeline.awaitMirrored(names);

    for (String table : tables) {
      assertThat(cells(table, "c")).isEqualTo(cells(table, "r"));
    }
    assertThat(columnTypes(target)).containsAll(columnTypes(source));
  }

  /** One table with a column and an array column for each type; row n holds the nth values. */
  private void define(String table, String types) {
    List<String[]> lines = types.lines().map(line -> line.split(" \\| ", -1)).toList();
    StringBuilder columns = new StringBuilder("id int PRIMARY KEY");
    for (int i = 0; i < lines.size(); i++) {
      columns.append(", c%1$d %2$s, a%1$d %2$s[]".formatted(i, lines.get(i)[0]));
    }
    source.execute("CREATE TABLE %s (%s)".formatted(table, columns));
    tables.add(table);
    for (int row = 1; row <= 11; row++) {
      StringBuilder values = new StringBuilder().append(row);
      for (String[] line : lines) {
        String value =
            row < line.length ? "'%s'::%s".formatted(line[row].replace("'", "''"), line[0]) : null;
        values.append(
            value == null
                ? ", NULL, NULL"
                : ", %1$s, ARRAY[%1$s, NULL::%2$s, %1$s]".formatted(value, line[0]));
      }
      inserts.add(() -> source.execute("INSERT INTO %s VALUES (%s)".formatted(table, values)));
    }
  }

  private void defineOddities() {
    source.execute("CREATE TABLE odd (id int PRIMARY KEY, ints int[], texts text[], v text)");
    tables.add("odd");
    inserts.add(
        () ->
            source.execute(
                """
                INSERT INTO odd VALUES (1, '{}', '{}', E'\\b\\f\\n\\r\\t\\013\\001\\\\.'),
                  (2, '{{7,NULL},{8,9}}', '{{a},{"}"}}', E'\\\\.'), (3, '[0:1]={1,2}', ARRAY[E'\\n\\t', ' ', '{'], ' '),
                  (4, '{NULL}', '{NULL,"NULL"}', U&'\\FEFF\\FFFD\\2028')"""));
  }

  private List<String> cells(String table, String op) {
    return events(table).stream()
        .filter(event -> event.path("op").asText().equals(op))
        .map(event -> event.path("after") + " " + event.path("literals"))
        .toList();
  }

  private static List<String> columnTypes(Database database) {
    return database.column(
        "SELECT attname || ' ' || format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'built_in'::regclass");
  }
}
