package io.rowtide.tests.server;

import io.rowtide.cli.server.PostgresServer;
import io.rowtide.cli.server.Workspace;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A PostgreSQL server that can take over the data of another. */
public final class RestorablePostgresServer extends PostgresServer {
  public RestorablePostgresServer(Workspace workspace, String name, Map<String, String> settings) {
    super(workspace, name, settings);
  }

  /**
   * Stops, and starts again on the data of another server of the same major version, which was shut
   * down in good order. The folder is moved. This server's settings and password stay.
   */
  public void restore(Path stored) throws IOException {
    stop();
    Path data = data();
    try (DirectoryStream<Path> configs = Files.newDirectoryStream(data, "*.conf")) {
      for (Path config : configs) {
        Files.copy(
            config, stored.resolve(config.getFileName()), StandardCopyOption.REPLACE_EXISTING);
      }
    }
    FileUtils.deleteDirectory(data.toFile());
    FileUtils.moveDirectory(stored.toFile(), data.toFile());
    Files.setPosixFilePermissions(data, PosixFilePermissions.fromString("rwx------"));
    try (Stream<Path> files = Files.walk(data)) {
      for (Path file : files.toList()) {
        Files.setOwner(file, Files.getOwner(folder));
      }
    }
    Path script =
        Files.writeString(
            folder.resolve("password.sql"),
            "ALTER ROLE %s PASSWORD '%s'%n".formatted(USER, password()));
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", "exec \"$@\" < \"$0\"", script.toString()));
    command.addAll(launch().command());
    // This must be the first option, and the database comes last.
    command.add(command.indexOf("-D"), "--single");
    command.add(ADMIN_DATABASE);
    run(command);
    start();
  }
}
