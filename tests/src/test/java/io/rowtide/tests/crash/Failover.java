package io.rowtide.tests.crash;

import io.rowtide.cli.server.LocalServer;
import io.rowtide.cli.server.PostgresServer;
import io.rowtide.tests.server.BinlogServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.commons.io.FileUtils;

/**
 * Puts a replica in a server's place, behind the same address. The replica is the server's own
 * files, as a crash left them: PostgreSQL's start as a standby with its slots and are promoted to a
 * new timeline, and MySQL's and MariaDB's start under a new identity.
 */
final class Failover {
  private Failover() {}

  /** To a replica that has every commit. */
  static void whole(LocalServer server) {
    server.kill();
    promote(server);
  }

  /** To a replica that lacks all that is committed while a job runs. */
  static void losing(LocalServer server, Runnable job) {
    Path data = data(server);
    Path replica = data.resolveSibling("replica");
    try {
      server.kill();
      // PostgreSQL insists on its files' owner and modes, which Java's copy would not keep.
      Process copy = new ProcessBuilder("cp", "-pR", data.toString(), replica.toString()).start();
      if (copy.onExit().join().exitValue() != 0) {
        throw new IOException("Cannot copy " + data);
      }
      server.start();
      job.run();
      server.kill();
      FileUtils.deleteDirectory(data.toFile());
      Files.move(replica, data);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    promote(server);
  }

  private static Path data(LocalServer server) {
    return server instanceof PostgresServer postgres
        ? postgres.data()
        : ((BinlogServer) server).data();
  }

  private static void promote(LocalServer server) {
    try {
      if (server instanceof PostgresServer postgres) {
        Files.createFile(postgres.data().resolve("standby.signal"));
        postgres.start();
        try (Connection admin = postgres.connect(PostgresServer.ADMIN_DATABASE);
            Statement statement = admin.createStatement()) {
          statement.execute("SELECT pg_promote()");
        }
      } else {
        ((BinlogServer) server).takeNewIdentity();
        server.start();
      }
    } catch (IOException | SQLException failure) {
      throw new AssertionError("Cannot promote the replica", failure);
    }
  }
}
