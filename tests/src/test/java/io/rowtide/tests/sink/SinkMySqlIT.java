package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.tests.TypeTable;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Each server through the other's driver. The other tests use each with its own. */
@ParameterizedClass
@EnumSource(names = {"MYSQL", "MARIADB"})
class SinkMySqlIT {
  private static final String MARKER = "s3cret-mysql-value";

  @AutoClose private final SinkRig rig;

  SinkMySqlIT(Target target) {
    rig = new SinkRig(target);
    String url = rig.target.login().url();
    rig.sink.set(
        "connection.url",
        target == Target.MYSQL
            ? url.replace("jdbc:mysql:", "jdbc:mariadb:") + "?sslMode=trust"
            : url.replace("jdbc:mariadb:", "jdbc:mysql:"));
  }

  @Test
  void tablesThatCouldLoseRowsAreRefusedAndNoValueLeaks() {
    rig.target.execute(
        "CREATE TABLE second (id int PRIMARY KEY, note longtext, UNIQUE by_note (note(50)))",
        "CREATE TABLE loose (id varchar(20) COLLATE utf8mb4_bin PRIMARY KEY, note int)",
        "CREATE TABLE unsafe (id int PRIMARY KEY, note longtext) ENGINE=MyISAM");
    rig.table("second").snapshot(row(1, MARKER)).update(2, MARKER);
    rig.table("loose")
        .columns("id character varying(20)", "note integer")
        .snapshot(row("k", 1), row("k ", 2));
    rig.table("twins").columns("id integer", "note text", "Note text").snapshot(row(1, "a", "b"));
    rig.table("long_key").columns("id text", "note text").snapshot(row("k".repeat(769), "a"));
    rig.table("too_wide").columns(columns(500, "text")).snapshot(row(cells(500, "x".repeat(30))));
    rig.table("too_many").columns(columns(1020, "integer")).snapshot(row(cells(1020, 1)));
    rig.sink.set("block.action", "pause");
    rig.start();

    Map<String, String> reasons = rig.awaitBlocked(6);
    assertThat(reasons.get("second")).contains("by_note", "offset 1");
    assertThat(reasons.get("twins")).contains("note and Note");
    assertThat(reasons.get("long_key")).contains("768 characters", "id:bytes");
    assertThat(reasons.get("too_wide")).contains("Row size too large", "leave them out");
    assertThat(reasons.get("too_many")).contains("wider than the target allows", "leave them out");
    assertThat(reasons + rig.workerLog()).doesNotContain(MARKER);
    rig.awaitNotes("second", "1 " + MARKER);

    rig.runSqlOf(reasons.get("loose"));
    rig.table("unsafe").snapshot(row(1, "a"));
    rig.sink.set("table.public.unsafe.block.action", "fail");
    rig.start();
    rig.runSqlOf(rig.sink.awaitFailure());
    rig.start();
    rig.awaitNotes("loose", "k 1", "k  2");
    rig.awaitNotes("unsafe", "1 a");
  }

  @Test
  void aZeroDateInTheKeyIsMergedThroughADriverThatCountsOnlyChangedRows() {
    String url = rig.sink.config().get("connection.url");
    rig.sink.set("connection.url", url + (url.contains("?") ? "&" : "?") + "useAffectedRows=true");
    Literal zero = new Literal("0000-00-00");
    Script notes = rig.table("notes").from(TypeTable.MYSQL).columns("id date", "note text");
    notes.snapshot(row(zero, "a"));
    rig.sink.set("upsert.strategy", "merge");
    rig.start();
    rig.awaitRows("SELECT note FROM notes", "a");

    notes.update(zero, "b");

    rig.awaitRows("SELECT note FROM notes", "b");
  }

  @Test
  void rowsKeysNamesAndStatementsAreFittedToTheServersLimits() {
    rig.table("long_strings")
        .columns(columns(20, "character varying(2000)"))
        .snapshot(row(cells(20, "😀".repeat(2000))));
    rig.table("short_strings")
        .columns(columns(120, "character varying(60)"))
        .snapshot(row(cells(120, "😀".repeat(60))));
    rig.table("shared_key")
        .columns("a text", "b character varying(10)", "c bytea", "d bigint")
        .key("a", "b", "c", "d")
        .snapshot(row("😀".repeat(378), "b", new byte[1512], 1L));
    rig.table("as_bytes").columns("id text", "note text").snapshot(row("k".repeat(3072), "a"));
    rig.table(new TableId("public", "Line`Item?.%s{x}'"), rig.pipeline.topic("i"), 1)
        .columns("order integer", "A?`{b}'%s text", "_OP text")
        .snapshot(row(1, "a", "mine"))
        .update(1, "b", "mine");
    rig.table("respelled").snapshot(row(1, "a")).columns("ID integer", "Note text").insert(2, "b");
    Script large = rig.table("large");
    IntStream.range(0, 30).forEach(id -> large.insert(id, "'".repeat(20_000)));
    rig.table("oversized").snapshot(row(1, "x".repeat(300_000)));
    rig.sink.set("table.public.as_bytes.column.types", "id:bytes").set("block.action", "pause");
    String packet = rig.rows("SELECT @@max_allowed_packet").get(0);
    rig.target.execute("SET GLOBAL max_allowed_packet = 262144");
    try {
      rig.start();
      assertThat(rig.awaitBlocked(1).get("oversized")).contains("max_allowed_packet");
      rig.awaitRows("SELECT sum(length(note)) FROM large", "600000");
    } finally {
      rig.target.execute("SET GLOBAL max_allowed_packet = " + packet);
    }

    rig.awaitRows("SELECT length(c0), length(c19) FROM long_strings", "8000 8000");
    rig.awaitRows("SELECT length(c0), length(c119) FROM short_strings", "240 240");
    rig.awaitRows("SELECT length(a), length(c) FROM shared_key", "1512 1512");
    rig.awaitRows("SELECT length(id) FROM as_bytes", "3072");
    rig.awaitRows("SELECT `order`, _source_OP, _op FROM `Line``Item?.%s{x}'`", "1 mine U");
    rig.awaitNotes("respelled", "1 a", "2 b");
  }

  @Test
  void aWideTableFitsAsItGrowsOrSaysWhatWouldMakeItFit() {
    String user = rig.pipeline.prefix() + "_writer";
    rig.target.execute(
        "CREATE USER " + user + " IDENTIFIED BY 'writer-passw0rd'",
        "GRANT ALL ON `%s`.* TO %s".formatted(rig.target.name(), user),
        "CREATE TABLE brim (id int PRIMARY KEY, c0 varchar(16370)) CHARACTER SET utf8mb4");
    rig.sink.set("connection.user", user).set("connection.password", "writer-passw0rd");
    String full = "😀".repeat(60);
    Script page = rig.table("page").columns(columns(100, "character varying(60)"));
    page.snapshot(row(cells(100, full)));
    page.columns(columns(130, "character varying(60)")).update(cells(130, full));
    Script wide = rig.table("long_row").columns(columns(20, "character varying(815)"));
    wide.snapshot(row(cells(20, full)));
    wide.columns(columns(50, "character varying(815)")).update(cells(50, full));
    rig.table("latin")
        .from(TypeTable.MYSQL)
        .shape(latin1(220))
        .reading(Scope.SWAP)
        .snapshot(row(cells(220, "é".repeat(30))));
    rig.table("brim").columns(columns(5, "character varying(9000)")).snapshot(row(cells(5, "a")));
    rig.table("sparse").columns(columns(400, "text")).snapshot(row(cells(400, "a")));
    rig.sink.expectHeldTables();
    rig.start();

    rig.awaitRows("SELECT length(c0), length(c129) FROM page", "240 240");
    rig.awaitRows("SELECT length(c0), length(c49) FROM long_row", "240 240");
    rig.awaitRows("SELECT char_length(c219) FROM latin", "30");
    boolean needsGrant = rig.target.engine().equals(Servers.mysql());
    Map<String, String> reasons = rig.awaitBlocked(needsGrant ? 2 : 1);
    assertThat(reasons.get("brim")).contains("make room");
    reasons.values().forEach(rig::runSqlOf);
    rig.start();
    rig.awaitRows("SELECT c0, c4 FROM brim", "a a");
    rig.awaitRows("SELECT c399 FROM sparse", "a");
  }

  @Test
  void theGrantsThatValidationNamesAreEnoughThroughADeadlockAndAReadOnlySpell() {
    String user = rig.pipeline.prefix() + "_writer";
    rig.target.execute("CREATE USER " + user + " IDENTIFIED BY 'writer-passw0rd'");
    rig.sink.set("connection.user", user).set("connection.password", "wrong-passw0rd");
    rig.sink.set(
        "connection.url", rig.sink.config().get("connection.url").replace(rig.target.name(), ""));
    assertThat(rig.sink.validate()).containsOnlyKeys("connection.password");
    rig.sink.set("connection.password", "writer-passw0rd");
    assertThat(rig.sink.validate()).containsOnlyKeys("target.table");
    rig.sink.set("target.table", rig.target.name() + ".{table}");
    String problem = rig.sink.validate().get("connection.user").get(0);
    rig.target.execute(problem.substring(problem.indexOf("Run: ") + 5));
    Script notes = rig.table("notes").snapshot(row(1, "a"), row(2, "b"));
    notes.columns("id integer", "note text", "added integer").delete(2);
    String queue = rig.askForDeadLetters();
    rig.start();
    rig.awaitLedger("notes", "deleted", "1");

    int logged = rig.workerLog().length();
    try (Session rival = rig.target.open()) {
      // The transaction that has written less is the one rolled back.
      rival.execute(
          "CREATE TABLE ballast (n int)",
          "BEGIN",
          "INSERT INTO ballast VALUES (1)" + ", (1)".repeat(100));
      rival.execute("SELECT 1 FROM _rowtide_ledger FOR UPDATE");
      notes.update(1, "sink", 1);
      rig.awaitRows(
          "SELECT count(*) FROM information_schema.processlist WHERE info LIKE 'UPDATE%_rowtide_ledger%'",
          "1");
      rival.execute("UPDATE notes SET note = 'rival'", "COMMIT");
    }
    rig.awaitNotes("notes", "1 sink");
    rig.target.execute("SET GLOBAL read_only = ON");
    try {
      assertThat(rig.sink.validate().get("connection.url").get(0)).contains("read-only");
      notes.insert(3, "c", 3);
      rig.pipeline.await("a retry", () -> rig.workerLog().indexOf("error 1290", logged) > 0);
    } finally {
      rig.target.execute("SET GLOBAL read_only = OFF");
    }

    rig.awaitNotes("notes", "1 sink", "3 c");
    rig.awaitLedger("notes", "inserted, updated, flagged", "3 1 0");
    assertThat(rig.workerLog().substring(logged)).contains("error 1213").doesNotContain("passw0rd");
    assertThat(rig.pipeline.topics().read(queue)).isEmpty();
  }

  @Test
  @Tag("long")
  void aFullRefreshNamesTheGrantThatItLacks() {
    String user = rig.pipeline.prefix() + "_writer";
    rig.target.execute(
        "CREATE USER " + user + " IDENTIFIED BY 'writer-passw0rd'",
        "GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, CREATE TEMPORARY TABLES ON `%s`.* TO %s"
            .formatted(rig.target.name(), user));
    rig.sink.set("connection.user", user).set("connection.password", "writer-passw0rd");
    rig.table("notes").reading(Scope.SWAP).snapshot(row(1, "a")).snapshot(row(2, "b"));
    rig.start();
    rig.sink.awaitFailure();
    String reason = rig.target.value("SELECT reason FROM _rowtide_ledger WHERE state = 'blocked'");
    assertThat(reason).contains("full refresh", "GRANT DROP ON");
    rig.target.execute(reason.substring(reason.indexOf("GRANT"), reason.indexOf(';')));
    rig.start();
    rig.awaitNotes("notes", "2 b");
  }

  private static Shape latin1(int count) {
    ColumnType type =
        ColumnType.of(Kind.STRING)
            .declaredAs(new SourceType(TypeTable.MYSQL, "varchar(30)", "latin1"));
    List<Column> columns = new ArrayList<>(List.of(new Column("id", ColumnType.of(Kind.INT32))));
    IntStream.range(0, count).forEach(i -> columns.add(new Column("c" + i, type)));
    return new Shape(new TableId("public", "latin"), columns, List.of(0));
  }

  /** A key, and so many columns of a type. */
  private static String[] columns(int count, String type) {
    return Stream.concat(
            Stream.of("id integer"), IntStream.range(0, count).mapToObj(i -> "c" + i + " " + type))
        .toArray(String[]::new);
  }

  private static Object[] cells(int count, Object value) {
    Object[] cells = new Object[count + 1];
    Arrays.fill(cells, value);
    cells[0] = 1;
    return cells;
  }
}
