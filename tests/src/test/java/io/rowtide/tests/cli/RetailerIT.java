package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.Installation;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The example of a chain of stores, run as it is written. */
class RetailerIT extends FileCase {
  private static final Path EXAMPLE = Installation.home().resolve("config-examples/retailer");

  @AutoClose
  private final Database hamburg =
      new Database(Servers.postgres(), databases.prefix() + "_hamburg");

  @Override
  Map<String, String> environment() {
    return Map.of(
        "BERLIN_URL", Outcome.urlOf(source),
        "HAMBURG_URL", Outcome.urlOf(hamburg),
        "WAREHOUSE", Outcome.urlOf(target));
  }

  @Test
  void inventoryFollowsEachStoreAndOnlyOneDayOfSalesIsSwapped() throws IOException {
    Files.copy(EXAMPLE.resolve("chain.yaml"), file());
    Files.copy(EXAMPLE.resolve("stores.yaml"), folder.resolve("stores.yaml"));
    for (Database store : List.of(source, hamburg)) {
      store.execute(
          "CREATE TABLE inventory (id int PRIMARY KEY, stock int)",
          "INSERT INTO inventory VALUES (1, 10), (2, 20)",
          "CREATE TABLE sales (id int PRIMARY KEY, sold_on date, total int)",
          "INSERT INTO sales SELECT ago, (now() AT TIME ZONE 'Europe/Berlin')::date - ago, 1 FROM generate_series(0, 4) ago");
    }
    rowtide(0, "run", "--once");
    rowtide(0, "resnapshot", "--streams", "sales", "--yes");

    source.execute("DELETE FROM inventory WHERE id = 1");
    hamburg.execute("UPDATE inventory SET stock = 0 WHERE id = 2", "UPDATE sales SET total = 100");
    rowtide(0, "run", "--once");

    assertThat(target.rows("SELECT store, id, stock FROM inventory ORDER BY 1, 2"))
        .containsExactly(
            List.of("berlin", "2", "20"),
            List.of("hamburg", "1", "10"),
            List.of("hamburg", "2", "0"));
    assertThat(target.rows("SELECT store, sum(total) FROM sales GROUP BY 1 ORDER BY 1"))
        .containsExactly(List.of("berlin", "5"), List.of("hamburg", "104"));
  }
}
