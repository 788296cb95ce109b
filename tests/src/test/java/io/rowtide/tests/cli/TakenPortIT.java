package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.KafkaBroker;
import io.rowtide.cli.server.KafkaOptions;
import io.rowtide.cli.server.LocalServer;
import io.rowtide.cli.server.PostgresServer;
import io.rowtide.cli.server.Workspace;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.server.MariaDbServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A server whose port was taken after it was picked fails, and whoever took it hears nothing. */
@Timeout(120)
class TakenPortIT {
  private final Workspace workspace = Servers.workspace();

  @Test
  void worker() throws IOException {
    assertLeavesItsPortAlone(
        new ConnectWorker(
            workspace, "taken-worker", Servers.broker(), new KafkaOptions().quickStart()));
  }

  @Tag("long")
  @Test
  void postgres() throws IOException {
    assertLeavesItsPortAlone(new PostgresServer(workspace, "taken-postgres", Map.of()));
  }

  @Tag("long")
  @Test
  void broker() throws IOException {
    assertLeavesItsPortAlone(
        new KafkaBroker(workspace, "taken-broker", new KafkaOptions().quickStart()));
  }

  @Tag("long")
  @Test
  void mariadb() throws IOException {
    // This says how to install it, if it is missing.
    Servers.mariadb();
    assertLeavesItsPortAlone(new MariaDbServer(workspace, "taken-mariadb", Map.of()));
  }

  private static void assertLeavesItsPortAlone(LocalServer server) throws IOException {
    try (server;
        ServerSocket other =
            new ServerSocket(server.port(), 50, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(server::start).hasMessageContaining("did not start");

      other.setSoTimeout(1);
      assertThatThrownBy(other::accept, "a connection").isInstanceOf(SocketTimeoutException.class);
    }
  }
}
