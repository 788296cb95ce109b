package io.rowtide.tests.server;

import io.rowtide.cli.server.LocalServer;
import io.rowtide.cli.server.PostgresServer;
import io.rowtide.cli.server.ProcessSpec;
import io.rowtide.cli.server.Workspace;
import io.rowtide.tests.fixture.NotRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** PgBouncer before a PostgreSQL server, pooling transactions. */
public final class PgBouncerServer extends LocalServer {
  /** The server sessions for each database. */
  public static final int POOL_SIZE = 3;

  private final PostgresServer server;
  private final Path config = folder.resolve("pgbouncer.ini");
  private final Map<String, String> routes = new LinkedHashMap<>(Map.of("*", ""));

  public PgBouncerServer(Workspace workspace, String name, PostgresServer server) {
    super(workspace, name);
    this.server = server;
  }

  public String url(String database) {
    return "jdbc:postgresql://%s:%d/%s".formatted(HOST, port(), database);
  }

  /** A client that prepares no statement on the server. */
  public Connection connect(String database) throws SQLException {
    return DriverManager.getConnection(
        url(database) + "?preferQueryMode=simple&assumeMinServerVersion=10",
        PostgresServer.USER,
        "");
  }

  /**
   * Gives a database's name options, such as {@code dbname=other}, from the next start or reload.
   */
  public void route(String database, String options) {
    routes.put(database, options);
  }

  /** Has it take up its routes, soon. Its clients stay connected. */
  public void reload() throws IOException {
    initialize();
    run(List.of("sh", "-c", "kill -s HUP " + process().pid()));
  }

  @Override
  protected void initialize() throws IOException {
    List<String> lines = new ArrayList<>(List.of("[databases]"));
    routes.forEach(
        (database, options) ->
            lines.add(
                "%s = host=%s port=%s user=%s password=%s %s"
                    .formatted(
                        database,
                        HOST,
                        server.port(),
                        PostgresServer.USER,
                        server.password(),
                        options)));
    lines.addAll(
        List.of(
            "[pgbouncer]",
            "listen_addr = " + HOST,
            "listen_port = " + port(),
            "unix_socket_dir =",
            "auth_type = any",
            "ignore_startup_parameters = search_path",
            "pool_mode = transaction",
            "default_pool_size = " + POOL_SIZE));
    Files.write(config, lines);
  }

  /** It refuses to run as root. */
  @Override
  protected ProcessSpec launch() {
    Path program =
        Programs.find("pgbouncer")
            .orElseThrow(
                () ->
                    NotRun.because("pgbouncer is not on the PATH. On Debian, install pgbouncer."));
    List<String> command = new ArrayList<>(List.of(program.toString(), config.toString()));
    if (System.getProperty("user.name").equals("root")) {
      command.add(1, "--user=nobody");
    }
    return ProcessSpec.of(command);
  }

  @Override
  protected Pattern bindNotice() {
    return Pattern.compile("listening on %s:%d\\b".formatted(HOST, port()));
  }

  @Override
  protected boolean isReady() {
    try (Connection connection = connect(PostgresServer.ADMIN_DATABASE)) {
      return !connection.isClosed();
    } catch (SQLException notYet) {
      return false;
    }
  }
}
