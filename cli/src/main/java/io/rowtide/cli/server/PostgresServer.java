package io.rowtide.cli.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** A PostgreSQL server that is set up for logical replication, with one superuser. */
public class PostgresServer extends LocalServer {
  public static final String USER = "postgres";
  public static final String ADMIN_DATABASE = "postgres";

  private final String password = UUID.randomUUID().toString();
  private final PostgresBinaries binaries = new PostgresBinaries(workspace);
  private final Path data = folder.resolve("data");
  private final Map<String, String> settings = new LinkedHashMap<>();

  /** The settings go in {@code postgresql.conf}, so {@code ALTER SYSTEM} can override them. */
  public PostgresServer(Workspace workspace, String name, Map<String, String> extraSettings) {
    super(workspace, name);
    settings.put("listen_addresses", HOST);
    settings.put("port", Integer.toString(port()));
    settings.put("unix_socket_directories", "");
    settings.put("wal_level", "logical");
    // These files go with the data, whereas POSIX segments would outlive a killed server.
    settings.put("dynamic_shared_memory_type", "mmap");
    settings.putAll(extraSettings);
  }

  public String url(String database) {
    return "jdbc:postgresql://%s:%d/%s".formatted(HOST, port(), database);
  }

  public String password() {
    return password;
  }

  public Connection connect(String database) throws SQLException {
    return DriverManager.getConnection(url(database), USER, password);
  }

  public void createDatabase(String database) throws SQLException {
    try (Connection admin = connect(ADMIN_DATABASE);
        Statement statement = admin.createStatement()) {
      statement.execute("CREATE DATABASE " + statement.enquoteIdentifier(database, true));
    }
  }

  /** The folder of its databases. */
  public Path data() {
    return data;
  }

  @Override
  protected void initialize() throws IOException {
    binaries.install();
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    Path passwordFile = Files.writeString(folder.resolve("password"), password);
    PostgresBinaries.handOver(passwordFile);
    PostgresBinaries.handOver(folder);
    run(
        binaries.command(
            "initdb",
            List.of(
                "--pgdata=" + data,
                "--username=" + USER,
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync")));
    List<String> lines =
        settings.entrySet().stream()
            .map(setting -> setting.getKey() + " = '" + setting.getValue().replace("'", "''") + "'")
            .toList();
    Files.write(data.resolve("postgresql.conf"), lines, StandardOpenOption.APPEND);
  }

  /** INT is the fast shutdown; TERM would wait for every client to leave. */
  @Override
  protected ProcessSpec launch() {
    return new ProcessSpec(
        binaries.command("postgres", List.of("-D", data.toString())), "INT", "QUIT", Map.of());
  }

  @Override
  protected Pattern bindNotice() {
    return Pattern.compile("listening on IPv4 address \"%s\", port %d\\b".formatted(HOST, port()));
  }

  @Override
  protected boolean isReady() {
    try (Connection connection = connect(ADMIN_DATABASE)) {
      return !connection.isClosed();
    } catch (SQLException notYet) {
      return false;
    }
  }
}
