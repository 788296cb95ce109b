package io.rowtide.tests.contract;

/** PostgreSQL's types. */
final class PostgresSamples {
  static final TypeSamples SAMPLES =
      new TypeSamples(
          """
          CREATE TYPE mood AS ENUM ('sad', 'a,b');
          CREATE TYPE pair AS (a int, b text);
          CREATE DOMAIN price AS numeric(6, 2)
          """,
          """
          boolean | true | false
          smallint | -32768 | 32767
          integer | -2147483648 | 2147483647
          bigint | -9223372036854775808 | 9223372036854775807 | 0
          oid | 0 | 4294967295
          real | 0.1 | 1e-45 | 3.4028235e38 | -3.4028235e38 | 7.038531e-26 | 16777215
          double precision | 0.1 | 5e-324 | 1.7976931348623157e308 | 2e23 | -0.30000000000000004
          numeric | 0 | 0.000 | -1.50 | 12345678901234567890.123456
          numeric(20,4) | 0 | -9999999999999999.9999 | 0.0001
          numeric(38) | 0 | -99999999999999999999999999999999999999
          money | '0' | '-92233720368547758.08' | '1234.5'
          text | '' | 'NULL' | '\\N' | 'a\\b "c" {d,e} ''f''' | '😀 é 中' | E'\\b\\t\\n\\r\\032 ' | U&'\\FEFF\\FFFD\\2028' | repeat('é', 70000)
          varchar(5) | '' | '😀😀😀😀😀' | 'a  '
          char(5) | '' | 'ab'
          "char" | 'a' | '\\'
          name | 'pg_class'
          bytea | '' | '\\x00ff5c0a2700' | decode(repeat('ff00', 40000), 'hex')
          date | '2024-02-29' | '0001-01-01' | '1582-10-10' | '9999-12-31'
          time | '00:00' | '23:59:59.999999' | '24:00' | '01:02:03.5'
          time(2) | '12:00:00.12'
          timetz | '12:00Z' | '00:00+15:59' | '24:00-15:59' | '01:02:03.000004+05:30:15'
          timestamp | '2024-03-10 02:30' | '1969-12-31 23:59:59.999999' | '0001-01-01' | '9999-12-31 23:59:59.999999'
          timestamp(0) | '2024-11-03 01:30'
          timestamptz | '2024-03-10 02:30-07' | '1883-01-01 00:00:00.01+00:19:32' | '0001-01-01Z' | '9999-12-31 23:59:59.999999Z'
          interval | '0' | '1 year -2 mons 3 days -04:05:06.000007' | '-178000000 years' | '100000 hours' | '-0.000001 seconds'
          uuid | '00000000-0000-0000-0000-000000000000' | 'ffffffff-ffff-ffff-ffff-ffffffffffff'
          json | '{"a":  1, "a": "\\u0000"}' | 'null' | '1e400'
          jsonb | '{"b": [1.50, null], "a": "é"}' | 'null' | '0.12345678901234567890123456789'
          jsonpath | '$.a[*] ? (@ > 2)'
          xml | '<a b="c">d</a>' | 'text <b/>'
          bit | '0' | '1'
          bit(12) | '000100000010'
          varbit(70) | '' | '101'
          inet | '10.0.0.1/8' | '::1'
          cidr | '10.0.0.0/8'
          macaddr | '08:00:2b:01:02:03'
          macaddr8 | '08:00:2b:01:02:03:04:05'
          point | '(0.1,-0)' | '(NaN,Infinity)'
          line | '{1,2,3}'
          lseg | '[(0,0),(1,1)]'
          box | '(1,1),(0,0)'
          path | '[(0,0),(1,1)]'
          polygon | '((0,0),(1,1),(2,0))'
          circle | '<(0,0),0.1>'
          tsvector | 'a:1 b:2A'
          tsquery | 'a & !b'
          int4range | 'empty' | '[1,5)'
          int8range | '(,)'
          numrange | '(1.50,2]'
          daterange | '[2024-01-01,infinity)'
          tsrange | '[2024-01-01 00:00:00.5,)'
          tstzrange | '[2024-03-10 02:30-07,2025-01-01Z)'
          int4multirange | '{}' | '{[1,2),[5,9)}'
          pg_lsn | 'FFFFFFFF/FFFFFFFF'
          pg_snapshot | '10:20:10,14'
          xid | '4294967295'
          xid8 | '18446744073709551615'
          cid | '7'
          tid | '(4294967295,65535)'
          mood | 'sad' | 'a,b'
          pair | '(1,"a ""b"" c")' | '(,)'
          price | 1.50
          boolean[] | '{t,NULL,f}'
          bigint[] | '{}' | '{NULL}' | '{-9223372036854775808,9223372036854775807}'
          float8[] | '{0.1,5e-324}'
          numeric(20,4)[] | '{-9999999999999999.9999,0}'
          text[] | '{NULL,"NULL",""}' | ARRAY['a\\b "c" {d,e}', E'\\n', '[😀'']']
          bytea[] | ARRAY['\\x00ff'::bytea, '']
          date[] | '{1582-10-10}'
          timestamptz[] | '{"2024-03-10 02:30:00.000001-07"}'
          uuid[] | '{ffffffff-ffff-ffff-ffff-ffffffffffff}'
          """,
          """
          real | 'NaN' | 'Infinity' | '-Infinity' | 0.1
          double precision | 'NaN' | 'Infinity' | '-Infinity' | 0.1
          real | '-0'
          double precision | '-0'
          numeric | 1e400
          numeric | 0.1234567890123456789012345678901 | 1e-400
          numeric(20,4) | 'NaN' | 1.5
          numeric(70,35) | -99999999999999999999999999999999999.99999999999999999999999999999999999
          date | '0001-12-31 BC' | '4713-01-01 BC' | '5874897-12-31'
          date | 'infinity' | '-infinity' | '2024-01-01'
          timestamp | '4713-01-01 00:00:00.5 BC' | '10000-01-01'
          timestamp | '294247-01-10 04:00:54.775807'
          timestamp | '294276-12-31 23:59:59.999999' | 'infinity' | '-infinity'
          timestamptz | '0001-01-01 00:00+01' | '4713-01-01 00:00Z BC' | '10000-01-01Z'
          timestamptz | '294276-12-31 23:59:59.999999Z' | 'infinity' | '-infinity'
          integer[] | '{{7,NULL},{8,9}}' | '[0:1]={1,2}' | '{1}'
          float8[] | '{NaN,-Infinity,-0}'
          """);

  private PostgresSamples() {}
}
