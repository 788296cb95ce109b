package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs from a MySQL database whose tables hang together by cascading foreign keys. */
@Tag("long")
class RunCascadesIT {
  @TempDir Path folder;
  @AutoClose private final Pipeline databases = new Pipeline(Servers.mysql(), Servers.postgres());

  @Test
  void runWithNoChangeSendsNothingAndOneAfterACascadeSendsJustThat() throws IOException {
    Database source = databases.source();
    String numbers =
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000) ";
    source.execute(
        "CREATE TABLE customer (id int PRIMARY KEY)",
        "CREATE TABLE rental (id int PRIMARY KEY, customer int, FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE CASCADE ON UPDATE CASCADE)",
        "CREATE TABLE payment (id int PRIMARY KEY, rental int, FOREIGN KEY (rental) REFERENCES rental (id) ON DELETE SET NULL ON UPDATE CASCADE)",
        "INSERT INTO customer " + numbers + "SELECT i FROM n",
        "INSERT INTO rental SELECT 1000 * a.id + b.id, b.id FROM customer a, customer b WHERE a.id <= 23",
        "INSERT INTO payment SELECT id, id FROM rental");
    Path file =
        Files.writeString(
            folder.resolve(databases.prefix() + ".yaml"),
            "source: SHOP\ntarget: WAREHOUSE\nstreams: {%s.*: {mode: change-capture}}"
                .formatted(source.schema()));
    assertThat(run(file)).contains("47,000 inserted, 0 updated, 0 deleted");
    String synced = databases.target().value("SELECT max(_synced_at) FROM payment");

    assertThat(run(file)).contains(": 0 inserted, 0 updated, 0 deleted");
    assertThat(databases.target().value("SELECT max(_synced_at) FROM payment")).isEqualTo(synced);

    source.execute("DELETE FROM customer WHERE id = 7");
    assertThat(run(file)).contains(": 0 inserted, 23 updated, 24 deleted");
    for (String table : List.of("customer", "rental", "payment")) {
      assertThat(databases.differences(Table.named(table))).isEmpty();
    }
  }

  /** Returns the last line that it prints. */
  private String run(Path file) {
    Map<String, String> environment =
        Map.of(
            "SHOP",
            Outcome.urlOf(databases.source()),
            "WAREHOUSE",
            Outcome.urlOf(databases.target()));
    String output = Outcome.of(environment, "", "run", file, "--once").expect(0).strip();
    return output.substring(output.lastIndexOf('\n') + 1);
  }
}
