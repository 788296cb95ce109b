package io.rowtide.tests.sink;

import static io.rowtide.core.change.Unchanged.CELL;
import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.jdbc.JdbcStoreFactory;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import io.rowtide.sink.store.jdbc.engine.sqlserver.RecordingServer;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.tests.TypeTable;
import io.rowtide.tests.sqlserver.TSql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Drives the sink itself, and parses all that it would send to SQL Server or offer in a message.
 * Only the statements on the ledger are run, and those by a stand-in.
 */
class SqlServerStatementsTest {
  private static final TableId TABLE = new TableId("public", "or]der's ?-- größe");
  private static final String MIRROR = "[d]]b'o].[or]]der's ?-- größe]";
  private static final String LEDGER = "[d]]b'o].[_rowtide_ledger]";
  private static final Column KEY = column("k]e'y ?", Kind.STRING);
  private static final Column DAY = column("select", Kind.DATE);
  private static final Column NOTE = column("%s -- /* 注", Kind.STRING);
  private static final Column ADDED = column("[a\"d]", Kind.INT32);

  /** The tests share most of their statements. */
  private static final Set<String> CHECKED = new HashSet<>();

  @AutoClose private final RecordingServer server = new RecordingServer();
  private final MockProducer<byte[], byte[]> topic =
      new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
  private final Script script = new Script(topic, "t", TABLE).shape(shape(KEY, DAY, NOTE));
  private final Map<String, String> config = new HashMap<>();

  @AfterEach
  void everyStatementParsesAndNoCorruptedCopyDoes() {
    for (String sql : server.statements()) {
      if (CHECKED.add(sql)) {
        TSql.assertParses(sql);

        String corrupted = sql.matches("(?s)[^']*]].*") ? sql.replaceFirst("]]", "]") : "(" + sql;
        assertThat(TSql.parses(corrupted)).as(corrupted).isFalse();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mirror", "soft_delete", "history", "append"})
  void eachModeWritesChangesSweepsRefreshesAndRescues(String mode) {
    config.put("write.mode", mode);
    script.snapshot(row("a", 1, "x"), row("b", 2, "y"));
    script.insert("c", 3, "z").update("a", 4, CELL).delete("b");
    run();
    script.snapshot(row("a", 1, "x"));
    run();
    script.truncate().insert("a", 1, "x");
    script.reading(Scope.SWAP).snapshot(row("a", 1, "x"));
    script
        .reading(
            new Scope(Scope.Ending.SWAP, new Scope.Range("select", "1970-01-01", "1971-01-01")))
        .snapshot(row("b", 1, "x"));
    run();
    config.put("drift.policy", "rescue");
    script.reading(Scope.SWEEP).shape(shape(KEY, DAY, NOTE, ADDED));
    script.update("a", 1, CELL, 5).update("b", 1, "x", 5);
    run();

    assertSent("[_rowtide_refresh_", "CAST(? AS date)", "ADD [_rescued]", "STRING_AGG", "< ? OR");
    assertSent(mode.matches("history|append") ? "LEFT JOIN" : "WITH (HOLDLOCK)");
  }

  @Test
  void aStaleTasksCommitIsRefused() {
    script.snapshot(row("a", 1, "x"));
    run();
    script.insert("b", 2, "y");
    server.beforeNextLedgerUpdate(
        () -> {
          script.insert("c", 3, "z");
          run();
        });

    // This task is held up with row b, while its successor commits rows b and c.
    run();

    assertThat(server.queryLedger("SELECT kafka_offset, inserted, state FROM " + LEDGER))
        .containsExactly(List.of("2", "3", "streaming"));
    assertThat(server.rowsWrittenTo(MIRROR)).isEqualTo(3);
  }

  @Test
  void anOlderLedgerGainsTheColumnsThatItLacks() {
    script.snapshot(row("a", 1, "x"));
    run();
    for (String column : List.of("hidden_columns", "stale_seq")) {
      server.execute("ALTER TABLE %s DROP COLUMN %s".formatted(LEDGER, column));
    }
    script.insert("b", 2, "y");
    run();

    assertSent("ADD hidden_columns", "ADD stale_seq");
    assertThat(server.queryLedger("SELECT inserted FROM " + LEDGER)).containsExactly(List.of("2"));
  }

  @Test
  void keysMatchOnlyIfTheirLengthsDo() {
    config.put("upsert.strategy", "delete_insert");
    script.snapshot(row("k", 1, "x")).update("k ", 1, "y");
    run();

    assertSent("DELETE m FROM", "DATALENGTH(m.[k]]e'y ?]) = DATALENGTH(s.[k]]e'y ?])");
    assertThat(server.statements()).noneMatch(sql -> sql.contains("MERGE"));
  }

  @Test
  void aKeylessTableIsAppendedAndRefreshed() {
    config.put("write.mode", "append");
    script.key().snapshot(row("a", 1, "x")).truncate();
    script.reading(Scope.SWAP).snapshot(row("a", 1, "x"));
    run();

    assertSent("VALUES ('T'", "PRIMARY KEY ([_seq])");
  }

  @ParameterizedTest
  @ValueSource(strings = {TypeTable.POSTGRES, TypeTable.MYSQL, TypeTable.SQLSERVER})
  void everyTypeIsDeclaredStagedComparedAndKnownAgain(String engine) {
    List<Column> columns = new ArrayList<>(List.of(KEY));
    TypeTable.ALL.stream()
        .filter(entry -> entry.engine().equals(engine))
        .forEach(entry -> columns.add(new Column(entry.declaration(), entry.type())));
    Object[] cells = new Object[columns.size()];
    cells[0] = "k";
    config.put("write.mode", "history");
    script.from(engine).shape(new Shape(TABLE, columns, List.of(0))).snapshot(row(cells));
    run();

    assertSent("IS NULL AND s.");
  }

  @Test
  void manyRowsWithLongNamesBindNoValue() {
    config.put("target.table", "new]schema." + "n".repeat(200));
    script.shape(shape(KEY, column("c".repeat(200), Kind.INT32)));
    IntStream.range(0, 1200).forEach(id -> script.insert("k" + id, id));
    run();

    assertSent("CREATE SCHEMA [new]]schema]");
    assertThat(server.statements())
        .filteredOn(sql -> sql.contains("#rowtide_stage) AS s"))
        .singleElement()
        .asString()
        .startsWith("INSERT INTO")
        .doesNotContain(" ?,");
  }

  @Test
  void hooksRunInAScopeOfTheirOwn() {
    config.put(
        "sql.after.snapshot", "INSERT INTO loads SELECT {mirror_name}, count(*) FROM {mirror}");
    script.snapshot(row("a", 1, "x"));
    run();

    assertSent("sp_executesql N'INSERT INTO loads SELECT N''or]der''''s", "CURRENT_TRANSACTION_ID");
  }

  @Test
  void aRenameIsOfferedAndSoIsADrop() {
    script.snapshot(row("a", 1, "x"));
    script.shape(shape(KEY, DAY, column("me]mo'", Kind.STRING))).insert("b", 1, "x");

    assertThat(blocked()).contains("sp_rename", "N'me]mo''', 'COLUMN'", "DROP COLUMN");
    assertThat(server.statements()).noneMatch(sql -> sql.contains("DROP CONSTRAINT"));
  }

  @Test
  void evolveWidensAKeyWhileItIsDropped() {
    config.put("drift.policy", "evolve");
    script.columns("id integer", "a integer").snapshot(row(1, 1));
    script.columns("id bigint", "a bigint").insert(2L, 2L);
    run();

    assertThat(String.join("\n", server.statements()))
        .containsSubsequence(
            "DROP CONSTRAINT [p]]k]",
            "ALTER COLUMN [id] bigint NOT NULL",
            "ALTER COLUMN [a] bigint NULL",
            "ADD PRIMARY KEY ([id])");
  }

  @Test
  void evolveNamesAViewThatARenameWouldBreak() {
    config.put("drift.policy", "evolve");
    script.columns("id bigint", "a bigint").snapshot(row(1L, 1L));
    server.answer("sys.sql_expression_dependencies", "the view dbo.report");
    script.columns("id bigint", "b bigint").renamed("a", "b").insert(3L, 3L);

    assertThat(blocked()).contains("the view dbo.report is in the way", "sp_rename");
  }

  @Test
  void aKeyIsDroppedForItsColumnToBeRetypedAndThenAdded() {
    script.snapshot(row("a", 1, "x"));
    run();
    config.put("column.types", KEY.name() + ":bytes, select:text");
    script.insert("b", 1, "x");

    assertThat(blocked())
        .containsSubsequence(
            "DROP CONSTRAINT [p]]k]",
            "_BIN2_UTF8",
            "varbinary(900) NOT NULL",
            "BIN2 NULL",
            "EXEC (");
  }

  @Test
  void bytesBecomeTheTextThatTheSinkWouldWrite() {
    script.columns("id bytea").snapshot(row((Object) new byte[1]));
    run();
    config.put("column.types", "id:text");
    script.insert((Object) new byte[2]);

    assertThat(blocked()).containsSubsequence("BEGIN TRANSACTION", "LOWER(CONVERT(", "COMMIT");
  }

  @Test
  void aHookThatLeavesATransactionOpenIsRefused() {
    server.answer("@@TRANCOUNT", -1);
    config.put("sql.after.merge", "EXEC audit");
    script.snapshot(row("a", 1, "x"));

    assertThatThrownBy(this::run).hasMessageContainingAll("sql.after.merge", "left that open");
  }

  @Test
  void aNewKeysColumnsAreMadeNotNullAndTheOldOnesNull() {
    script.snapshot(row("a", 1, "x"));
    script.shape(new Shape(TABLE, List.of(KEY, DAY, NOTE, ADDED), List.of(2, 3)));
    script.insert("b", 1, "x", 1);

    assertThat(blocked())
        .containsSubsequence("DELETE FROM", "BIN2 NULL", "int NOT NULL", "ADD PRIMARY KEY (");
  }

  @Test
  void anAdoptedKeyMayBeAnIdentityBesideARowversion() {
    server.execute(
        "CREATE TABLE %s ([id] bigint IDENTITY, [v] rowversion, PRIMARY KEY ([id]))"
            .formatted(MIRROR));
    script.columns("id integer", "note text").snapshot(row(1, "a"));
    run();

    assertSent("SET IDENTITY_INSERT " + MIRROR + " ON; MERGE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"int IDENTITY", "rowversion"})
  void aColumnThatTheServerFillsCannotTakeTheSourcesValues(String type) {
    server.execute(
        "CREATE TABLE %s ([id] int, [n] %s, PRIMARY KEY ([id]))".formatted(MIRROR, type));
    script.columns("id integer", "n integer").snapshot(row(1, 1));

    assertThat(blocked()).contains("The server fills column n", "ADD [n] int");
  }

  @Test
  void anAdoptedKeyMustTellCasesApart() {
    server.execute(
        "CREATE TABLE %s ([id] nvarchar(450) COLLATE Latin1_General_CI_AS, PRIMARY KEY ([id]))"
            .formatted(MIRROR));
    script.columns("id text").snapshot(row("k"));

    assertThat(blocked()).contains("nvarchar(450) COLLATE Latin1_General_100_BIN2 NOT NULL");
  }

  @Test
  void aTableWithRowsIsHandedOverOnlyByHand() {
    server.execute("CREATE TABLE %s ([id] int, PRIMARY KEY ([id]))".formatted(MIRROR));
    server.answer("SELECT TOP", 1);
    script.columns("id integer").snapshot(row(1));

    assertThat(blocked()).contains("SET owned = 1 WHERE mirror = N'");
  }

  @Test
  void theFirstLedgerGainsTheStreamInItsKey() throws StoreException {
    try (MirrorStore store =
        new JdbcStoreFactory(server, new Settings(SinkSettings.ALL, config)).connect()) {
      server.execute(FirstLedger.create("[d]]b'o].[_rowtide_ledger]", store.types()));
    }
    script.snapshot(row("a", 1, "x"));
    run();

    assertSent(
        "ADD stream nvarchar(128) NOT NULL",
        "DROP CONSTRAINT",
        "([mirror], [stream], [kafka_partition])");
    assertThat(server.statements()).noneMatch(sql -> sql.contains("ALTER COLUMN [stream]"));
  }

  @Test
  void aMirrorIsNotShared() {
    config.put("target.table", "one");
    script.snapshot(row("a", 1, "x"));
    new Script(topic, "o'ther", new TableId("a'b", "c")).snapshot(row(1, "a"));

    assertThat(blocked()).contains("topic = N'o''ther'");
  }

  @Test
  void aCascadeIsRefused() {
    server.answer("sys.foreign_keys", "s", "t]t", "f]k");
    script.snapshot(row("a", 1, "x"));

    assertThat(blocked()).contains("DROP CONSTRAINT [f]]k]");
  }

  @Test
  void rescueNamesTheCompatibilityLevelThatItNeeds() {
    server.answer("SERVERPROPERTY", 3, "data]base", 100, true);
    config.putAll(Map.of("drift.policy", "rescue", "write.mode", "history"));
    script.snapshot(row("a", 1, "x"));

    assertThat(blocked()).contains("COMPATIBILITY_LEVEL = 130");
  }

  @Test
  void validationGivesWhatIsLacking() throws SQLException {
    server.answer("Updateability", "READ_ONLY");
    server.answer("HAS_PERMS_BY_NAME", false);
    List<String> lacking = new ArrayList<>();
    try (TargetSession session = TargetSession.open(server)) {
      lacking.addAll(session.dialect().serverProblems());
      lacking.addAll(session.dialect().missingPrivileges("ne]w"));
      server.answer("SCHEMA_ID", 1);
      lacking.addAll(session.dialect().missingPrivileges("ol]d"));
    }

    lacking.forEach(lack -> server.statements().add(lack.replaceFirst(".*[Rr]un: ", "")));
    assertSent("SET READ_WRITE", "CREATE TABLE, CREATE SCHEMA TO", "ALTER ON SCHEMA::[ol]]d] TO");
  }

  /** Runs a new task from the topic's start. */
  private void run() {
    Settings settings = new Settings(SinkSettings.ALL, config);
    try (InProcessSink task = new InProcessSink(new JdbcStoreFactory(server, settings), config)) {
      task.catchUp(topic.history());
    }
  }

  /** The message with which a run stops. Its SQL is to be parsed too. */
  private String blocked() {
    String message = catchThrowableOfType(TableBlockedException.class, this::run).getMessage();
    List<String> offered = message.lines().filter(line -> line.startsWith("  ")).toList();
    assertThat(offered).as("SQL in %s", message).isNotEmpty();
    server.statements().addAll(offered);
    return message;
  }

  private void assertSent(String... parts) {
    assertThat(String.join("\n", server.statements())).contains(parts);
  }

  private static Shape shape(Column... columns) {
    return new Shape(TABLE, List.of(columns), List.of(0));
  }

  private static Column column(String name, Kind kind) {
    return new Column(name, ColumnType.of(kind));
  }
}
