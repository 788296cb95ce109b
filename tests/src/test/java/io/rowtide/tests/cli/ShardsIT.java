package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Several schemas into one mirror, through the command and a real worker. */
class ShardsIT extends FileCase {
  private static final List<String> STORES = List.of("store_a", "store_b", "store_c");

  @Test
  void schemasShareAMirrorThatStaysTheirUnion() throws IOException {
    for (String store : STORES) {
      source.execute(
          "CREATE SCHEMA " + store,
          "CREATE TABLE %s.inventory (id int PRIMARY KEY, n int)".formatted(store),
          "INSERT INTO %s.inventory SELECT i, i FROM generate_series(1, 300) i".formatted(store));
    }
    String streams = "streams: {store_*.inventory: {mode: change-capture}}\n";
    write(streams);
    assertThat(rowtide(2, "plan")).contains("would both be mirrored", "shard_column");

    write("shard_column: store\n" + streams);
    assertThat(rowtide(0, "plan")).containsOnlyOnce("PRIMARY KEY (\"store\", \"id\")");
    rowtide(0, "apply", "--inline-secrets");
    awaitUnion("n", "n", "n");

    source.execute(
        "TRUNCATE store_a.inventory",
        "ALTER TABLE store_b.inventory RENAME n TO stock",
        "DELETE FROM store_b.inventory WHERE id < 250",
        "UPDATE store_c.inventory SET n = -n");
    awaitUnion("n", "NULL::int", "n");
    assertThat(target.rows("SELECT store, sum(stock) FROM inventory WHERE stock > 0 GROUP BY 1"))
        .isEqualTo(source.rows("SELECT 'store_b', sum(stock) FROM store_b.inventory"));
    awaitStatus(0, "3 shards", "3 current");
    assertThat(rowtide(0, "verify"))
        .startsWith("3 shards -> public.inventory: 3 equal, with 351 rows");

    target.execute("DELETE FROM inventory WHERE store = 'store_c' AND id = 7");
    List<List<String>> others = target.rows("SELECT sum(_seq) FROM inventory WHERE stock > 0");
    // Until Connect stores the offset, store_b's source seems to owe it a snapshot still.
    databases.awaitAsserted(
        () ->
            assertThat(rowtide(1, "verify", "--wait", "0"))
                .contains("1 different, 2 equal", "  store_c.inventory: 1 missing")
                .doesNotContain("store_b"));
    rowtide(0, "verify", "--wait", "0", "--repair");
    assertThat(target.rows("SELECT sum(_seq) FROM inventory WHERE stock > 0")).isEqualTo(others);
  }

  /** Takes what each store has for the column n. */
  private void awaitUnion(String... values) {
    String union =
        STORES.stream()
            .map(
                store ->
                    "SELECT '%1$s', id, %2$s FROM %1$s.inventory"
                        .formatted(store, values[STORES.indexOf(store)]))
            .collect(Collectors.joining(" UNION ALL "));
    databases.awaitAsserted(
        () ->
            assertThat(target.rows("SELECT store, id, n FROM inventory ORDER BY 1, 2"))
                .isEqualTo(source.rows(union + " ORDER BY 1, 2")));
  }
}
