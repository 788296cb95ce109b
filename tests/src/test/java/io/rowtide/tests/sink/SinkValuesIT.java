package io.rowtide.tests.sink;

import static io.rowtide.tests.TypeTable.MYSQL;
import static io.rowtide.tests.TypeTable.POSTGRES;
import static io.rowtide.tests.fixture.Capability.DATES_BEFORE_YEAR_ONE;
import static io.rowtide.tests.fixture.Capability.EXACT_NUMBERS_IN_JSON;
import static io.rowtide.tests.fixture.Capability.INFINITE_FLOATS;
import static io.rowtide.tests.fixture.Capability.INFINITE_INTERVALS;
import static io.rowtide.tests.fixture.Capability.INFINITE_TIMESTAMPS;
import static io.rowtide.tests.fixture.Capability.INVALID_DATES;
import static io.rowtide.tests.fixture.Capability.LONE_SURROGATES_IN_JSON;
import static io.rowtide.tests.fixture.Capability.NEGATIVE_ZERO;
import static io.rowtide.tests.fixture.Capability.NESTED_ARRAYS;
import static io.rowtide.tests.fixture.Capability.UNBOUNDED_DECIMALS;
import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceTypeQuirk;
import io.rowtide.tests.TypeTable;
import io.rowtide.tests.fixture.Capability;
import io.rowtide.tests.fixture.Target;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Target.class)
class SinkValuesIT {
  /** A cell that only a target with some capability can hold, and its text. */
  private record Misfit(String engine, String type, Object cell, String text, Capability needs) {}

  private static final String FINE = "0." + "1".repeat(31);
  private static final String LARGE = "9".repeat(36);

  private static final List<Misfit> MISFITS =
      List.of(
          literal(MYSQL, "date", "2023-00-09", INVALID_DATES),
          literal(MYSQL, "datetime(3)", "2023-02-30 00:00:00.000", INVALID_DATES),
          literal(POSTGRES, "double precision", "-Infinity", INFINITE_FLOATS),
          literal(POSTGRES, "timestamp with time zone", "-infinity", INFINITE_TIMESTAMPS),
          literal(POSTGRES, "real", "-0", NEGATIVE_ZERO),
          literal(POSTGRES, "numeric", "Infinity", UNBOUNDED_DECIMALS),
          literal(POSTGRES, "interval", "infinity", INFINITE_INTERVALS),
          literal(POSTGRES, "integer[]", "{{1},{2}}", NESTED_ARRAYS),
          new Misfit(POSTGRES, "numeric", new BigDecimal(FINE), FINE, UNBOUNDED_DECIMALS),
          new Misfit(POSTGRES, "numeric", new BigDecimal(LARGE), LARGE, UNBOUNDED_DECIMALS),
          new Misfit(POSTGRES, "date", -735_160, "-0043-03-15", DATES_BEFORE_YEAR_ONE),
          new Misfit(POSTGRES, "json", "\"\\ud800\"", "\"\\ud800\"", LONE_SURROGATES_IN_JSON),
          new Misfit(MYSQL, "json", "[" + FINE + "]", "[" + FINE + "]", EXACT_NUMBERS_IN_JSON));

  private final Target target;
  @AutoClose private final SinkRig rig;

  SinkValuesIT(Target target) {
    this.target = target;
    rig = new SinkRig(target);
  }

  @Test
  void aValueThatDoesNotFitBlocksUntilTheSettingInTheMessageMapsIt() {
    Map<String, Misfit> misfits = new HashMap<>();
    List<String> held = new ArrayList<>();
    for (Misfit misfit : MISFITS) {
      String name = "t" + MISFITS.indexOf(misfit);
      if (target.has(misfit.needs())) {
        held.add(name);
      } else {
        misfits.put(name, misfit);
      }
      rig.table(name)
          .from(misfit.engine())
          .columns(
              "id " + (misfit.engine().equals(MYSQL) ? "int" : "integer"), "note " + misfit.type())
          .snapshot(row(1, null), row(2, misfit.cell()));
    }
    Script everyType = everyType();
    rig.table("divided")
        .columns("id integer", "note numeric")
        .snapshot(row(1, new BigDecimal("1E-25")));
    rig.sink.expectHeldTables().set("table.public.divided.column.types", "note:decimal(30,25)");
    rig.start();

    held.forEach(name -> rig.awaitRows("SELECT id FROM " + name + " WHERE note IS NOT NULL", "2"));
    rig.awaitBlocked(misfits.size())
        .forEach(
            (name, reason) -> {
              String setting = "table.public." + name + ".column.types";
              assertThat(reason)
                  .contains("public." + name, "column note", setting + "=note:text")
                  .doesNotContain(misfits.get(name).text());
              rig.sink.set(setting, "note:text");
            });
    rig.awaitRows("SELECT id FROM every_type", "1");
    rig.start();
    String drifted = "SELECT count(*) FROM _rowtide_ledger WHERE reason LIKE '%must hold%'";
    rig.awaitRows(drifted, String.valueOf(misfits.size()));
    rig.awaitBlocked(misfits.size()).values().forEach(rig::runSqlOf);
    everyType.delete(1);
    rig.start();

    misfits.forEach((name, misfit) -> rig.awaitNotes(name, "1 null", "2 " + misfit.text()));
    rig.awaitRows("SELECT id FROM every_type");
    rig.awaitRows("SELECT CONCAT(note, '') FROM divided", "0." + "0".repeat(24) + "1");
  }

  /** Shows that the target takes each type that the table gives it, and knows it again later. */
  private Script everyType() {
    List<Column> columns = new ArrayList<>(List.of(new Column("id", ColumnType.of(Kind.INT32))));
    for (TypeTable.Entry entry : TypeTable.ALL) {
      if (entry.type().has(SourceTypeQuirk.ZERO_DATES)) {
        columns.add(new Column("c" + columns.size(), entry.type()));
      }
    }
    Object[] cells = new Object[columns.size()];
    cells[0] = 1;
    return rig.table("every_type")
        .from(target.closestMySqlSource())
        .shape(new Shape(new TableId("public", "every_type"), columns, List.of(0)))
        .snapshot(row(cells));
  }

  private static Misfit literal(String engine, String type, String text, Capability needs) {
    return new Misfit(engine, type, new Literal(text), text, needs);
  }
}
