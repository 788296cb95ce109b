package io.rowtide.tests.interop;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** A table with an id, a counter n, and a column for each entry: a type, a bar and a value. */
record Samples(String table, List<String> entries) {
  private static final String LONG = "repeat('x', 9000)";

  static final Samples POSTGRES =
      of(
          "kinds",
          """
          boolean|true; smallint|-32768; bigint|9223372036854775807; real|1.1; float8|-1e300; oid|4
          numeric(12,2)|-0.01; numeric|1.5; char(3)|'a'; varchar(9)|'é😀'; bytea|'\\x00ff'
          json|'{"b":1,  "a":2}'; jsonb|'{"b":1,"a":2}'; xml|'<a/>'; mood|'ok'; mood[]|'{ok}'
          uuid|'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'; ltree|'a.b'; tsvector|'a b'; inet|'192.0.2.1'
          int4range|'[1,4)'; date|'0044-03-15 BC'; date|'infinity'; date|'-infinity'
          time|'24:00:00'; time(3)|'01:02:03.5'; timetz|'01:02:03.000004+00'
          timestamp|'2024-03-10 02:30:00.000001'; timestamp|'infinity'; timestamp|'-infinity'
          timestamp(3)|'1969-12-31 23:59:59.999'; timestamp(3)|'infinity'; timestamp(3)|'-infinity'
          timestamptz|'12000-01-01 10:00:00.5+02'; timestamptz|'0044-03-15 BC'; timestamptz|'-infinity'
          interval|'-100:02:03.000004'; bit(12)|'000100000010'; bit(12)|'000000000000'
          point|'(1.5,2)'; circle|'<(1,2),3>'; line|'{1,2,3}'; box|'(1,2),(3,4)'; lseg|'(1,2),(3,4)'
          path|'[(1,2),(3,4)]'; path|'((1,2),(3,4),(0,0.5))'; polygon|'((1,2),(3,4),(5,0))'
          int[]|'{1,NULL}'; date[]|'{2020-01-01}'; timestamp(3)[]|'{2020-01-01}'; numeric[]|'{1.5}'
          bytea[]|'{ab}'; int DEFAULT 9|NULL; int DEFAULT 9|9; text NOT NULL DEFAULT 'a'|'b'""");

  /** Each value is too large to be logged unless it changes. */
  static final Samples TOASTED =
      of(
          "toasted",
          """
          text|@; bytea|@::bytea; jsonb|to_jsonb(@); xml|@::xml; hstore|hstore('a', @)
          text[]|ARRAY[@]; bytea[]|ARRAY[@::bytea]; jsonb[]|ARRAY[to_jsonb(@)]
          int[]|array_fill(1, '{3000}'); bigint[]|array_fill(1, '{3000}')
          date[]|array_fill(current_date, '{3000}'); uuid[]|array_fill(gen_random_uuid(), '{3000}')"""
              .replace("@", LONG));

  static final Samples MYSQL =
      of(
          "kinds",
          """
          tinyint(1)|5; tinyint unsigned|255; int unsigned|4294967295; bigint|-9223372036854775808
          decimal(12,2)|-0.01; float|1.1; double|-1e300; bit(1)|1; bit(12)|258; bit(12)|0
          bit(64)|18446744073709551615; year|2020; date|'1000-01-01'; time|'-700:00:00'
          time(6)|'-00:00:03.000007'; datetime|'1969-12-31 23:59:59'; datetime(6)|'2020-01-01 10:00:00.000001'
          timestamp(3) NULL|'2020-01-01 10:00'; enum('a','b')|'b'; set('a','b')|'a,b'; json|'{"a": [1]}'
          varchar(9)|'é😀'; binary(3)|x'AB0000'; blob|x'00FF'; int DEFAULT 9|NULL; int DEFAULT 9|9
          point|ST_GeomFromText('POINT(1 2)', 4326); geometry|ST_GeomFromText('LINESTRING(1 2,3 4)')""");

  private static Samples of(String table, String entries) {
    return new Samples(table, List.of(entries.split("; |\n")));
  }

  String create() {
    return IntStream.range(0, entries.size())
        .mapToObj(i -> "c" + i + " " + entries.get(i).split("\\|", 2)[0])
        .collect(joining(", ", "CREATE TABLE " + table + " (id int PRIMARY KEY, n int, ", ")"));
  }

  /** PostgreSQL would otherwise compress the values until they fit in their row. */
  String uncompress() {
    return IntStream.range(0, entries.size())
        .mapToObj(i -> "ALTER c" + i + " SET STORAGE EXTERNAL")
        .collect(joining(", ", "ALTER TABLE " + table + " ", ""));
  }

  /** The {@code column.types} for a target that has no infinite dates. */
  String infinitiesAsText() {
    return IntStream.range(0, entries.size())
        .filter(i -> entries.get(i).contains("infinity"))
        .mapToObj(i -> "c" + i + ":text")
        .collect(joining(", "));
  }

  String insert(int id) {
    return entries.stream()
        .map(entry -> entry.split("\\|", 2)[1])
        .collect(joining(", ", "INSERT INTO %s VALUES (%s, 0, ".formatted(table, id), ")"));
  }
}
