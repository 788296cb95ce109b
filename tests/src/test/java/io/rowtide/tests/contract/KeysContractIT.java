package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Capability;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.TopicRecord;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Triggers and comparisons keep only a row's key, so every kind of key must find its row again. */
class KeysContractIT {
  /** A type, a key that stays, one that is updated, and one that is deleted. */
  private static final String COMMON =
      """
      smallint | -32768 | 0 | 32767
      bigint | -9223372036854775808 | 1 | 9223372036854775807
      decimal(30,5) | 0 | -1.5 | 1234567890123456789012345.00001
      varchar(20) | '' | 'a,b%2C"' | '{é😀 ''}'
      char(5) | 'a' | 'b c' | 'NULL'
      double precision | 0.1 | 1e300 | -2.2250738585072014e-308
      date | '1000-01-01' | '2024-02-29' | '9999-12-31'
      time(6) | '00:00:00' | '12:00:00.000001' | '23:59:59.5'
      """;

  private static final String POSTGRES =
      """
      timestamptz | '-infinity' | '2024-03-10 02:30:00.000001-07' | '0044-03-15 BC'
      numeric | 1.0 | 'NaN' | 2.500
      bytea | '' | '\\x2c00' | '\\x5c25'
      uuid | gen_random_uuid() | '00000000-0000-0000-0000-000000000000' | 'ffffffff-ffff-ffff-ffff-ffffffffffff'
      real | 0.1 | 'Infinity' | 1.0000001
      text[] | '{}' | '{"a,b",NULL}' | '{"\\\\",""}'
      inet | '10.0.0.1' | '10.0.0.0/8' | '::1'
      """;

  private static final String MYSQL =
      """
      timestamp(6) | '1970-01-02 00:00:01' | '2024-03-10 02:30:00.000001' | '2038-01-18 00:00:00'
      datetime(3) | '1000-01-01' | '2024-02-29 10:00:00.5' | '9999-12-31 23:59:59.999'
      binary(3) | x'00' | x'2c0000' | x'ab'
      bigint unsigned | 0 | 9223372036854775808 | 18446744073709551615
      enum('z','a,b','2') | 'z' | 'a,b' | '2'
      float | 0.5 | 0.1 | 16777215
      bit(12) | 0 | 258 | 4095
      year | 1901 | 2000 | 2155
      varchar(9) CHARACTER SET latin1 | 'a' | '€' | 'ñ'
      """;

  private static final String SQLSERVER =
      """
      datetime | '1753-01-01T00:00:00' | '2024-02-29T10:00:00.003' | '9999-12-31T23:59:59.997'
      smalldatetime | '1900-01-01T00:00:00' | '2024-02-03T10:01:00' | '2079-06-06T23:59:00'
      datetime2(7) | '0001-01-01T00:00:00' | '2024-02-03T10:00:00.0000001' | '9999-12-31T23:59:59.9999999'
      datetimeoffset(7) | '2024-01-01T00:00:00+00:00' | '2024-03-10T02:30:00.0000001-07:00' | '2024-02-03T00:00:00+14:00'
      uniqueidentifier | NEWID() | '00000000-0000-0000-0000-000000000000' | 'FFFFFFFF-FFFF-FFFF-FFFF-FFFFFFFFFFFF'
      varbinary(3) | 0x | 0x2C00 | 0xAB
      money | 0 | 0.0001 | -922337203685477.5807
      real | 0.5 | 0.1 | 16777215
      nvarchar(9) | N'中' | N'😀 ' | N'%,'
      """;

  static List<Route> routes() {
    return Route.withLakes(
        Matrix.of(
            Route.captures().stream()
                .filter(
                    route -> route.method() == Method.TRIGGER || route.method() == Method.COMPARE)
                .toList(),
            route -> route.source() != Source.MARIADB));
  }

  @ParameterizedTest
  @MethodSource("routes")
  void everyKindOfKeyIsUpdatedAndDeleted(Route route) {
    String own =
        switch (route.source()) {
          case POSTGRES -> POSTGRES;
          case MYSQL, MARIADB -> MYSQL;
          case SQLSERVER -> SQLSERVER;
        };
    List<List<String>> samples =
        (COMMON + own).lines().map(line -> List.of(line.split(" \\| ", -1))).toList();
    try (Pipeline pipeline = route.pipeline();
        Session application = pipeline.source().open()) {
      // Each table holds several keys' types, which also tries them together, page by page.
      Map<String, List<List<String>>> tables =
          IntStream.range(0, samples.size())
              .boxed()
              .collect(
                  Collectors.groupingBy(
                      index -> "k" + index % 4,
                      Collectors.mapping(samples::get, Collectors.toList())));
      tables.forEach((name, parts) -> create(pipeline.source(), name, parts));
      tables.forEach((name, parts) -> mapWhatIsBeyond(route, pipeline, name, parts));
      pipeline.sourceConnector().set(route.method().chunkRows(), 1);
      String[] names = tables.keySet().toArray(String[]::new);
      pipeline.start().awaitMirrored(names);

      application.execute(
          switch (route.source()) {
            case POSTGRES ->
                "SET TimeZone = 'Asia/Tokyo';  SET extra_float_digits = -5; SET bytea_output = escape";
            case MYSQL, MARIADB -> "SET time_zone = '+09:00'";
            case SQLSERVER -> "SET LANGUAGE French; SET ROWCOUNT 5";
          });
      for (String name : names) {
        application.execute(
            "UPDATE %s SET n = 20 WHERE n = 2".formatted(name),
            "DELETE FROM %s WHERE n = 3".formatted(name));
      }
      pipeline.awaitMirrored(names);
      for (String name : names) {
        assertThat(pipeline.records(name))
            .filteredOn(record -> !record.isTombstone())
            .map(TopicRecord::op)
            .as(name)
            .containsExactlyInAnyOrder("r", "r", "r", "u", "d");
      }
    }
  }

  /** {@link TypesContractIT} has the refusal that asks for this. */
  private static void mapWhatIsBeyond(
      Route route, Pipeline pipeline, String name, List<List<String>> parts) {
    Map<String, Capability> needs =
        Map.of(
            "timestamptz",
            Capability.INFINITE_TIMESTAMPS,
            "numeric",
            Capability.UNBOUNDED_DECIMALS);
    for (int part = 0; part < parts.size(); part++) {
      Capability need = needs.get(parts.get(part).get(0));
      if (need != null && !route.target().has(need)) {
        pipeline
            .sinkConnector()
            .set("table.public.%s.column.types".formatted(name), "c" + part + ":text");
      }
    }
  }

  private static void create(Database source, String name, List<List<String>> parts) {
    List<String> columns = IntStream.range(0, parts.size()).mapToObj(part -> "c" + part).toList();
    source.execute(
        "CREATE TABLE %s (%s, n int, PRIMARY KEY (%s))"
            .formatted(
                name,
                IntStream.range(0, parts.size())
                    .mapToObj(part -> columns.get(part) + " " + parts.get(part).get(0))
                    .collect(joining(", ")),
                String.join(", ", columns)));
    for (int row = 1; row <= 3; row++) {
      int value = row;
      source.execute(
          "INSERT INTO %s VALUES (%s, %s)"
              .formatted(
                  name, parts.stream().map(part -> part.get(value)).collect(joining(", ")), row));
    }
  }
}
