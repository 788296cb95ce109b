package io.rowtide.tests.server;

import io.rowtide.cli.server.LocalServer;
import io.rowtide.cli.server.ProcessSpec;
import io.rowtide.cli.server.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** What MySQL and MariaDB share: a server that is set up for capture, with one administrator. */
public abstract class BinlogServer extends LocalServer {
  public static final String USER = "admin";

  final Path data = folder.resolve("data");

  /** Lets root run the server; for anyone else it changes nothing. */
  final String systemUser = "--user=" + System.getProperty("user.name");

  private final String scheme;
  private final String password = UUID.randomUUID().toString();
  private final Path config = folder.resolve("my.cnf");
  private final Path firstStart = folder.resolve("first-start.sql");
  private final Map<String, String> settings = new LinkedHashMap<>();

  /** Settings are named as server variables are. {@code log_bin=OFF} turns the binlog off. */
  BinlogServer(
      Workspace workspace,
      String name,
      String scheme,
      Map<String, String> engineSettings,
      Map<String, String> extraSettings) {
    super(workspace, name);
    this.scheme = scheme;
    settings.put("datadir", data.toString());
    settings.put("tmpdir", folder.toString());
    settings.put("socket", folder.resolve("socket").toString());
    settings.put("bind_address", HOST);
    settings.put("port", Integer.toString(port()));
    settings.put("skip_name_resolve", "ON");
    settings.put("server_id", Integer.toString(port()));
    settings.put("log_bin", "binlog");
    settings.put("binlog_row_metadata", "FULL");
    settings.put("character_set_server", "utf8mb4");
    // Code that leans on a server in UTC fails here.
    settings.put("default_time_zone", "+09:00");
    settings.putAll(engineSettings);
    extraSettings.forEach((key, value) -> settings.put(key.replace('-', '_'), value));
  }

  /** Makes the system tables in {@link #data}. The option must be a program's first. */
  abstract void createData(String configOption) throws IOException;

  abstract Path program();

  public final String url(String database) {
    return "jdbc:%s://%s:%d/%s".formatted(scheme, HOST, port(), database);
  }

  /** The folder of its databases and binlogs. */
  public final Path data() {
    return data;
  }

  /** Has a stopped server start with another UUID and server id, as a replica of it would have. */
  public final void takeNewIdentity() throws IOException {
    Files.deleteIfExists(data.resolve("auto.cnf"));
    String id = settings.merge("server_id", "", (old, none) -> "" + (Long.parseLong(old) + 65_536));
    Files.write(config, List.of("server_id = " + id), StandardOpenOption.APPEND);
  }

  public final String password() {
    return password;
  }

  public final Connection connect(String database) throws SQLException {
    return DriverManager.getConnection(url(database), USER, password);
  }

  public final void createDatabase(String database) throws SQLException {
    try (Connection admin = connect("");
        Statement statement = admin.createStatement()) {
      statement.execute("CREATE DATABASE `" + database.replace("`", "``") + "`");
    }
  }

  @Override
  protected final void initialize() throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    List<String> lines = new ArrayList<>(List.of("[mysqld]"));
    settings.forEach(
        (key, value) ->
            lines.add(
                key.equals("log_bin") && value.equalsIgnoreCase("OFF")
                    ? "skip_log_bin"
                    : key + " = \"" + value + "\""));
    Files.write(config, lines);
    Files.write(
        firstStart,
        List.of(
            "SET sql_log_bin = 0;",
            "CREATE USER " + USER + " IDENTIFIED BY '" + password + "';",
            "GRANT ALL ON *.* TO " + USER + " WITH GRANT OPTION;"));
    createData(configOption());
  }

  @Override
  protected final ProcessSpec launch() {
    List<String> command = new ArrayList<>(List.of(program().toString(), configOption()));
    command.add(systemUser);
    if (Files.exists(firstStart)) {
      command.add("--init-file=" + firstStart);
    }
    return ProcessSpec.of(command);
  }

  @Override
  protected final Pattern bindNotice() {
    return Pattern.compile("ready for connections\\.\\s+Version: .* port: %d\\b".formatted(port()));
  }

  @Override
  protected final boolean isReady() {
    try (Connection connection = connect("")) {
      Files.deleteIfExists(firstStart);
      return !connection.isClosed();
    } catch (SQLException | IOException notYet) {
      return false;
    }
  }

  private String configOption() {
    return "--defaults-file=" + config;
  }
}
