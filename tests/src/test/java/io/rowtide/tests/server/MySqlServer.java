package io.rowtide.tests.server;

import io.rowtide.cli.server.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A MySQL server with GTIDs. It offers TLS, with a certificate of its own making. */
public final class MySqlServer extends BinlogServer {
  private static final Map<String, String> SETTINGS =
      Map.of("gtid_mode", "ON", "enforce_gtid_consistency", "ON", "mysqlx", "OFF");

  private final CondaPackage binaries =
      new CondaPackage("mysql-server", System.getProperty("mysql.version", "8.4"));

  public MySqlServer(Workspace workspace, String name, Map<String, String> extraSettings) {
    super(workspace, name, "mysql", SETTINGS, extraSettings);
  }

  @Override
  void createData(String configOption) throws IOException {
    binaries.install(workspace);
    run(List.of(program().toString(), configOption, systemUser, "--initialize-insecure"));
  }

  @Override
  Path program() {
    return binaries.program("mysqld");
  }
}
