package io.rowtide.tests.server;

import io.rowtide.cli.server.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A MariaDB server, from the programs that the system has installed. */
public final class MariaDbServer extends BinlogServer {
  private static final Map<String, String> SETTINGS =
      Map.of("binlog_format", "ROW", "sync_binlog", "1");

  public MariaDbServer(Workspace workspace, String name, Map<String, String> extraSettings) {
    super(workspace, name, "mariadb", SETTINGS, extraSettings);
  }

  @Override
  void createData(String configOption) throws IOException {
    // The install script calls this one, which Debian ships with the client.
    installed("my_print_defaults");
    run(
        List.of(
            installed("mariadb-install-db").toString(),
            configOption,
            systemUser,
            "--skip-name-resolve",
            "--skip-test-db",
            "--skip-log-bin"));
  }

  @Override
  Path program() {
    return installed("mariadbd");
  }

  private static Path installed(String program) {
    return Programs.find(program)
        .orElseThrow(
            () ->
                new ServerUnavailableException(
                    "MariaDB's %s is not on the PATH. On Debian, install mariadb-server-core and mariadb-client-core."
                        .formatted(program)));
  }
}
