package io.rowtide.sink.store.jdbc.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Servers;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The server must read the same values from COPY's binary format as from text. */
class BinaryCopyIT {
  private record Case(String type, Kind kind, Function<Random, Object> ordinary, List<Object> odd) {
    Case(String type, Kind kind, Function<Random, Object> ordinary, Object... odd) {
      this(type, kind, ordinary, List.of(odd));
    }
  }

  private static final long DAY = 86_400_000_000L;

  private static final List<Case> CASES =
      List.of(
          new Case("boolean", Kind.BOOLEAN, Random::nextBoolean),
          new Case("smallint", Kind.INT16, random -> (short) random.nextInt()),
          new Case("integer", Kind.INT32, Random::nextInt),
          new Case("bigint", Kind.INT32, Random::nextInt),
          new Case("bigint", Kind.INT64, Random::nextLong, Long.MIN_VALUE),
          new Case("real", Kind.FLOAT32, Random::nextFloat, -0f, new Literal("NaN")),
          new Case("double precision", Kind.FLOAT64, Random::nextGaussian, Double.MIN_VALUE),
          new Case(
              "numeric",
              Kind.VARIABLE_DECIMAL,
              random ->
                  BigDecimal.valueOf(
                      random.nextLong() >> random.nextInt(5, 64), random.nextInt(19)),
              new BigDecimal("0.00"),
              new BigDecimal("10000.0000"),
              new BigDecimal("1E+30")),
          new Case("text", Kind.STRING, random -> "é\\\t?😀" + random.nextInt(), "", "a\0b"),
          new Case("jsonb", Kind.JSON, random -> "{\"a\": " + random.nextInt() + "}"),
          new Case(
              "uuid",
              Kind.UUID,
              random -> new UUID(random.nextLong(), random.nextLong()).toString(),
              "a0eebc999c0b4ef8bb6d6bb9bd380a11"),
          new Case("bytea", Kind.BYTES, random -> new byte[] {0, (byte) random.nextInt()}),
          new Case("date", Kind.DATE, random -> random.nextInt(-700_000, 2_900_000), -800_000),
          new Case(
              "timestamp without time zone",
              Kind.TIMESTAMP,
              random -> random.nextLong(-700_000 * DAY, 2_900_000 * DAY),
              -800_000 * DAY),
          new Case(
              "timestamp with time zone",
              Kind.ZONED_TIMESTAMP,
              random ->
                  Instant.EPOCH
                      .plus(random.nextLong(-700_000 * DAY, 2_900_000 * DAY), ChronoUnit.MICROS)
                      .toString(),
              "2024-03-31T02:30:00.5+05:45",
              "+12000-01-01T00:00:00Z"));

  @AutoClose private final Database database = new Database(Servers.postgres(), "binary_copy");

  @Test
  void bothFormatsGiveTheSameValues() throws SQLException {
    Random random = new Random(7);
    try (Connection connection = database.engine().connect(database.login())) {
      for (Case each : CASES) {
        List<Object> values = new ArrayList<>();
        IntStream.range(0, 2000).forEach(i -> values.add(each.ordinary().apply(random)));
        values.add(null);
        values.addAll(each.odd());
        List<Row> rows =
            IntStream.range(0, values.size()).mapToObj(i -> new Row(i, values.get(i))).toList();
        assertThat(rows.subList(0, 2001))
            .allMatch(
                row ->
                    PostgresBinaryRows.of(fields(each, each.type()))
                        .orElseThrow()
                        .row(Rows.of(List.of(row)), 0, new PostgresCopyBuffer(16)));

        // A type that the binary format does not know makes all of it go as text.
        assertThat(load(connection, each, each.type(), rows))
            .as(each.type())
            .hasSameSizeAs(rows)
            .isEqualTo(load(connection, each, "unknown", rows));
      }
    }
  }

  private List<List<String>> load(Connection connection, Case each, String stagedAs, List<Row> rows)
      throws SQLException {
    database.execute("DROP TABLE IF EXISTS t", "CREATE TABLE t (id int, v " + each.type() + ")");
    var server = new PostgresTargetEngine(new Login("", "", "")).database();
    Dialect dialect = new PostgresDialect(server, connection, 18);
    dialect
        .loader(
            new TargetSession(server, connection, dialect).sql(),
            new TableId("public", "t"),
            fields(each, stagedAs),
            "~")
        .append(Rows.of(rows));
    return database.rows("SELECT v::text FROM t ORDER BY id");
  }

  private static List<LoadField> fields(Case each, String stagedAs) {
    return List.of(
        new LoadField("id", 0, ColumnType.of(Kind.INT32), "integer", true),
        new LoadField("v", 1, ColumnType.of(each.kind()), stagedAs, false));
  }
}
