package io.rowtide.tests.server;

import io.rowtide.cli.Installation;
import io.rowtide.cli.server.LocalServer;
import io.rowtide.cli.server.ProcessSpec;
import io.rowtide.cli.server.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** H2's TCP server, which serves the databases that are in its folder and makes none. */
public final class H2Server extends LocalServer {
  public H2Server(Workspace workspace, String name) {
    super(workspace, name);
  }

  public String url(String database) {
    return "jdbc:h2:tcp://%s:%d/%s".formatted(HOST, port(), database);
  }

  public String fileUrl(String database) {
    return "jdbc:h2:" + folder.resolve(database);
  }

  @Override
  protected void initialize() {}

  @Override
  protected ProcessSpec launch() {
    return ProcessSpec.of(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Dh2.bindAddress=" + HOST,
            "-cp",
            Installation.jarOf("org.h2.Driver").orElseThrow().toString(),
            "org.h2.tools.Server",
            "-tcp",
            "-tcpPort",
            Integer.toString(port()),
            "-baseDir",
            folder.toString()));
  }

  @Override
  protected Pattern bindNotice() {
    return Pattern.compile("TCP server running at \\S+:" + port());
  }

  @Override
  protected boolean isReady() {
    return true;
  }
}
