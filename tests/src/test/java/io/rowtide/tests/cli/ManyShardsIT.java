package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.SqlFailure;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hundreds of stores into one mirror, in one worker, under writes and each store's own trouble. */
@Tag("long")
class ManyShardsIT {
  private record Store(String name, Database database, String table) {}

  @TempDir Path folder;

  @AutoClose private final ConnectWorker worker = Servers.privateWorker(it -> it.heap("2g"));

  @AutoClose
  private final Engine postgres = Servers.privatePostgres(Map.of("max_connections", "400"));

  private final Database target = new Database(postgres, "warehouse");
  private final Map<String, String> environment = new HashMap<>();
  private final List<Store> stores = new ArrayList<>();
  private final Set<Store> offline = ConcurrentHashMap.newKeySet();
  private volatile boolean writing = true;

  @AfterEach
  void stopWriting() {
    writing = false;
  }

  @Test
  void twoHundredSchemasThroughOneSource() throws IOException {
    Database saas = new Database(postgres, "saas");
    for (int number = 0; number < 200; number++) {
      saas.execute("CREATE SCHEMA s" + number);
      stores.add(new Store("s" + number, saas, "s%d.inventory".formatted(number)));
    }
    environment.put("SAAS", Outcome.urlOf(saas));
    CompletableFuture<Void> writer = start("schemas", "source: SAAS");

    disturb("--streams", "s1.inventory");

    finish(writer);
  }

  @Test
  void fiftyDatabasesThroughFiftySources() throws IOException {
    try (Engine mysql = Servers.privateMysql(Map.of("max_connections", "400"))) {
      StringBuilder sources = new StringBuilder("sources:");
      for (int number = 0; number < 50; number++) {
        String name = "s" + number;
        Database database = new Database(number < 25 ? postgres : mysql, name);
        stores.add(new Store(name, database, "inventory"));
        environment.put("URL_" + name, number < 25 ? Outcome.urlOf(database) : ownUser(database));
        sources.append("\n  %1$s: URL_%1$s".formatted(name));
      }
      CompletableFuture<Void> writer = start("databases", sources.toString());

      offline.add(stores.get(2));
      // The test's own session stays, so the store goes on taking writes.
      String own = stores.get(2).database().rows("SELECT pg_backend_pid()").get(0).get(0);
      target.execute(
          "ALTER DATABASE s2 ALLOW_CONNECTIONS false",
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 's2' AND pid <> "
              + own);
      disturb("--sources", "s1");
      target.execute("ALTER DATABASE s2 ALLOW_CONNECTIONS true");
      offline.clear();
      stores.get(2).database().execute("ALTER TABLE inventory ADD COLUMN note varchar(20)");

      finish(writer);
    }
  }

  /** A login that sees one database, as each store's own server would show. */
  private static String ownUser(Database database) {
    database.execute(
        "CREATE USER %1$s IDENTIFIED BY 'its-own'".formatted(database.name()),
        "GRANT SELECT ON %1$s.* TO %1$s".formatted(database.name()),
        "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + database.name());
    return database.login().url() + "?password=its-own&user=" + database.name();
  }

  private CompletableFuture<Void> start(String name, String sources) throws IOException {
    for (Store store : stores) {
      store
          .database()
          .execute(
              "CREATE TABLE %s (id int PRIMARY KEY, n int)".formatted(store.table()),
              "INSERT INTO %s WITH RECURSIVE ids (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM ids WHERE i < 500) SELECT i, 0 FROM ids"
                  .formatted(store.table()));
    }
    environment.put("WAREHOUSE", Outcome.urlOf(target));
    environment.put("ROWTIDE_CONNECT", worker.url().toString());
    Files.writeString(
        folder.resolve("stores.yaml"),
        """
        name: %s
        %s
        target: WAREHOUSE
        shard_column: store
        sink_settings: {tasks.max: 2}
        streams: {'*.inventory': {mode: change-capture}}
        """
            .formatted(name, sources));
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(this::write, work -> new Thread(work, "writer").start());
    rowtide("apply", "--inline-secrets");
    awaitInEveryStore(1001, "");
    return writer;
  }

  /** No step may rewrite, or hold up, a row of another store. */
  private void disturb(String... choosingTheSecond) {
    String stamps =
        "SELECT store, _seq FROM inventory WHERE id = 1001 AND store NOT IN ('s0', 's1') ORDER BY 1";
    List<List<String>> before = target.rows(stamps);
    stores.get(0).database().execute("TRUNCATE " + stores.get(0).table());
    rowtide(
        "resnapshot",
        Stream.concat(Stream.of("--yes"), Stream.of(choosingTheSecond)).toArray(String[]::new));
    awaitInEveryStore(1002, "");
    assertThat(target.rows(stamps)).isEqualTo(before);
    for (Store store : online()) {
      store
          .database()
          .execute("ALTER TABLE %s ADD COLUMN note varchar(20)".formatted(store.table()));
    }
    awaitInEveryStore(1003, ", 'new'");
  }

  private void finish(CompletableFuture<Void> writer) {
    awaitInEveryStore(1004, ", 'last'");
    writing = false;
    writer.join();
    List<List<String>> union = new ArrayList<>();
    for (Store store : stores) {
      union.addAll(
          store
              .database()
              .rows("SELECT '%s', id, n, note FROM %s".formatted(store.name(), store.table())));
    }
    Wait.atMost(Duration.ofMinutes(5))
        .until(
            () -> {
              List<List<String>> rows = target.rows("SELECT store, id, n, note FROM inventory");
              return rows.size() == union.size() && Set.copyOf(rows).containsAll(union);
            });
    rowtide("verify");
  }

  /** Inserts a row that the writer leaves alone, in each store that is online. */
  private void awaitInEveryStore(int id, String moreValues) {
    for (Store store : online()) {
      store
          .database()
          .execute("INSERT INTO %s VALUES (%d, 0%s)".formatted(store.table(), id, moreValues));
    }
    Wait.atMost(Duration.ofMinutes(5))
        .ignoreException(SqlFailure.class)
        .until(
            () ->
                target.rows("SELECT 1 FROM inventory WHERE id = " + id).size() == online().size());
  }

  private List<Store> online() {
    return stores.stream().filter(store -> !offline.contains(store)).toList();
  }

  private void write() {
    Random random = new Random(20);
    while (writing) {
      Store store = stores.get(random.nextInt(stores.size()));
      String change = random.nextInt(10) == 0 ? "DELETE FROM %s" : "UPDATE %s SET n = n + 1";
      store
          .database()
          .execute(change.formatted(store.table()) + " WHERE id = " + random.nextInt(500));
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }

  private void rowtide(String command, String... options) {
    Stream<Object> arguments = Stream.of(command, folder.resolve("stores.yaml"));
    Outcome.of(environment, "", Stream.concat(arguments, Stream.of(options)).toArray()).expect(0);
  }
}
