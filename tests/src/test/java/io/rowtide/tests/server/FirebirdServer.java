package io.rowtide.tests.server;

import io.rowtide.cli.server.LocalServer;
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
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;

/** A Firebird 3 server, from Debian's packages, whether they are installed or only unpacked. */
public final class FirebirdServer extends LocalServer {
  public static final String USER = "SYSDBA";

  private final String password = UUID.randomUUID().toString().substring(0, 20);

  public FirebirdServer(Workspace workspace, String name) {
    super(workspace, name);
  }

  public String password() {
    return password;
  }

  public String url(String database) {
    return "jdbc:firebird://%s:%d/%s.fdb".formatted(HOST, port(), folder.resolve(database));
  }

  @Override
  protected void initialize() throws IOException {
    // It loads no plugin through a link.
    FileUtils.copyDirectory(
        libraries().resolve("firebird/3.0/plugins").toFile(), folder.resolve("plugins").toFile());
    Files.copy(libraries().resolve("firebird/3.0/firebird.msg"), folder.resolve("firebird.msg"));
    Path security = folder.resolve("security.fdb");
    Files.write(
        folder.resolve("firebird.conf"),
        List.of(
            "RemoteBindAddress = " + HOST,
            "RemoteServicePort = " + port(),
            "SecurityDatabase = " + security));
    Path script =
        Files.writeString(
            folder.resolve("users.sql"),
            "CREATE DATABASE '%s'; CREATE USER %s PASSWORD '%s'; COMMIT;%n"
                .formatted(security, USER, password));
    List<String> command = new ArrayList<>(List.of("env"));
    environment().forEach((name, value) -> command.add(name + "=" + value));
    command.addAll(
        List.of(
            prefix().resolve("bin/isql-fb").toString(),
            "-q",
            "-b",
            "-user",
            USER,
            "-i",
            script.toString()));
    run(command);
  }

  /** The first makes it look for all its files in its folder, and not where Debian has them. */
  private Map<String, String> environment() {
    return Map.of(
        "FIREBIRD_BOOT_BUILD", "1",
        "FIREBIRD", folder.toString(),
        "FIREBIRD_MSG", folder.toString(),
        "FIREBIRD_TMP", folder.toString(),
        "FIREBIRD_LOCK", folder.resolve("locks").toString(),
        "LD_LIBRARY_PATH", libraries().toString());
  }

  private static Path prefix() {
    return Programs.find("firebird")
        .orElseThrow(
            () ->
                NotRun.because(
                    "firebird is not on the PATH. On Debian, install firebird3.0-server, or unpack it as .ci/run does."))
        .getParent()
        .getParent();
  }

  private static Path libraries() {
    String machine = System.getProperty("os.arch").replace("amd64", "x86_64");
    return prefix().resolve("lib/" + machine + "-linux-gnu");
  }

  @Override
  protected ProcessSpec launch() {
    return new ProcessSpec(
        List.of(prefix().resolve("sbin/firebird").toString()), "TERM", "KILL", environment());
  }

  /** It prints none. Its way of signing in sends no password. */
  @Override
  protected Pattern bindNotice() {
    return Pattern.compile("");
  }

  @Override
  protected boolean isReady() {
    try (Connection connection =
        DriverManager.getConnection(
            url("ready") + "?createDatabaseIfNotExist=true", USER, password)) {
      return !connection.isClosed();
    } catch (SQLException notYet) {
      return false;
    }
  }
}
