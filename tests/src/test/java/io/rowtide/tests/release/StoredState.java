package io.rowtide.tests.release;

import io.rowtide.cli.server.PostgresServer;
import io.rowtide.core.jdbc.Sql;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.examples.Expander;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/**
 * All that one release has stored for a replication, in a folder. An offset holds only for its own
 * server's log, so the server's files are among it.
 */
record StoredState(Path root) {
  static final String ARCHIVES = "tests/src/test/releases";
  static final String SOURCE = "shop";
  static final String TARGET = "warehouse";

  Path file() {
    return root.resolve("shop.yaml");
  }

  Path run() {
    return root.resolve(".rowtide/shop");
  }

  Path console() {
    return root.resolve(".rowtide/console");
  }

  Path postgres() {
    return root.resolve("postgres");
  }

  /** The variables that the file needs. */
  static Map<String, String> environment(PostgresServer server) {
    String login = "?user=%s&password=%s".formatted(PostgresServer.USER, server.password());
    return Map.of("SHOP", server.url(SOURCE) + login, "WAREHOUSE", server.url(TARGET) + login);
  }

  static void execute(PostgresServer server, String database, String sql) throws SQLException {
    try (Connection connection = server.connect(database)) {
      Sql.execute(connection, sql);
    }
  }

  void pack(Path archive) throws IOException {
    try (TarArchiveOutputStream tar =
            new TarArchiveOutputStream(
                new XZOutputStream(Files.newOutputStream(archive), new LZMA2Options(8)));
        Stream<Path> files = Files.walk(root)) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (Path file : files.skip(1).sorted().toList()) {
        boolean isFolder = Files.isDirectory(file);
        TarArchiveEntry entry = new TarArchiveEntry(root.relativize(file) + (isFolder ? "/" : ""));
        entry.setSize(isFolder ? 0 : Files.size(file));
        tar.putArchiveEntry(entry);
        if (!isFolder) {
          Files.copy(file, tar);
        }
        tar.closeArchiveEntry();
      }
    }
  }

  void unpack(Path archive) throws IOException {
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(
            new XZInputStream(new BufferedInputStream(Files.newInputStream(archive))))) {
      new Expander().expand(tar, root);
    }
  }
}
