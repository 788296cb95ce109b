package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Literal;
import io.rowtide.tests.TypeTable;
import io.rowtide.tests.fixture.Target;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What only SQL Server has. */
class SinkSqlServerIT {
  @AutoClose private final SinkRig rig = new SinkRig(Target.SQLSERVER);

  @Test
  void keysThatDifferInPaddingStopTheTableUntilTheyAreMappedToBytes() {
    Script words = rig.table("words").columns("id text", "note integer");
    words.snapshot(row("k", 1), row("K", 2)).delete("k  ").update("k ", 3);
    rig.start();
    assertThat(rig.sink.awaitFailure()).contains("trailing spaces", "to bytes");
    assertThat(rig.rows("SELECT id, note FROM words ORDER BY id")).containsExactly("K 2", "k 1");

    rig.sink.set("column.types", "id:bytes");
    rig.start();
    rig.runSqlOf(rig.sink.awaitFailure());
    rig.start();

    rig.awaitRows("SELECT CONVERT(varchar(9), id, 2) FROM words ORDER BY note", "6B", "4B", "6B20");
  }

  @Test
  void itsOwnTimesKeepTheirTypesAndDigits() {
    rig.table("times")
        .from(TypeTable.SQLSERVER)
        .columns("d datetime2(7)", "t time(7)", "z datetimeoffset(7)", "old datetime")
        .snapshot(
            row(
                new Literal("1582-10-10 00:00:00.0000001"),
                100L,
                "2024-03-10T02:30:00.1234567-07:30",
                -3000L));
    rig.start();

    rig.awaitRows(
        "SELECT CONVERT(varchar(40), d, 121), CAST(t AS varchar(40)), CONVERT(varchar(40), z, 121), CONVERT(varchar(40), old, 121) FROM times",
        "1582-10-10 00:00:00.0000001 00:00:00.0000001 2024-03-10 02:30:00.1234567 -07:30 1969-12-31 23:59:59.997");
  }

  @Test
  void anAdoptedTableKeepsWhatTheServerFillsAndHooksCannotCommit() {
    rig.target.execute(
        "CREATE TABLE notes (id int IDENTITY PRIMARY KEY, note nvarchar(max) DEFAULT 'x', v rowversion, twice AS id * 2)",
        "CREATE TABLE computed (id int PRIMARY KEY, note AS CAST(id AS nvarchar(max)))");
    rig.table("notes", "sql.before.merge", "SET NOCOUNT ON")
        .snapshot(row(7, "a"))
        .insert(3, null)
        .update(7, "b");
    rig.table("computed").snapshot(row(1, "a"));
    rig.table("hooked", "sql.after.merge", "SELECT 1 ROLLBACK").snapshot(row(1, "a"));
    rig.sink.expectHeldTables();
    rig.start();

    rig.awaitRows("SELECT id, note, twice FROM notes ORDER BY id", "3 null 6", "7 b 14");
    Map<String, String> reasons = rig.awaitBlocked(2);
    assertThat(reasons.get("computed")).contains("The server fills column note");
    assertThat(reasons.get("hooked")).contains("sql.after.merge");
  }

  @Test
  void theGrantsThatValidationNamesAreEnough() {
    String user = rig.target.value("SELECT DB_NAME()");
    rig.target.execute(
        "CREATE LOGIN %s WITH PASSWORD = 'Writer-passw0rd'".formatted(user), "CREATE USER " + user);
    try {
      rig.sink.set("connection.user", user).set("connection.password", "wrong");
      assertThat(rig.sink.validate()).containsOnlyKeys("connection.password");
      rig.sink.set("connection.password", "Writer-passw0rd");
      rig.sink.set("table.public.far.target.table", "elsewhere.far");

      List<String> problems = rig.sink.validate().get("connection.user");

      assertThat(problems).hasSize(2);
      problems.forEach(problem -> rig.target.execute(problem.replaceFirst(".*Run: ", "")));
      rig.table("near").snapshot(row(1, "a"));
      rig.table("far").snapshot(row(1, "a"));
      rig.start();
      rig.awaitNotes("near", "1 a");
      rig.awaitNotes("elsewhere.far", "1 a");
      rig.sink.stop();
    } finally {
      rig.target.execute("DROP LOGIN " + user);
    }
  }
}
