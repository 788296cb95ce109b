package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Indexes from the replication file, as the command shows and builds them. */
class TableKeysIT extends FileCase {
  private static final String STREAM =
      """
      streams:
        public.orders:
          mode: full-refresh
          target_options:
            table_keys: {index: [%s], unique: [[code, status]]}
      """;

  @BeforeEach
  void createOrders() {
    source.execute(
        "CREATE TABLE orders (id int PRIMARY KEY, status text, code int)",
        "INSERT INTO orders VALUES (1, 'new', 7)");
  }

  @Test
  void planShowsThemAndRefusesAColumnThatIsNotThere() throws IOException {
    write(STREAM.formatted("status"));
    assertThat(rowtide(0, "plan"))
        .contains("CREATE TABLE", "ON \"public\".\"orders\" (\"status\")", "(\"code\", \"status\")")
        .doesNotContain("UNIQUE");

    write(STREAM.formatted("stauts"));
    assertThat(rowtide(2, "plan")).contains("no column stauts", "id, status, code");

    write(STREAM.formatted("stauts").replace("orders", "*"));
    assertThat(rowtide(0, "plan")).contains("No table has the columns of the index stauts");
  }

  @Test
  @Tag("long")
  void aSingleRunEndsOnlyOnceTheyAreBuilt() throws IOException {
    write(STREAM.formatted("status"));

    rowtide(0, "run", "--once", "--state", folder.resolve("state").toString());

    assertThat(
            target.number(
                "SELECT count(*) FROM pg_index WHERE indrelid = 'orders'::regclass AND indisvalid"))
        .isEqualTo(3);
    assertThat(rowtide(0, "plan")).doesNotContain("CREATE INDEX");
  }
}
