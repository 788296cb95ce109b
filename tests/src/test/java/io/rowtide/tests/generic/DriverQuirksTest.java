package io.rowtide.tests.generic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.change.Row;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.QuerySourceConnector;
import io.rowtide.source.SourceInspector;
import io.rowtide.source.inspect.InspectedTable;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.generic.QuirkyDriver.Quirk;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What the generic engine checks on a connection, each against a driver that gets it wrong. */
class DriverQuirksTest {
  private static final LocalDateTime SKIPPED = LocalDateTime.of(2024, 3, 10, 2, 30);

  private final String name = UUID.randomUUID().toString();
  private final TimeZone zone = TimeZone.getDefault();
  @AutoClose private final Session source;
  @AutoClose private SourceInspector inspector;

  DriverQuirksTest() throws SQLException {
    source = new Session(DriverManager.getConnection(QuirkyDriver.h2Url(name)));
    source.execute(
        "CREATE TABLE T (ID INT PRIMARY KEY, AT TIMESTAMP)",
        "INSERT INTO T SELECT X, TIMESTAMP '2024-03-10 02:30:00' FROM SYSTEM_RANGE(1, 5000)");
  }

  @AfterEach
  void restoreZone() {
    TimeZone.setDefault(zone);
  }

  @Test
  void withNoLimitOneStatementReadsAll() {
    assertThat(rows(table(Quirk.NO_LIMIT))).hasSize(5000);
  }

  @Test
  void rowsOutOfOrderEndThePaging() {
    InspectedTable table = table(Quirk.DISORDER);

    assertThatThrownBy(() -> rows(table)).hasMessageContaining("out of order");
    assertThat(rows(table)).hasSize(5000).doesNotHaveDuplicates();
  }

  @Test
  void aResultThatIsCutShortIsNotTakenForTheTable() {
    InspectedTable table = table(Quirk.CAP);
    assertThatThrownBy(() -> rows(table)).hasMessageContaining("ends each result after 100 rows");

    source.execute("DELETE FROM T WHERE ID > 100");
    assertThat(rows(table)).hasSize(100);
  }

  @Test
  void aDriverThatMovesSkippedTimesIsAskedInAnotherWay() {
    TimeZone.setDefault(TimeZone.getTimeZone("America/Denver"));

    assertThat(rows(table(Quirk.LOCAL_TIMES)).get(0).cell(1))
        .isEqualTo(SKIPPED.toEpochSecond(ZoneOffset.UTC) * 1_000_000);
  }

  @Test
  void timesThatNeverComeBackRightAreRefused() {
    Problems problems = new Problems();

    assertThat(inspect(Quirk.WRONG_TIMES).tables(problems)).isEmpty();
    assertThat(problems.toString())
        .contains("its column AT has the type TIMESTAMP", "CAST(\"AT\" AS VARCHAR");
  }

  @Test
  void dirtyReadsAreRefused() {
    assertThatThrownBy(() -> inspect(Quirk.DIRTY_READS)).hasMessageContaining("not committed");
  }

  @Test
  void aDriverWithNoReadOnlyModeIsStillRead() {
    assertThat(rows(table(Quirk.NO_READ_ONLY))).hasSize(5000);
  }

  @Test
  void aRepeatedKeyIsFoundThoughACollationPartsItsRows() {
    source.execute(
        "DROP TABLE T",
        "CREATE TABLE T (ID VARCHAR_IGNORECASE(9))",
        "INSERT INTO T VALUES ('a'), ('A')");
    InspectedTable table = table(Quirk.NONE);
    assertThat(rows(table)).hasSize(2);

    source.execute("INSERT INTO T VALUES ('a')");
    assertThatThrownBy(() -> rows(table)).hasMessageContaining("two rows have the same key");
  }

  private SourceInspector inspect(Quirk quirk) {
    inspector =
        new SourceInspector(
            new QuerySourceConnector(),
            Map.of(
                "connection.url",
                "jdbc:quirky:%s:%s".formatted(quirk, name),
                "topic.prefix",
                "p",
                "tables",
                "public.t",
                "key.columns",
                "ID",
                "mode",
                "compare"),
            table -> Map.of());
    return inspector;
  }

  private InspectedTable table(Quirk quirk) {
    Problems problems = new Problems();
    List<InspectedTable> tables = inspect(quirk).tables(problems);
    problems.throwIfAny();
    return tables.get(0);
  }

  private static List<Row> rows(InspectedTable table) {
    List<Row> rows = new ArrayList<>();
    table.readWhile(page -> rows.addAll(page.rows()));
    return rows;
  }
}
