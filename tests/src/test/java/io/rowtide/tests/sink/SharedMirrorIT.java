package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.SqlStores;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.sink.masking.MirrorRewrite;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Target;
import io.rowtide.tests.fixture.Wait;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A shared mirror in each database, with a task for each shard, and the SQL that people run. */
@ParameterizedClass
@EnumSource(Target.class)
class SharedMirrorIT {
  private static final AtomicInteger DATABASES = new AtomicInteger();

  private final Map<String, String> config = new HashMap<>(Map.of("shard.column", "store"));
  private final Database database;
  private final Session target;
  private final Store north = new Store("north");
  private final Store south = new Store("south");

  /** One shard's topic. */
  private final class Store {
    final String name;
    final MockProducer<byte[], byte[]> topic =
        new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
    final Script script;

    Store(String name) {
      this.name = name;
      script = new Script(topic, name + ".public.notes", new TableId("public", "notes"));
    }

    InProcessSink start() {
      Map<String, String> named = new HashMap<>(config);
      named.put("name", name);
      return new InProcessSink(SqlStores.of(named), named);
    }

    void apply() {
      try (InProcessSink task = start()) {
        task.catchUp(topic.history());
      }
    }

    Fault fault() {
      return catchThrowableOfType(TableBlockedException.class, this::apply).fault();
    }
  }

  SharedMirrorIT(Target engine) throws SQLException {
    database = new Database(engine.engine(), "shared_" + DATABASES.incrementAndGet());
    config.putAll(database.connectionConfig());
    // One process can have a DuckDB file open in only one way.
    target =
        new Session(
            SinkInspector.database(Login.of(new Settings(SinkSettings.ALL, config))).connect());
  }

  @AfterEach
  void dropDatabase() {
    target.close();
    database.close();
  }

  @Test
  void tasksCreateAlterAndWriteOneMirrorAtOnce() {
    List<String> union = new ArrayList<>();
    List<CompletableFuture<Void>> tasks = new ArrayList<>();
    for (int number = 1; number <= 4; number++) {
      Store store = new Store("s" + number);
      // Each needs a wider amount than the one before, so a stale plan would round a value.
      BigDecimal amount = BigDecimal.ONE.movePointLeft(number);
      store.script.columns("id integer", "amount numeric(8,0)").snapshot(row(1, BigDecimal.ONE));
      store
          .script
          .columns(
              "id integer",
              "amount numeric(%s,%s)".formatted(8 + number, number),
              "own" + number + " text")
          .added("own" + number)
          .insert(2, amount, "x");
      union.addAll(List.of(store.name + " 1 1.0000", store.name + " 2 " + amount.setScale(4)));
      tasks.add(
          CompletableFuture.runAsync(
              () -> applyUntil(store, 2), work -> new Thread(work, store.name).start()));
    }

    tasks.forEach(CompletableFuture::join);

    assertThat(rows("store, id, amount")).containsExactlyInAnyOrderElementsOf(union);
    assertThat(rows("count(own1), count(own2), count(own3), count(own4)"))
        .containsExactly("1 1 1 1");
  }

  @Test
  void aFullRefreshOutlastsAnotherShardsWiderColumn() {
    north.script.columns("id integer", "n integer").reading(Scope.SWAP).begin(row(1, 1));
    north.apply();
    south.script.columns("id integer", "n bigint").snapshot(row(1, 1L << 40));
    south.apply();

    north.script.finish(row(2, 2));
    north.apply();

    assertThat(rows("store, n"))
        .containsExactlyInAnyOrder("north 1", "north 2", "south " + (1L << 40));
  }

  @Test
  void noShardsTypeHoldsAnotherUp() {
    config.put("block.action", "pause");
    for (Store store : List.of(north, south)) {
      store.script.columns("id integer", "code character(5)").snapshot(row(1, "abcde"));
      store.apply();
    }
    north.script.columns("id integer", "code character(10)").insert(2, "abcdefghij");
    north.apply();

    south.script.insert(2, "fghij");
    south.apply();

    assertThat(rows("store, code")).contains("south abcde", "south fghij");
  }

  @Test
  void aRenameThatIsNotProvedIsDecidedForItsShardAlone() {
    for (Store store : List.of(north, south)) {
      store.script.snapshot(row(1, store.name));
      store.apply();
      store.script.columns("id integer", "memo text").insert(2, "new");
    }

    Fault fault = north.fault();
    assertThat(fault.cause()).contains("shard north", "not proved");
    run(fault, 0);
    north.apply();
    run(south.fault(), 1);
    south.apply();

    assertThat(rows("store, id, note, memo"))
        .containsExactlyInAnyOrder(
            "north 1 null north", "north 2 null new", "south 1 null null", "south 2 null new");
  }

  @Test
  void anExclusionClearsItsShardsValuesOnceThatIsApproved() {
    config.put("write.mode", "history");
    for (Store store : List.of(north, south)) {
      store.script.snapshot(row(1, store.name));
      store.apply();
    }
    north.script.columns("id integer").hiding(Map.of("note", "excluded")).insert(2);
    assertThat(north.fault().remedies().get(0).steps()).containsExactly(RemedyStep.REWRITE);

    try (SinkInspector sink = new SinkInspector(config)) {
      assertThat(sink.rewriteStep(entry(sink, "south"), true)).isEqualTo(MirrorRewrite.Step.NONE);
      sink.approveRewrite(entry(sink, "north"));
      north.apply();
      assertThat(sink.rewriteStep(entry(sink, "north"), true)).isEqualTo(MirrorRewrite.Step.NONE);
    }

    assertThat(rows("store, id, note"))
        .containsExactlyInAnyOrder("north 1 null", "north 2 null", "south 1 south");
  }

  @Test
  void aRewriteMasksItsShardAlone() {
    config.put("write.mode", "history");
    for (Store store : List.of(north, south)) {
      store.script.snapshot(row(1, "secret"));
      store.apply();
    }
    target.execute("UPDATE notes SET _seq = 1");
    north.script.hiding(Map.of("note", "fixed:hidden")).insert(2, "hidden");
    north.apply();

    try (SinkInspector sink = new SinkInspector(config)) {
      sink.rewrite(entry(sink, "north"), column -> Optional.of(text -> "hidden"));
    }

    assertThat(rows("store, id, note"))
        .containsExactlyInAnyOrder("north 1 hidden", "north 2 hidden", "south 1 secret");
  }

  @Test
  void aTableWithRowsOfTheUsersIsTakenOnlyShardByShard() {
    north.script.snapshot(row(1, "a"), row(2, "b"));
    south.script.snapshot(row(1, "a"));
    north.apply();
    target.execute("DELETE FROM _rowtide_ledger", "DELETE FROM _rowtide_ledger_schemas");

    assertThat(south.fault().cause()).contains("the ledger does not know it");
    run(south.fault(), 1);
    south.apply();

    assertThat(north.fault().cause()).contains("the ledger does not know it");
    assertThat(rows("store, id")).containsExactlyInAnyOrder("north 1", "north 2", "south 1");
  }

  /** A task that has met a lock or a conflict writes at a later call. */
  private void applyUntil(Store store, long rows) {
    Map<String, String> holding = new HashMap<>(config);
    holding.putAll(Map.of("name", store.name, "block.action", "pause"));
    try (InProcessSink task = new InProcessSink(SqlStores.of(holding), holding);
        SinkInspector sink = new SinkInspector(holding)) {
      // The ledger cannot be read while another task is making it.
      Wait.atMost(Duration.ofMinutes(1))
          .ignoreExceptionsMatching(
              e -> String.valueOf(e.getMessage()).startsWith("Cannot read the target"))
          .until(
              () -> {
                task.catchUp(store.topic.history());
                return sink.ledger(List.of()).stream()
                    .anyMatch(
                        it -> it.shard().equals(store.name) && it.counts().inserted() == rows);
              });
    }
  }

  private static LedgerSummary entry(SinkInspector sink, String shard) {
    return sink.ledger(List.of()).stream()
        .filter(entry -> entry.shard().equals(shard))
        .findAny()
        .orElseThrow();
  }

  private void run(Fault fault, int remedy) {
    target.execute(fault.remedies().get(remedy).steps().get(0).arguments().toArray(String[]::new));
  }

  private List<String> rows(String columns) {
    return target.rows("SELECT " + columns + " FROM notes").stream()
        .map(row -> String.join(" ", row))
        .toList();
  }
}
