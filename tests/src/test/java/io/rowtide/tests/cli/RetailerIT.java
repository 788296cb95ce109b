package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.Installation;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The retailer's example, run as it is written, but with only the first two stores. */
@Tag("long")
class RetailerIT {
  private static final Path EXAMPLE = Installation.home().resolve("config-examples/retailer");

  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();

  @Test
  void inventoryFollowsEachStoreAndOnlyOneDayOfSalesIsSwapped() throws IOException {
    try (Database first = new Database(Servers.postgres(), "retailer_first");
        Database second = new Database(Servers.postgres(), "retailer_second");
        Database warehouse = new Database(Servers.postgres(), "retailer_warehouse")) {
      runChain(List.of(first, second), warehouse);
    }
  }

  @Test
  void pollOfTheLegacyDatabaseLooksTwoHoursBack() throws IOException {
    try (Database tills = new Database(Servers.mariadb(), "tills");
        Database warehouse = new Database(Servers.postgres(), "retailer_warehouse")) {
      copy("legacy.yaml");
      environment.put("TILLS", Outcome.urlOf(tills));
      environment.put("WAREHOUSE", Outcome.urlOf(warehouse));
      tills.execute(
          "CREATE TABLE till_sales (id int PRIMARY KEY, updated_at datetime, INDEX (updated_at))",
          "INSERT INTO till_sales VALUES (1, now() - INTERVAL 100 DAY), (2, now())");
      rowtide("run", "legacy.yaml", "--once");

      tills.execute(
          "DELETE FROM till_sales WHERE id = 1",
          "INSERT INTO till_sales VALUES (3, now() - INTERVAL 1 HOUR), (4, now() - INTERVAL 3 HOUR)");
      rowtide("run", "legacy.yaml", "--once");

      // The last is left for a comparison, which shows that it is the lookback that found the
      // third.
      assertThat(warehouse.rows("SELECT id FROM till_sales ORDER BY id"))
          .containsExactly(List.of("1"), List.of("2"), List.of("3"));
    }
  }

  /** Takes the databases of the first stores in the list, and leaves the others out. */
  private void runChain(List<Database> stores, Database warehouse) throws IOException {
    copy("chain.yaml");
    List<String> lines = Files.readAllLines(EXAMPLE.resolve("stores.yaml"));
    Files.write(folder.resolve("stores.yaml"), lines.subList(0, 1 + stores.size()));
    environment.put("WAREHOUSE", Outcome.urlOf(warehouse));
    for (Database store : stores) {
      environment.put("STORE_%03d_URL".formatted(stores.indexOf(store) + 1), Outcome.urlOf(store));
      store.execute(
          "CREATE TABLE inventory (id int PRIMARY KEY, stock int)",
          "INSERT INTO inventory VALUES (1, 10), (2, 20)",
          "CREATE TABLE sales (id int PRIMARY KEY, sold_on date, total int)",
          "INSERT INTO sales SELECT ago, (now() AT TIME ZONE 'Europe/Berlin')::date - ago, 1 FROM generate_series(0, 4) ago");
    }
    rowtide("run", "chain.yaml", "--once");
    rowtide("resnapshot", "chain.yaml", "--streams", "sales", "--yes");

    stores.get(0).execute("DELETE FROM inventory WHERE id = 1");
    stores
        .get(1)
        .execute("UPDATE inventory SET stock = 0 WHERE id = 2", "UPDATE sales SET total = 100");
    rowtide("run", "chain.yaml", "--once");

    assertThat(warehouse.rows("SELECT store, id, stock FROM inventory ORDER BY 1, 2"))
        .hasSize(2 * stores.size() - 1)
        .startsWith(
            List.of("store_001", "2", "20"),
            List.of("store_002", "1", "10"),
            List.of("store_002", "2", "0"));
    assertThat(warehouse.rows("SELECT store, sum(total) FROM sales GROUP BY 1 ORDER BY 1"))
        .hasSameSizeAs(stores)
        .startsWith(List.of("store_001", "5"), List.of("store_002", "104"));
    assertThat(rowtide("verify", "chain.yaml", "--streams", "inventory"))
        .contains("public.inventory: %d equal".formatted(stores.size()));
  }

  private void copy(String name) throws IOException {
    Files.copy(EXAMPLE.resolve(name), folder.resolve(name));
  }

  private String rowtide(String command, String file, String... options) {
    Stream<Object> arguments = Stream.of(command, folder.resolve(file));
    return Outcome.of(environment, "", Stream.concat(arguments, Stream.of(options)).toArray())
        .expect(0);
  }
}
