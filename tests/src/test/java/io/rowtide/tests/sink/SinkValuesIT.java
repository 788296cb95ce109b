package io.rowtide.tests.sink;

import static io.rowtide.tests.TypeTable.MYSQL;
import static io.rowtide.tests.TypeTable.POSTGRES;
import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.type.SourceTypes;
import io.rowtide.tests.TypeTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Target.class)
class SinkValuesIT {
  /** A cell that some targets cannot hold, and its text. */
  private record Misfit(
      String engine, String type, Object cell, String text, Set<Target> refusers) {}

  private static final Set<Target> FINITE = Set.of(Target.MYSQL, Target.MARIADB, Target.SQLSERVER);
  private static final Set<Target> ALL_BUT_POSTGRES =
      Set.of(Target.MYSQL, Target.MARIADB, Target.DUCKDB, Target.SQLSERVER);
  private static final Set<Target> ALL_BUT_MYSQLS =
      Set.of(Target.POSTGRES, Target.DUCKDB, Target.SQLSERVER);
  private static final String FINE = "0." + "1".repeat(31);
  private static final String LARGE = "9".repeat(36);

  private static final List<Misfit> MISFITS =
      List.of(
          literal(MYSQL, "date", "2023-00-09", ALL_BUT_MYSQLS),
          literal(MYSQL, "datetime(3)", "2023-02-30 00:00:00.000", ALL_BUT_MYSQLS),
          literal(POSTGRES, "double precision", "-Infinity", FINITE),
          literal(POSTGRES, "timestamp with time zone", "-infinity", FINITE),
          literal(POSTGRES, "real", "-0", Set.of(Target.MARIADB, Target.DUCKDB, Target.SQLSERVER)),
          literal(POSTGRES, "numeric", "Infinity", ALL_BUT_POSTGRES),
          literal(POSTGRES, "interval", "infinity", Set.of(Target.DUCKDB)),
          literal(POSTGRES, "integer[]", "{{1},{2}}", Set.of(Target.DUCKDB)),
          new Misfit(POSTGRES, "numeric", new BigDecimal(FINE), FINE, ALL_BUT_POSTGRES),
          new Misfit(POSTGRES, "numeric", new BigDecimal(LARGE), LARGE, ALL_BUT_POSTGRES),
          new Misfit(POSTGRES, "date", -735_160, "-0043-03-15", FINITE),
          new Misfit(POSTGRES, "json", "\"\\ud800\"", "\"\\ud800\"", Set.of(Target.DUCKDB)),
          new Misfit(MYSQL, "json", "[" + FINE + "]", "[" + FINE + "]", Set.of(Target.MYSQL)));

  private final Target target;
  @AutoClose private final SinkRig rig;

  SinkValuesIT(Target target) {
    this.target = target;
    rig = new SinkRig(target);
  }

  @Test
  void aValueThatDoesNotFitBlocksUntilTheSettingInTheMessageMapsIt() {
    Map<String, Misfit> misfits = new HashMap<>();
    for (Misfit misfit : MISFITS) {
      if (misfit.refusers().contains(target)) {
        String name = "t" + misfits.size();
        misfits.put(name, misfit);
        rig.table(name)
            .from(misfit.engine())
            .columns(
                "id " + (misfit.engine().equals(MYSQL) ? "int" : "integer"),
                "note " + misfit.type())
            .snapshot(row(1, null), row(2, misfit.cell()));
      }
    }
    Script everyType = everyType();
    rig.table("divided")
        .columns("id integer", "note numeric")
        .snapshot(row(1, new BigDecimal("1E-25")));
    rig.sink
        .set("block.action", "pause")
        .set("table.public.divided.column.types", "note:decimal(30,25)");
    rig.start();

    rig.awaitBlocked(misfits.size())
        .forEach(
            (name, reason) -> {
              String setting = "table.public." + name + ".column.types";
              assertThat(reason)
                  .contains("public." + name, "column note", "add note:text to " + setting)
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
      if (SourceTypes.isOfMySql(entry.type())) {
        columns.add(new Column("c" + columns.size(), entry.type()));
      }
    }
    Object[] cells = new Object[columns.size()];
    cells[0] = 1;
    return rig.table("every_type")
        .from(target == Target.MARIADB ? TypeTable.MARIADB : MYSQL)
        .shape(new Shape(new TableId("public", "every_type"), columns, List.of(0)))
        .snapshot(row(cells));
  }

  private static Misfit literal(String engine, String type, String text, Set<Target> refusers) {
    return new Misfit(engine, type, new Literal(text), text, refusers);
  }
}
