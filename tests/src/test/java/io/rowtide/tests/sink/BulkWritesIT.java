package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.SqlStores;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Target;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The shortcuts that a store takes for many rows must not show in what it writes. */
class BulkWritesIT {
  private static final AtomicInteger DATABASES = new AtomicInteger();
  private static final int ROWS = 300;

  private final MockProducer<byte[], byte[]> topic =
      new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
  private final Script notes = new Script(topic, "t", new TableId("public", "notes"));
  private Database database;
  private InProcessSink sink;

  @AfterEach
  void stop() {
    sink.close();
    database.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MYSQL", "MARIADB"})
  void manyRowsHaveTheValuesThatFewDo(Target target) {
    start(target, "mirror");
    notes.columns(
        "id integer",
        "big bigint",
        "flag boolean",
        "amount numeric(30,10)",
        "ratio double precision",
        "note text",
        "data bytea",
        "born date",
        "seen timestamp with time zone");
    notes.snapshot(IntStream.range(0, ROWS).mapToObj(id -> row(cells(id, id))).toArray(Row[]::new));
    catchUp();
    for (int id = 0; id < ROWS; id++) {
      notes.insert(cells(ROWS + id, id));
      if (id % 50 == 49) {
        catchUp();
      }
    }

    String query =
        "SELECT big, flag, amount, ratio, note, md5(data), born, seen FROM notes WHERE id %s %s ORDER BY id";
    assertThat(database.rows(query.formatted("<", ROWS)))
        .hasSize(ROWS)
        .isEqualTo(database.rows(query.formatted(">=", ROWS)));
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MYSQL", "MARIADB"})
  void aFirstSnapshotThatReadsRowsAgainOpensNoSecondVersion(Target target) {
    start(target, "history");
    notes.begin(rows(0, ROWS));
    catchUp();
    notes.finish(rows(ROWS - 1, 2 * ROWS));
    catchUp();

    assertThat(database.rows("SELECT count(*) FROM notes")).containsExactly(List.of("600"));
  }

  @Test
  void aMirrorThatNothingWatchesHasItsRowsReloaded() {
    assertThat(reloadedAfter("GRANT SELECT ON notes TO PUBLIC")).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE notes ADD mine integer",
        "CREATE TABLE child (id integer REFERENCES notes)",
        "CREATE TRIGGER t BEFORE UPDATE ON notes FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()",
        "CREATE PUBLICATION downstream FOR TABLE notes",
        "GRANT UPDATE ON notes TO PUBLIC",
        "GRANT UPDATE (note) ON notes TO PUBLIC",
        "CREATE INDEX ON notes (note)"
      })
  void aMirrorInWhichADeleteWouldShowIsUpdatedInPlace(String addition) {
    assertThat(reloadedAfter(addition)).isZero();
  }

  @Test
  void aMirrorWithALockedRowIsUpdatedInPlace() {
    start(Target.POSTGRES, "mirror");
    notes.snapshot(rows(0, 3 * ROWS));
    catchUp();
    try (Session locker = database.open()) {
      locker.execute("BEGIN", "SELECT FROM notes WHERE id = %d FOR SHARE".formatted(2 * ROWS));
      IntStream.range(0, ROWS).forEach(id -> notes.update(id, "new"));
      catchUp();
    }

    assertThat(database.number("SELECT count(*) FROM notes WHERE note = 'new' AND xmax <> 0"))
        .isEqualTo(ROWS);
  }

  @Test
  void onlyLongTextThatDoesNotShrinkIsStoredUncompressed() {
    start(Target.POSTGRES, "mirror");
    byte[] noise = new byte[30_000];
    new Random(1).nextBytes(noise);
    notes.columns("id integer", "brief text", "prose text", "secret text");
    notes.snapshot(row(1, "a", "word ".repeat(8000), Base64.getEncoder().encodeToString(noise)));
    catchUp();

    assertThat(
            database.rows(
                "SELECT attname FROM pg_attribute WHERE attrelid = 'notes'::regclass AND attstorage = 'e'"))
        .containsExactly(List.of("secret"));
  }

  /** Updates many rows, and counts those that lack the lock which an upsert leaves on a row. */
  private int reloadedAfter(String statement) {
    start(Target.POSTGRES, "mirror");
    notes.snapshot(rows(0, 3 * ROWS));
    catchUp();
    database.execute(statement);
    IntStream.range(0, ROWS).forEach(id -> notes.update(id, "new"));
    catchUp();

    assertThat(database.rows("SELECT note, count(*) FROM notes GROUP BY note ORDER BY note"))
        .containsExactly(List.of("new", "300"), List.of("old", "600"));
    return database.rows("SELECT id FROM notes WHERE note = 'new' AND xmax = 0").size();
  }

  private void start(Target target, String mode) {
    database = new Database(target.engine(), "bulk_" + DATABASES.incrementAndGet());
    Map<String, String> config = new HashMap<>(database.connectionConfig());
    config.put("name", database.name());
    config.put("write.mode", mode);
    sink = new InProcessSink(SqlStores.of(config), config);
  }

  private void catchUp() {
    sink.catchUp(topic.history());
  }

  private static Row[] rows(int from, int to) {
    return IntStream.range(from, to).mapToObj(id -> row(id, "old")).toArray(Row[]::new);
  }

  private static Object[] cells(int id, int seed) {
    Random random = new Random(seed);
    Object[] cells = {
      id,
      random.nextLong(),
      random.nextBoolean(),
      BigDecimal.valueOf(random.nextLong(), 10),
      random.nextGaussian(),
      "é\\'\t😀 " + seed,
      new byte[] {0, -1, (byte) seed},
      random.nextInt(20_000),
      "2024-02-29T23:59:59.%sZ".formatted(1 + random.nextInt(999_999))
    };
    cells[1 + random.nextInt(cells.length - 1)] = null;
    return cells;
  }
}
