package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.StripeMock;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The command, with files or an API for its source. */
class ExtractRunIT extends RunCase {
  private void export(String name, String text) throws IOException {
    Path file = folder.resolve("inbox").resolve(name);
    Files.createDirectories(file.getParent());
    Files.setLastModifiedTime(
        Files.writeString(file, text), FileTime.from(Instant.now().minusSeconds(60)));
  }

  @Test
  void filesArePlannedRunAndVerified() throws IOException {
    export(
        "orders/1.csv",
        "id;day;zip;email\n1;03/04/2025;01234;a@example.com\n2;04/04/2025;5;b@example.com\n");
    export("log.jsonl", "{\"line\": 1}");
    String yaml =
        """
        source: file://%s/inbox
        target: WAREHOUSE
        mask_secret: hush-hush-hush-hush
        streams:
          orders/*.csv: {object: public.sales, primary_key: id, masks: {email: hash}%s}
          log.jsonl: {columns: {line: integer}}
        """;
    Files.writeString(file(), yaml.formatted(folder, ""));
    assertThat(rowtide(2, "plan"))
        .contains(
            "in orders/1.csv, line 2, column day",
            "Give the stream orders/*.csv source_options: {datetime_format:");
    Files.writeString(
        file(), yaml.formatted(folder, ", source_options: {datetime_format: DD/MM/YYYY}"));
    assertThat(rowtide(0, "plan"))
        .contains("files.orders -> public.sales", "files.log -> public.log");
    rowtide(0, "run", "--once");
    assertThat(
            target.column(
                "SELECT concat_ws(' ', id, day, zip, length(email)) FROM sales ORDER BY id"))
        .containsExactly("1 2025-04-03 01234 64", "2 2025-04-04 5 64");

    export("orders/1.csv", "id;day;zip;email\n2;04/04/2025;6;b@example.com\n");
    export("log.jsonl", "{\"line\": 2}\n{\"line\": 2}");
    assertThat(rowtide(1, "verify", "--wait", "0")).contains("1 extra");
    rowtide(0, "run", "--once");
    assertThat(target.column("SELECT zip FROM sales")).containsExactly("6");
    assertThat(target.column("SELECT line FROM log")).containsExactly("2", "2");
    rowtide(0, "run", "--once");
    rowtide(0, "verify");

    // A masked column must not come back in the clear under another name.
    export("orders/1.csv", "id;day;zip;mail\n2;04/04/2025;6;b@example.com\n");
    assertThat(Outcome.of(environment(), "", "run", file(), "--once").code()).isNotZero();
    assertThat(target.column("SELECT sales::text FROM sales").toString())
        .doesNotContain("example.com");
  }

  @Test
  void anApiIsRunAndVerified() throws IOException {
    source.execute(
        "CREATE TABLE customers AS SELECT 'cus_' || n id, n updated FROM generate_series(10, 34) n");
    try (StripeMock stripe = new StripeMock(source)) {
      Files.writeString(
          file(),
          """
          source: {url: '%s', token: %s, headers: {Stripe-Version: 2024-06-20}}
          target: WAREHOUSE
          defaults:
            primary_key: id
            source_options: {records: data, pagination: cursor, pagination_parameter: starting_after, pagination_more: has_more}
          streams:
            customers: {source_options: {path: /v1/customers}}
          """
              .formatted(stripe.url(), stripe.key()));
      rowtide(0, "plan");
      rowtide(0, "run", "--once");
      source.execute("DELETE FROM customers WHERE updated < 20");
      rowtide(0, "run", "--once");
      assertThat(target.number("SELECT count(*) FROM customers")).isEqualTo(15);
      rowtide(0, "verify");
      assertThat(printed).doesNotContain(stripe.key());
      try (Stream<Path> files = Files.walk(state())) {
        assertThat(files.filter(Files::isRegularFile))
            .allSatisfy(
                file ->
                    assertThat(file)
                        .content(StandardCharsets.ISO_8859_1)
                        .doesNotContain(stripe.key()));
      }
    }
  }
}
