package io.rowtide.tests.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a file hides stays hidden, in whichever of its connectors a table is. */
class FileHidingIT extends FileCase {
  private final String marker = "marker-" + UUID.randomUUID();

  @BeforeEach
  void createTables() {
    source.execute(
        "CREATE TABLE orders (id int PRIMARY KEY, note text)",
        "CREATE TABLE users (id int PRIMARY KEY, note text, ssn text, email text)",
        "INSERT INTO orders VALUES (1, 'plain'), (2, '%s')".formatted(marker),
        "INSERT INTO users VALUES (1, 'plain', '%1$s', '%1$s'), (2, '%1$s', '%1$s', '%1$s')"
            .formatted(marker));
  }

  @Test
  void rulesFollowATableIntoAnotherModeAndGuardTheOtherConnectors() throws IOException {
    write(
        """
        streams:
          public.*: {mode: change-capture, select: [-ssn], filter: id == 1}
          public.users: {mode: compare, masks: {email: hash}}
        """);
    rowtide(0, "plan");
    rowtide(0, "apply", "--inline-secrets");
    awaitStatus(0, "public.orders", "public.users");
    assertThat(target.column("SELECT note FROM users")).containsExactly("plain");
    rowtide(0, "verify", "--wait=0");

    source.execute(
        "CREATE TABLE backup (id int PRIMARY KEY, email text); INSERT INTO backup VALUES (1, '%s')"
            .formatted(marker));
    awaitStatus(1, "public.backup is held", "in the clear", "keep_columns: [email]");
    // The running connector vouches for a table that it holds, so its file can still be changed.
    databases.awaitAsserted(
        () ->
            assertThat(rowtide(0, "plan"))
                .contains("Advice:", "public.backup", "keep_columns: [email]"));
    assertMarkerIsNowhere();

    source.execute("UPDATE backup SET email = 'sales@example.com'");
    Files.writeString(
        file(),
        Files.readString(file())
            + "  public.backup: {mode: change-capture, keep_columns: email}\n");
    rowtide(0, "apply", "--inline-secrets");

    awaitStatus(0, "public.backup");
    assertThat(target.column("SELECT email FROM backup")).containsExactly("sales@example.com");
    assertMarkerIsNowhere();
  }

  @Tag("long")
  @Test
  void defaultsRuleMustMatchInSomeConnector() throws IOException {
    String two = "streams: {public.orders: {mode: change-capture}, public.users: {mode: compare}}";
    for (String streams : List.of("streams: {public.*: {mode: change-capture}}", two)) {
      for (String rule : List.of("masks: {emial: hash}", "select: [-emial]")) {
        write("defaults: {%s}\n%s".formatted(rule, streams));
        for (List<String> command :
            List.of(
                List.of("plan"), List.of("run", "--once"), List.of("apply", "--inline-secrets"))) {
          assertThat(rowtide(2, command.get(0), command.stream().skip(1).toArray(String[]::new)))
              .contains("emial", "The nearest column is email", "future_columns");
        }
      }
    }
    assertThat(rowtide(2, "status")).contains("Run apply first");

    write(
        "defaults: {masks: {email: hash, phone: null}, select: [-ssn], future_columns: [phone], filter: id == 1}\n"
            + two);
    rowtide(0, "plan");
    rowtide(0, "apply", "--inline-secrets");
    awaitStatus(0, "public.orders", "public.users");
    assertMarkerIsNowhere();
  }

  private void assertMarkerIsNowhere() throws IOException {
    assertThat(databases.topics().names())
        .filteredOn(topic -> topic.contains(databases.prefix()))
        .isNotEmpty()
        .allSatisfy(
            topic -> assertThat(databases.topics().read(topic).toString()).doesNotContain(marker));
    for (String table :
        target.column("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")) {
      assertThat(target.rows("SELECT * FROM " + table).toString()).doesNotContain(marker);
    }
    assertThat(printed).doesNotContain(marker);
    try (Stream<Path> files = Files.walk(Servers.workspace().resolve("worker"))) {
      List<Path> indexes =
          files.filter(each -> each.toString().matches(".*\\.(index|encrypted)")).toList();
      assertThat(Stream.concat(Stream.of(databases.worker().log()), indexes.stream()))
          .hasSizeGreaterThan(1)
          .allSatisfy(
              each -> assertThat(Files.readString(each, ISO_8859_1)).doesNotContain(marker));
    }
  }
}
