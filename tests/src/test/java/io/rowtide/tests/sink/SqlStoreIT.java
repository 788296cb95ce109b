package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.SqlStores;
import io.rowtide.sink.ledger.ChangeCounts;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.StoreFactory;
import io.rowtide.sink.store.Writes;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Target;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Target.class)
class SqlStoreIT extends SharedMirrorContract {
  private static final Set<String> FLAGS = Set.of("_deleted", "_current", "_partial");
  private static final AtomicInteger DATABASES = new AtomicInteger();

  private final Database database;
  private final Session target;

  SqlStoreIT(Target engine) throws SQLException {
    database = new Database(engine.engine(), "store_" + DATABASES.incrementAndGet());
    config.putAll(database.connectionConfig());
    // One process can have a DuckDB file open in only one way.
    target =
        new Session(
            SinkInspector.database(Login.of(new Settings(SinkSettings.ALL, config))).connect());
  }

  @AfterEach
  void dropDatabase() {
    stopTasks();
    target.close();
    database.close();
  }

  @Override
  StoreFactory stores() {
    return SqlStores.of(config);
  }

  @Override
  List<String> rows(String columns) {
    String select =
        Stream.of(columns.split(" "))
            .map(
                name ->
                    FLAGS.contains(name) ? "CASE WHEN " + name + " = '0' THEN 0 ELSE 1 END" : name)
            .collect(joining(", "));
    return target.rows("SELECT " + select + " FROM notes").stream()
        .map(row -> String.join(" ", row))
        .toList();
  }

  @Override
  void deleteRow(int id) {
    target.execute("DELETE FROM notes WHERE id = " + id);
  }

  @Override
  void dropMirror() {
    target.execute("DROP TABLE notes");
  }

  @Test
  void aRangeOfAColumnThatIsMappedToTextIsAGap() {
    config.put("table.public.notes.column.types", "id:text");
    notes.snapshot(row(9, "a", "x"), row(10, "b", "x"));
    notes.sweep(new Scope.Range("id", Scope.Range.OPEN, "10"), row(10, "b", "x"));

    catchUp(start());

    assertThat(entry().status().state()).isEqualTo("gap");
    assertThat(rows("id")).containsExactlyInAnyOrder("9", "10");
  }

  @Test
  void aLedgerThatIsKeyedByMirrorAloneIsReadAndThenMigratedWhole() throws StoreException {
    notes.snapshot(row(1, "a", "x")).update(1, "b", "x");
    catchUp(start());
    stopTasks();
    LedgerEntry before = entry();
    String kept = FirstLedger.COLUMNS;
    List<List<String>> stored = target.rows("SELECT " + kept + " FROM _rowtide_ledger");
    try (MirrorStore store = stores().connect()) {
      target.execute(
          FirstLedger.create("saved", store.types()),
          "INSERT INTO saved SELECT " + kept + " FROM _rowtide_ledger",
          "DROP TABLE _rowtide_ledger",
          FirstLedger.create("_rowtide_ledger", store.types()),
          "INSERT INTO _rowtide_ledger SELECT * FROM saved");
    }
    assertThat(entry().progress().mark()).isEqualTo(before.progress().mark());

    try (MirrorStore store = stores().connect()) {
      store.open(before.mirror());
    }

    assertThat(target.rows("SELECT " + kept + " FROM _rowtide_ledger")).isEqualTo(stored);
    notes.insert(2, "c", "x");
    catchUp(start());
    assertThat(rows("id note")).containsExactlyInAnyOrder("1 b", "2 c");
    assertThat(entry().counts()).isEqualTo(new ChangeCounts(2, 1, 0, 2, 0));
    try (MirrorStore store = stores().connect()) {
      LedgerEntry north =
          LedgerEntry.first(
              before.mirror(),
              new StreamPartition("north", before.stream().table(), "north.notes", 0));
      store.commit(store.open(before.mirror()), Writes.of(List.of(north)));
    }
    assertThat(target.rows("SELECT stream, inserted FROM _rowtide_ledger ORDER BY stream"))
        .containsExactly(List.of("", "2"), List.of("north", "0"));
  }
}
