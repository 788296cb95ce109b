package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A file with several sources, of two engines, of which one is offline at first. */
class SourcesIT extends RunCase {
  /** A wildcard reaches every database of a MySQL server, which other tests share. */
  private final String table = "stock_" + databases.prefix();

  @AutoClose private final Database south = new Database(Servers.mysql(), table + "_south");
  @AutoClose private final Database west = new Database(Servers.postgres(), table + "_west");
  private final Map<String, Database> stores =
      Map.of("north", source, "south", south, "west", west);
  private boolean onCluster = true;

  @BeforeEach
  void fillStores() throws IOException {
    for (Database store : stores.values()) {
      store.execute(
          "CREATE TABLE %s (id int PRIMARY KEY, n int)".formatted(table),
          "INSERT INTO %s VALUES (1, 10), (2, 20)".formatted(table));
    }
    list("north", "south", "west");
    Files.writeString(
        file(),
        """
        sources: file://stores.yaml
        shard_column: store
        target: WAREHOUSE
        source_settings: {heartbeat.interval.ms: 300}
        streams:
          '*.%s': {mode: change-capture, object: stock}
        """
            .formatted(table));
    admitWest(false);
  }

  @Override
  Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>(super.environment());
    stores.forEach((name, store) -> environment.put("URL_" + name, Outcome.urlOf(store)));
    if (onCluster) {
      environment.put("ROWTIDE_CONNECT", databases.worker().url().toString());
    }
    return environment;
  }

  @Test
  void onAClusterEachSourceIsAddedMendedAndRemovedAlone() throws IOException {
    assertThat(rowtide(1, "plan"))
        .contains("Cannot reach the source west", "the shard north of", "the shard south of");
    assertThat(rowtide(1, "apply", "--inline-secrets")).contains("west-source: not applied");
    awaitUnion("north", "south");
    assertThat(rowtide(3, "verify"))
        .contains(
            "2 shards -> public.stock: 2 equal, with 4 rows; not compared: west",
            "Cannot reach the source west");

    assertThat(rowtide(1, "status", "--sources", "north,west")).contains("lacks the connector");
    assertThat(rowtide(2, "resolve", "--sources", "west")).contains("west has no table yet");

    admitWest(true);
    assertThat(rowtide(0, "apply", "--inline-secrets"))
        .contains("north-source: unchanged", "west-source: created", "sink: unchanged");
    south.execute("DELETE FROM %s WHERE id = 1".formatted(table));
    awaitUnion("north", "south", "west");
    awaitStatus(0, "3 shards", "3 current");

    target.execute("UPDATE stock SET n = 0 WHERE store = 'west'");
    List<List<String>> others = stampsBesideWest();
    rowtide(0, "verify", "--sources", "north,south");
    assertThat(rowtide(1, "verify", "--wait", "0"))
        .contains("3 shards -> public.stock: 1 different, 2 equal", "of west: 0 missing")
        .doesNotContain("north", "south");
    assertThat(rowtide(0, "resnapshot", "--sources", "west", "--yes")).doesNotContain("north");
    awaitUnion("north", "south", "west");

    list("north", "south");
    assertThat(rowtide(2, "release", "--removed-rows", "delete")).contains("still reads west");
    assertThat(rowtide(2, "apply", "--inline-secrets", "--yes")).contains("Keep or delete");
    rowtide(0, "apply", "--inline-secrets", "--yes", "--removed-rows", "delete");
    awaitUnion("north", "south");
    assertThat(stampsBesideWest()).isEqualTo(others);
    assertThat(west.rows("SELECT 1 FROM pg_replication_slots WHERE database = current_database()"))
        .isEmpty();
    awaitStatus(0, "2 shards", "2 current");

    target.execute("ALTER TABLE _rowtide_ledger RENAME state TO damaged");
    assertThat(rowtide(1, "apply", "--inline-secrets", "--removed-rows", "delete"))
        .contains("none were deleted or released", "Cannot read the target");
  }

  @Test
  void aRunPassesOverASourceThatIsOfflineAndSaysSo() throws IOException {
    onCluster = false;
    assertThat(rowtide(1, "run", "--once")).contains("Cannot reach the source west");
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(union("north", "south"));

    admitWest(true);
    source.execute("TRUNCATE " + table);
    rowtide(0, "run", "--once");
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(union("north", "south", "west"));

    target.execute("UPDATE stock SET n = 0 WHERE store = 'west'");
    List<List<String>> others = stampsBesideWest();
    dropWestWhileItIsVerified();
    rowtide(0, "verify", "--wait", "0", "--repair");
    assertThat(stampsBesideWest()).isEqualTo(others);

    list("north", "west");
    assertThat(rowtide(0, "run", "--once")).contains("no longer has the source south");
    assertThat(rowtide(0, "release", "--removed-rows", "keep")).contains("the shard south");
    assertThat(rowtide(0, "run", "--once")).doesNotContain("south");
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(union("north", "south", "west"));
  }

  /** Its rows differ, so its session stays open for the whole wait. */
  private void dropWestWhileItIsVerified() throws IOException {
    list("west", "north", "south");
    String sessions =
        "FROM pg_stat_activity WHERE datname = '%s' AND backend_start > '%s'"
            .formatted(west.name(), target.value("SELECT now()::text"));
    CompletableFuture<String> verify =
        CompletableFuture.supplyAsync(() -> rowtide(3, "verify", "--wait", "5"));
    databases.await(
        "verify to wait for west",
        () -> !target.rows("SELECT 1 " + sessions + " AND now() - backend_start > '1s'").isEmpty());
    admitWest(false);
    target.execute("SELECT pg_terminate_backend(pid) " + sessions);

    assertThat(verify.join()).contains("Cannot verify the source west", "2 equal");
    admitWest(true);
  }

  @Test
  void aRunGoesOnWithoutASourceWhoseTaskFails() throws IOException {
    onCluster = false;
    admitWest(true);
    list("north", "west");
    failTasksAtFaults();
    rowtide(0, "run", "--once");
    dropSlotOf(west);
    source.execute("INSERT INTO %s VALUES (3, 30)".formatted(table));

    assertThat(rowtide(1, "run", "--once"))
        .contains("The source west has failed", "The other sources go on")
        .doesNotContain("Mending");
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(union("north", "west"));
    assertThat(rowtide(2, "run", "--once", "--sources", "west")).contains("west has failed");
  }

  @Tag("long")
  @Test
  void aRunThatGoesOnTakesUpALateSourceAndOutlivesAFailedOne() throws Exception {
    onCluster = false;
    Process first = startRun();
    awaitOutput("Cannot reach the source west", "2 of 2 tables caught up");
    admitWest(true);
    awaitUnion("north", "south", "west");
    first.destroy();
    first.waitFor();

    failTasksAtFaults();
    dropSlotOf(source);
    Process second = startRun();
    awaitOutput("The source north has failed", "Not running: north");
    south.execute("INSERT INTO %s VALUES (3, 30)".formatted(table));
    awaitUnion("north", "south", "west");
    assertThat(second.isAlive()).isTrue();
  }

  private void failTasksAtFaults() throws IOException {
    Files.writeString(
        file(), Files.readString(file()).replace("{heartbeat", "{block.action: fail, heartbeat"));
  }

  private void dropSlotOf(Database store) {
    String slots = "FROM pg_replication_slots WHERE database = current_database()";
    databases.await(
        "the slot to be free", () -> store.rows("SELECT 1 " + slots + " AND active").isEmpty());
    store.execute("SELECT pg_drop_replication_slot(slot_name) " + slots);
  }

  @Test
  void aSourceWhoseColumnAMaskMissesIsRefusedAlone() throws IOException {
    onCluster = false;
    list("north", "south");
    source.execute("ALTER TABLE %s ADD email text".formatted(table));
    south.execute("ALTER TABLE %s ADD e_mail text".formatted(table));
    Files.writeString(
        file(),
        Files.readString(file())
            + "  '*.%s_*': {mode: change-capture, object: '{stream_table}_2'}\n".formatted(table)
            + "mask_secret: hush-hush-hush-hush\ndefaults: {masks: {email: hash}}\n");
    for (Database store : List.of(source, south)) {
      store.execute("CREATE TABLE %s_more (id int PRIMARY KEY)".formatted(table));
    }

    assertThat(rowtide(2, "plan")).containsPattern("south: .*email").doesNotContain("north: ");
    assertThat(rowtide(1, "run", "--once"))
        .containsPattern("Cannot run the source south: .*email")
        .contains("Going on without south");
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(union("north"));
    assertThat(rowtide(2, "run", "--once", "--sources", "south")).contains("email");
  }

  private void list(String... names) throws IOException {
    Files.writeString(
        folder.resolve("stores.yaml"),
        Stream.of(names).map(name -> name + ": URL_" + name + "\n").collect(Collectors.joining()));
  }

  private void admitWest(boolean admits) {
    target.execute("ALTER DATABASE %s ALLOW_CONNECTIONS %s".formatted(west.name(), admits));
  }

  private void awaitUnion(String... names) {
    databases.awaitAsserted(
        () -> assertThat(rows()).containsExactlyInAnyOrderElementsOf(union(names)));
  }

  private List<List<String>> union(String... names) {
    List<List<String>> rows = new ArrayList<>();
    for (String name : names) {
      rows.addAll(stores.get(name).rows("SELECT '%s', id, n FROM %s".formatted(name, table)));
    }
    return rows;
  }

  private List<List<String>> rows() {
    return target.rows("SELECT store, id, n FROM stock");
  }

  private List<List<String>> stampsBesideWest() {
    return target.rows("SELECT _seq FROM stock WHERE store <> 'west' ORDER BY store, id");
  }
}
