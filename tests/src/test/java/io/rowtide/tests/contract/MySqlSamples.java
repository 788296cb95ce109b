package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;

import java.util.stream.IntStream;

/** The types of MySQL and MariaDB. */
final class MySqlSamples {
  private static final String SETUP = "SET sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES'";

  private static final String FITTING =
      """
      year | 0 | 1901 | 2155
      tinyint | -128 | 127
      tinyint unsigned | 0 | 255
      tinyint(1) | 0 | 1 | 5 | -128
      smallint | -32768 | 32767
      smallint unsigned | 0 | 65535
      mediumint | -8388608 | 8388607
      mediumint unsigned | 0 | 16777215
      int | -2147483648 | 2147483647
      int unsigned | 0 | 4294967295
      int(5) zerofill | 12
      bigint | -9223372036854775808 | 9223372036854775807
      bigint unsigned | 0 | 9223372036854775808 | 18446744073709551615
      decimal(12,2) | 0 | -9999999999.99 | 0.01
      decimal(38,0) | -99999999999999999999999999999999999999 | 1000000000
      decimal(30,30) | 0.000000000000000000000000000001 | -0.999999999999999999999999999999
      float | 0.1 | 16777215 | 1.1754944e-38 | 1.4e-45 | 3.402823466e38 | -3.402823466e38
      double | 0.1 | 5e-324 | 1.7976931348623157e308 | 2e23 | -0.30000000000000004e0
      bit(1) | 0 | 1
      bit(12) | 0 | 258 | 4095
      bit(32) | 4294967295
      bit(63) | 9223372036854775807
      bit(64) | 0 | 18446744073709551615
      char(5) | '' | 'ab' | '😀😀😀😀😀'
      char(255) | repeat('😀', 255)
      varchar(300) | '' | 'NULL' | 'a  ' | 'a\\\\b "c" ''d''\\t\\n\\r\\Z' | '\\\\N' | repeat('中', 300)
      varchar(10) CHARSET latin1 | '€ñ' | CONVERT(x'818D' USING latin1)
      varchar(10) CHARSET ascii | 'a~'
      varchar(10) CHARSET utf8mb3 | 'é中'
      char(4) CHARSET utf16 | '😀é'
      char(4) CHARSET utf32 | '😀é'
      varchar(10) CHARSET cp1251 | 'Жук'
      varchar(10) CHARSET sjis | '日本ｱ'
      varchar(10) CHARSET gbk | '中文'
      tinytext | '' | repeat('a', 255)
      text CHARSET latin1 | repeat('€', 22000)
      mediumtext | repeat('é', 33000)
      longtext | '😀'
      enum('lo','a,b','é','') | 'lo' | 'a,b' | 'é' | ''
      enum('ñ','€') CHARSET latin1 | '€'
      set('a','é','c') | '' | 'a' | 'a,é,c'
      set(%s) | 'm63' | 18446744073709551615
      binary(3) | x'AB0000' | x'000000' | x'202020'
      varbinary(300) | x'' | x'00FF5C0A2700'
      tinyblob | x'' | x'00'
      blob | repeat(x'FF00', 32767)
      mediumblob | repeat(x'FF00', 40000)
      longblob | x'80'
      geometry | ST_GeomFromText('POINT(1 2)', 4326) | ST_GeomFromText('GEOMETRYCOLLECTION(POINT(0.1 0))')
      point | POINT(1.5, -2)
      polygon | ST_GeomFromText('POLYGON((0 0,1 1,2 0,0 0))')
      json | '{"b": [1.5, null, true], "a": "é\\\\n😀"}' | 'null' | '[]' | '"s"' | '[18446744073709551615, -9223372036854775808, 1e308]'
      date | '0001-01-01' | '1000-01-01' | '1582-10-10' | '2024-02-29' | '9999-12-31'
      time | '00:00:00' | '24:00:00' | '838:59:59' | '-838:59:59'
      time(2) | '-00:00:00.01' | '12:00:00.12'
      time(4) | '-01:00:00.0001'
      time(6) | '-00:00:03.000007' | '700:00:00' | '838:59:58.999999'
      datetime | '1000-01-01' | '2024-03-10 02:30' | '9999-12-31 23:59:59'
      datetime(3) | '1969-12-31 23:59:59.999'
      datetime(6) | '0001-01-01 00:00:00.000001' | '1582-10-10' | '9999-12-31 23:59:59.999999'
      timestamp NULL | '1970-01-01 00:00:01' | '2024-11-03 08:30' | '2038-01-19 03:14:07'
      timestamp(6) NULL | '1970-01-01 00:00:01.000001' | '2038-01-19 03:14:07.999999'
      """
          .formatted(IntStream.range(0, 64).mapToObj(i -> "'m" + i + "'").collect(joining(",")));

  private static final String BEYOND =
      """
      decimal(65,0) | -99999999999999999999999999999999999999999999999999999999999999999 | 1
      decimal(65,30) | 99999999999999999999999999999999999.999999999999999999999999999999 | 1e-30
      varchar(10) | 'a\\0b' | 'é'
      json | '["\\\\u0000"]'
      date | '0000-00-00' | '2024-01-01'
      date | '2023-00-09' | '2023-02-00' | '2023-02-31' | '0000-01-01'
      datetime(6) | '0000-00-00' | '2023-02-30 01:02:03.000004' | '2024-01-01'
      timestamp(3) NULL | '0000-00-00' | '2024-01-01 00:00:00.5'
      """;

  static final TypeSamples OF_MYSQL = new TypeSamples(SETUP, FITTING, BEYOND);

  static final TypeSamples OF_MARIADB =
      new TypeSamples(
          SETUP,
          FITTING
              + """
              uuid | '00000000-0000-0000-0000-000000000000' | '123e4567-e89b-12d3-a456-426655440000' | 'ffffffff-ffff-ffff-ffff-ffffffffffff'
              inet4 | '0.0.0.0' | '10.0.0.0' | '255.255.255.255'
              inet6 | '::' | '2001:db8::' | '::ffff:10.0.0.1' | '1:0:0:2:0:0:0:3'
              json | '{"a":  1, "a": 2.50}'
              time(6) | '-838:59:58.999999'
              """,
          BEYOND
              + """
              decimal(38,38) | 0.99999999999999999999999999999999999999
              time(6) | '838:59:59.999999' | '-838:59:59.999999'
              """);

  private MySqlSamples() {}
}
