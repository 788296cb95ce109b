package io.rowtide.tests.generic;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Each database's types arrive exactly, or are refused with a cast that then works. */
@ParameterizedClass
@MethodSource("io.rowtide.tests.generic.GenericKind#tested")
class GenericTypesIT extends GenericCase {
  /** A line has a type and its values. The worker's zone skips 02:30 on that day. */
  private static final String COMMON =
      """
      BOOLEAN | TRUE | FALSE
      SMALLINT | -32768 | 32767
      INTEGER | -2147483648 | 2147483647
      BIGINT | -9223372036854775807 | 9223372036854775807
      DECIMAL(12,2) | -9999999999.99 | 0.1 | 7
      DOUBLE PRECISION | 0.1 | -1.5e300
      VARCHAR(9) | '' | ' é😀\\ ' | '01234' | '\uFFFD'
      DATE | '1582-10-10' | '9999-12-31' | '0001-01-01'
      TIMESTAMP | '2024-03-10 02:30:00' | '1500-01-01 00:00:00' | '9999-12-31 23:59:59.999'
      """;

  private static final Map<GenericKind, String> OWN =
      Map.of(
          GenericKind.SQLITE,
          """
          TINYINT | 9223372036854775807
          REAL | 0.30000000000000004 | 9e999 | 5
          NUMERIC | 12345678901234567 | 1e20 | 0.000001 | 0.30000000000000004
          VARCHAR(2) | 'longer than it says'
          BLOB | X'00ff' | X''
          DATETIME | '2024-01-01T10:00:00.123456Z' | '2024-01-01 10:00' | '2024-01-01' | '2024-01-01 10:00:00+00:00'
          UUID | 'no uuid' | '123'
          """,
          GenericKind.DUCKDB,
          """
          TINYINT | -128
          UTINYINT | 255
          USMALLINT | 65535
          UINTEGER | 4294967295
          UBIGINT | 18446744073709551615
          HUGEINT | -170141183460469231731687303715884105727
          UHUGEINT | 340282366920938463463374607431768211455
          DECIMAL(38,10) | 9999999999999999999999999999.9999999999
          FLOAT | 0.1 | 'nan' | '-inf'
          BLOB | '\\x00\\xFF' | ''
          UUID | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'
          JSON | '{"a": [1, 2.50]}'
          ENUM('sad', 'glad') | 'glad'
          DATE | 'infinity' | '0044-03-15 (BC)'
          TIME | '23:59:59.999999' | '24:00:00'
          TIMESTAMP | '-infinity' | '12345-01-01 00:00:00.000001'
          TIMESTAMPTZ | '2024-03-10 02:30:00.000001-07' | 'infinity'
          TIMESTAMP_NS | '2024-03-10 02:30:00.123456789'
          """,
          GenericKind.H2,
          """
          TINYINT | -128
          NUMERIC(50,20) | 123456789012345678901234567890.12345678901234567891
          DECFLOAT | 1.5e40 | 0.001
          REAL | 0.1 | 'NaN'
          CHAR(4) | 'ab'
          CLOB | 'long'
          VARBINARY(4) | X'00ff' | X''
          BLOB | X'00ff'
          UUID | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'
          JSON | JSON '{"a":[1,2]}'
          ENUM('sad', 'glad') | 'glad'
          TIME(6) | '23:59:59.999999'
          TIME(9) | '23:59:59.999999999'
          TIMESTAMP(9) | '2024-03-10 02:30:00.123456789'
          TIMESTAMP(9) WITH TIME ZONE | '2024-03-10 02:30:00.123456789+05:30'
          """,
          GenericKind.FIREBIRD,
          """
          NUMERIC(18,4) | 99999999999999.9999
          FLOAT | 0.1
          CHAR(4) | 'ab'
          BLOB SUB_TYPE TEXT | 'long é'
          TIME | '23:59:59.9999'
          TIMESTAMP | '2024-03-10 02:30:00.0001'
          """);

  GenericTypesIT(GenericKind kind) {
    super(kind);
  }

  @Test
  void everyTypeArrivesExactly() {
    List<String[]> types =
        (COMMON + OWN.get(kind)).lines().map(line -> line.split(" \\| ")).toList();
    source.execute(
        IntStream.range(0, types.size())
            .mapToObj(column -> "C%d %s".formatted(column, types.get(column)[0]))
            .collect(joining(", ", "CREATE TABLE SAMPLES (ID INT NOT NULL PRIMARY KEY, ", ")")));
    for (int row : List.of(1, 2, 3, 4, 5)) {
      source.execute(
          types.stream()
              .map(type -> row < type.length ? type[row] : "NULL")
              .collect(joining(", ", "INSERT INTO SAMPLES VALUES (" + row + ", ", ")")));
    }

    pipeline.start().awaitMirrored("SAMPLES");
    assertVerified();
  }

  @Tag("long")
  @Test
  void whatCannotBeReadExactlyIsRefusedWithACastThatWorks() {
    String[] typeValueAndText =
        switch (kind) {
          case SQLITE -> new String[] {"", "1.5", "1.5"};
          case DUCKDB -> new String[] {"STRUCT(\"a\" INT[])", "{'a': [1, 2]}", "{\"a\":[1,2]}"};
          case H2 -> new String[] {"INTERVAL DAY", "INTERVAL '3' DAY", "INTERVAL '3' DAY"};
          // It holds more digits than it declares, which shows only when the row is read.
          case FIREBIRD -> new String[] {"NUMERIC(4,2)", "300.25", "300.25"};
        };
    run("CREATE TABLE t (id INT NOT NULL PRIMARY KEY, odd %s)".formatted(typeValueAndText[0]));
    insert("t", "1, " + typeValueAndText[1]);
    String refusal;
    if (kind == GenericKind.FIREBIRD) {
      pipeline.start();
      refusal = capture.awaitHeldTables();
    } else {
      refusal = problemOn("tables");
    }

    assertThat(refusal).contains("column odd", of("t", "key.columns"));
    Matcher query = Pattern.compile("SELECT .*CAST.* FROM [\"\\w.]*\"").matcher(refusal);
    assertThat(query.find()).as(refusal).isTrue();
    capture.set(of("t", "query"), query.group()).set(of("t", "key.columns"), "id");
    pipeline.start();
    awaitColumn("SELECT odd FROM t", typeValueAndText[2]);
  }
}
