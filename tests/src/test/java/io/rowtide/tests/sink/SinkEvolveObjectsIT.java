package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.SqlFailure;
import io.rowtide.tests.fixture.Target;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code evolve} does about the things that a user has built on a mirror. */
class SinkEvolveObjectsIT {
  private static final long LARGE = 1L << 40;

  private EvolvingSink sink;
  private Script notes;

  private void mirror(Target target) throws SQLException {
    sink = new EvolvingSink(target);
    notes = sink.notes.columns("id integer", "a integer", "b integer").snapshot(row(1, 10, 20));
    sink.catchUp();
  }

  @AfterEach
  void close() {
    if (sink != null) {
      sink.close();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MYSQL", "MARIADB", "DUCKDB"})
  void aColumnKeepsItsConstraintDefaultCommentAndIndex(Target target) throws SQLException {
    mirror(target);
    boolean mysql = target == Target.MYSQL || target == Target.MARIADB;
    if (mysql) {
      sink.target.execute(
          "ALTER TABLE notes MODIFY a int NOT NULL DEFAULT 7 COMMENT 'it''s,\\nmine', MODIFY b int NOT NULL");
    } else {
      sink.target.execute(
          "ALTER TABLE notes ALTER a SET NOT NULL",
          "ALTER TABLE notes ALTER a SET DEFAULT 7",
          "ALTER TABLE notes ALTER b SET NOT NULL",
          "COMMENT ON COLUMN notes.a IS 'it''s,\nmine'");
    }
    sink.target.execute("CREATE UNIQUE INDEX mine ON notes (a)");

    notes.columns("id integer", "a bigint", "b integer").insert(2, LARGE, 21);
    notes.columns("id bigint", "c bigint").renamed("a", "c").insert(LARGE, 12L);
    sink.catchUp();

    sink.target.execute("INSERT INTO notes (id) VALUES (3)");
    assertThat(sink.rows("SELECT c, b FROM notes ORDER BY id"))
        .containsExactly("10 20", LARGE + " 21", "7 null", "12 null");
    for (String refused : new String[] {"(4, NULL)", "(5, 10)", "(1, 99)"}) {
      assertThatThrownBy(() -> sink.target.execute("INSERT INTO notes (id, c) VALUES " + refused))
          .isInstanceOf(SqlFailure.class);
    }
    String comment =
        target == Target.POSTGRES
            ? "SELECT col_description('notes'::regclass, 2)"
            : "SELECT column_comment FROM information_schema.columns WHERE table_name = 'notes' AND column_name = 'c'"
                + (mysql ? " AND table_schema = DATABASE()" : "");
    assertThat(sink.rows(comment)).containsExactly("it's,\nmine");
  }

  /** PostgreSQL's views follow a rename but fix a type. The others' go by names. */
  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MYSQL", "MARIADB", "DUCKDB"})
  void aViewInTheWayIsNamedAndStaysWhole(Target target) throws SQLException {
    mirror(target);
    sink.target.execute(
        "CREATE VIEW report AS SELECT n.a FROM notes n",
        "CREATE VIEW other AS SELECT b FROM notes");
    notes.columns("id integer", "c bigint", "b integer").renamed("a", "c").insert(2, LARGE, 21);

    Fault fault = sink.fault();
    assertThat(fault.kind()).isEqualTo(FaultKind.DRIFT);
    assertThat(fault.cause()).containsPattern("the view \\S*report is in the way");
    assertThat(sink.rows("SELECT * FROM report")).containsExactly("10");

    sink.target.execute("DROP VIEW report");
    sink.catchUp();
    assertThat(sink.rows("SELECT c FROM notes ORDER BY id")).containsExactly("10", "" + LARGE);
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "DUCKDB"})
  void aForeignKeyInTheWayIsNamed(Target target) throws SQLException {
    mirror(target);
    sink.target.execute("CREATE TABLE tags (note int, FOREIGN KEY (note) REFERENCES notes (id))");
    notes.columns("id bigint", "a integer", "b integer").insert(LARGE, 11, 21);

    assertThat(sink.fault().cause()).containsPattern("(?i)foreign key.* of \\S*tags is in the way");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "DUCKDB"})
  void aGeneratedColumnInTheWayIsNamed(Target target) throws SQLException {
    sink = new EvolvingSink(target);
    sink.target.execute(
        "CREATE TABLE notes (id int PRIMARY KEY, twice bigint GENERATED ALWAYS AS (id * 2)%s)"
            .formatted(target == Target.POSTGRES ? " STORED" : ""));
    sink.notes.columns("id bigint").snapshot(row(1L));

    assertThat(sink.fault().cause()).contains("column twice", "in the way");
  }

  /** Readers queue behind an ALTER for as long as it waits. */
  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MYSQL", "MARIADB"})
  void anAlterGivesWayToAnOpenTransaction(Target target) throws SQLException {
    mirror(target);
    notes.columns("id integer", "a bigint", "b integer").insert(2, LARGE, 21);
    try (Session analyst = sink.database.open()) {
      analyst.execute("START TRANSACTION", "SELECT * FROM notes");
      assertTimeout(Duration.ofSeconds(9), sink::attempt);
      assertThat(sink.rows("SELECT a FROM notes")).containsExactly("10");
      analyst.execute("COMMIT");
    }
    sink.catchUp();

    assertThat(sink.rows("SELECT a FROM notes ORDER BY id")).containsExactly("10", "" + LARGE);
  }
}
