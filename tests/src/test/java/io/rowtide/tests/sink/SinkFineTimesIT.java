package io.rowtide.tests.sink;

import static io.rowtide.tests.TypeTable.SQLSERVER;
import static io.rowtide.tests.fixture.Capability.TIMES_FINER_THAN_MICROSECONDS;
import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.type.NanoTimestamps;
import io.rowtide.tests.TypeTable;
import io.rowtide.tests.fixture.Form;
import io.rowtide.tests.fixture.StoredColumn;
import io.rowtide.tests.fixture.Target;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** SQL Server's types in each target, and above all the times that most have no type for. */
class SinkFineTimesIT {
  private static final String FIRST = "0001-01-01 00:00:00.0000001";
  private static final String USUAL = "1969-12-31 23:59:59.9999999";
  private static final String LAST = "9999-12-31 23:59:59.9999999";
  private static final String ZONED = "2024-03-10T02:30:00.1234567-07:30";
  private static final long LAST_TIME = 86_399_999_999_900L;

  static List<Target> withFineTimes() {
    return Target.with(TIMES_FINER_THAN_MICROSECONDS);
  }

  static List<Target> withoutFineTimes() {
    return Target.without(TIMES_FINER_THAN_MICROSECONDS);
  }

  @ParameterizedTest
  @MethodSource("withFineTimes")
  void aTargetThatHasATypeForThemKeepsEveryDigitInIt(Target target) {
    try (SinkRig rig = new SinkRig(target)) {
      times(rig.table("whole")).snapshot(at(USUAL));
      rig.start();
      rig.awaitRows("SELECT count(*) FROM whole", "1");

      StoredColumn stored =
          target.engine().columns(rig.target, "whole").stream()
              .filter(column -> column.name().equals("d"))
              .findFirst()
              .orElseThrow();
      assertThat(stored.form()).isEqualTo(Form.MOMENT);
      assertThat(rig.target.value("SELECT %s FROM whole".formatted(stored.text())))
          .endsWith("23:59:59.9999999");
    }
  }

  @ParameterizedTest
  @MethodSource("withoutFineTimes")
  void theyArriveWholeUnlessTheUserCutsThem(Target target) {
    try (SinkRig rig = new SinkRig(target)) {
      times(rig.table("whole")).snapshot(at(FIRST), at(USUAL)).insert(stamp(LAST), 0L, ZONED);
      times(rig.table("deleted")).snapshot(at(FIRST), at(USUAL), at(LAST)).delete(stamp(LAST));
      times(rig.table("ranged"))
          .reading(Scope.SWAP)
          .snapshot(at(FIRST), at(USUAL), at(LAST))
          .reading(range("d"))
          .snapshot();
      times(rig.table("by_offset")).reading(range("z")).snapshot(at(USUAL));
      times(rig.table("cut_key", "column.types", "d:microseconds")).snapshot(at(USUAL));
      rig.table("cut", "column.types", "*:microseconds")
          .from(SQLSERVER)
          .columns("id int", "d datetime2(7)", "t time(7)", "z datetimeoffset(7)")
          .snapshot(row(1, stamp(USUAL), LAST_TIME, ZONED), row(2, stamp(LAST), null, null));
      everyType(rig.table("every_type").from(SQLSERVER));
      rig.sink.expectHeldTables();
      rig.start();

      rig.awaitRows(
          "SELECT d, t, z FROM whole ORDER BY d",
          FIRST + " 23:59:59.9999999 " + ZONED,
          USUAL + " 23:59:59.9999999 " + ZONED,
          LAST + " 00:00:00.0000000 " + ZONED);
      rig.awaitLedger("deleted", "deleted", "1");
      rig.awaitRows("SELECT d FROM deleted ORDER BY d", FIRST, USUAL);
      rig.awaitRows("SELECT d FROM ranged ORDER BY d", FIRST, LAST);
      rig.awaitRows(
          "SELECT id FROM cut WHERE d = '9999-12-31 23:59:59.999999' OR (d = '1969-12-31 23:59:59.999999' AND t = '23:59:59.999999' AND z = %s) ORDER BY id"
              .formatted(target.sql().utc("2024-03-10 10:00:00.123456")),
          "1",
          "2");
      rig.awaitRows(
          "SELECT c_tinyint, c_money, c_char20, c_uniqueidentifier FROM every_type WHERE c_datetime = '1969-12-31 23:59:59.997'",
          "255 -922337203685477.5808 é😀  ffffffff-0000-0000-0000-000000000001");
      Map<String, String> reasons = rig.awaitBlocked(2);
      assertThat(reasons.get("by_offset")).contains("Map it to microseconds");
      assertThat(reasons.get("cut_key")).contains("column d", "finer than a microsecond");
    }
  }

  private static void everyType(Script script) {
    List<Column> columns =
        TypeTable.ALL.stream()
            .filter(entry -> entry.engine().equals(SQLSERVER))
            .map(
                entry -> new Column("c_" + entry.declaration().replaceAll("\\W", ""), entry.type()))
            .toList();
    script
        .shape(Shape.keyedBy(new TableId("public", "every_type"), columns, List.of("c_char20")))
        .snapshot(new Row(columns.stream().map(SinkFineTimesIT::sample).toArray()));
  }

  private static Object sample(Column column) {
    return switch (column.type().kind()) {
      case BOOLEAN -> true;
      case INT16 -> (short) 255;
      case INT32, DATE -> 1;
      case INT64, TIME, NANO_TIME, NANO_TIMESTAMP -> 1_000_000L;
      case TIMESTAMP -> column.name().equals("c_smalldatetime") ? 0L : -3000L;
      case FLOAT32 -> 0.1f;
      case FLOAT64 -> 0.1;
      case DECIMAL ->
          BigDecimal.valueOf(
              column.name().equals("c_money") ? Long.MIN_VALUE : 1, column.type().scale());
      case BYTES -> new byte[8];
      case UUID -> "ffffffff-0000-0000-0000-000000000001";
      case XML -> "<a/> text";
      case JSON -> "{}";
      case ZONED_TIMESTAMP -> ZONED;
      default -> "é😀 ";
    };
  }

  private static Script times(Script script) {
    return script.from(SQLSERVER).columns("d datetime2(7)", "t time(7)", "z datetimeoffset(7)");
  }

  private static Scope range(String column) {
    return new Scope(
        Scope.Ending.SWAP,
        new Scope.Range(column, "1969-12-31T23:59:59.999999", "1970-01-01T00:00"));
  }

  private static Row at(String time) {
    return row(stamp(time), LAST_TIME, ZONED);
  }

  private static Object stamp(String time) {
    return NanoTimestamps.cellOf(LocalDateTime.parse(time.replace(' ', 'T')));
  }
}
