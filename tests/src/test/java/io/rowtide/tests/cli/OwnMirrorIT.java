package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No command starts to mirror a table into its own source, however the URLs are spelt. */
class OwnMirrorIT {
  @TempDir Path folder;

  static Stream<Named<Supplier<Engine>>> engines() {
    return Stream.of(
        Named.of("postgres", Servers::postgres),
        Named.of("mysql", Servers::mysql),
        Named.of("mariadb", Servers::mariadb));
  }

  @ParameterizedTest
  @MethodSource("engines")
  void isRefused(Supplier<Engine> engine) throws IOException {
    try (Database shop = new Database(engine.get(), "own_mirror")) {
      shop.execute("CREATE TABLE orders (id int PRIMARY KEY)", "INSERT INTO orders VALUES (1)");
      String url = Outcome.urlOf(shop);
      Map<String, String> environment =
          Map.of(
              "SHOP", url,
              "ALIAS", url.replace("127.0.0.1", "localhost"),
              "ROWTIDE_CONNECT", Servers.worker().url().toString());

      Path file = write("%s.orders: {mode: compare}".formatted(shop.schema()));
      for (List<String> command :
          List.of(
              List.of("plan"), List.of("run", "--once"), List.of("apply", "--inline-secrets"))) {
        assertThat(
                Outcome.of(
                        environment, "", Stream.concat(command.stream(), Stream.of(file)).toArray())
                    .expect(2))
            .contains("orders would be its own mirror")
            .doesNotContain("TRUNCATE", "DELETE", "DROP", "ALTER");
      }
      write("%s.*: {mode: compare, object: '{stream_table}_copy'}".formatted(shop.schema()));
      assertThat(Outcome.of(environment, "", "plan", file).expect(2))
          .contains("itself chosen as a source table");

      write("%s.orders: {mode: compare, object: copy}".formatted(shop.schema()));
      assertThat(Outcome.of(environment, "", "plan", file).expect(0)).contains("CREATE TABLE");
      assertThat(shop.rows("SELECT * FROM orders")).containsExactly(List.of("1"));
    }
  }

  private Path write(String stream) throws IOException {
    return Files.writeString(
        folder.resolve("own.yaml"), "source: SHOP\ntarget: ALIAS\nstreams:\n  " + stream);
  }
}
