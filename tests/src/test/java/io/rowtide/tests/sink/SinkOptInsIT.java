package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.tests.TypeTable;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Target;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What the opt-ins for booleans and dates leave alone, and how a mirror takes them up or drops
 * them.
 */
class SinkOptInsIT {
  private static final Literal ZERO = new Literal("0000-00-00");

  static List<Target> withBooleans() {
    return Matrix.of(List.of(Target.POSTGRES, Target.DUCKDB), Target.POSTGRES::equals);
  }

  @ParameterizedTest
  @MethodSource("withBooleans")
  void eachRefusalOffersOnlyWhatWouldHelp(Target target) {
    try (SinkRig rig = new SinkRig(target)) {
      dates(rig.table("plain")).snapshot(row(1, ZERO));
      dates(rig.table("partial", "zero.dates.as.null", "true"))
          .snapshot(row(1, new Literal("2023-00-09")));
      dates(rig.table("keyed", "invalid.dates.as.null", "true")).key("d").snapshot(row(1, ZERO));
      dates(rig.table("texts", "column.types", "d:text")).snapshot(row(1, ZERO));
      Script flags = flags(rig.table("flags"), "tinyint(1)").snapshot(row(1, (short) 1));
      rig.sink.set("table.public.texts.zero.dates.as.null", true).set("column.types", "id:as_is");
      rig.start();

      Map<String, String> reasons = rig.awaitBlocked(3);
      assertThat(reasons.get("plain"))
          .contains("zero.dates.as.null=true", "invalid.dates.as.null=true")
          .contains("table.public.plain.column.types=id:as_is, d:text");
      assertThat(reasons.get("partial"))
          .contains("invalid.dates.as.null=true")
          .doesNotContain("zero.dates.as.null", "restart");
      assertThat(reasons.get("keyed")).contains("d:text").doesNotContain("as.null");
      rig.awaitRows("SELECT d FROM texts", "0000-00-00");
      rig.awaitRows("SELECT flag + 1 FROM flags", "2");

      rig.sink.set("tinyint1.as.boolean", true);
      rig.start();
      flags.insert(2, (short) 0);
      rig.runSqlOf(rig.awaitBlocked(4).get("flags"));
      rig.start();
      // As from a binlog that is older than the column's removal.
      flags(flags, "").insert(3, (short) 1);
      rig.awaitRows("SELECT id FROM flags WHERE flag ORDER BY id", "1", "3");

      flags.insert(4, (short) 5);
      assertThat(rig.awaitBlocked(4).get("flags")).contains("flag:as_is");
      rig.sink.set("table.public.flags.column.types", "flag:as_is");
      rig.start();
      rig.pipeline.await("the SQL", () -> rig.reason("flags").contains("ALTER TABLE"));
      rig.runSqlOf(rig.reason("flags"));
      rig.start();
      rig.awaitRows("SELECT flag FROM flags ORDER BY id", "1", "0", "1", "5");
    }
  }

  private static Script dates(Script script) {
    return script.from(TypeTable.MYSQL).columns("id int", "d date");
  }

  private static Script flags(Script script, String detail) {
    SourceType declared = new SourceType(TypeTable.MYSQL, "tinyint", detail);
    List<Column> columns =
        List.of(
            new Column("id", ColumnType.of(Kind.INT32)),
            new Column("flag", ColumnType.of(Kind.INT16).declaredAs(declared)));
    return script
        .from(TypeTable.MYSQL)
        .shape(new Shape(new TableId("public", "flags"), columns, List.of(0)));
  }
}
