package io.rowtide.tests.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cli.server.LocalServer;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.rest.ConnectorStatus;
import io.rowtide.console.ConsoleServer;
import io.rowtide.console.SsoProxy;
import io.rowtide.console.access.AccessControl;
import io.rowtide.tests.fixture.Pipeline;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server refuses by itself what the pages only hide. */
class ConsoleAccessIT {
  private static final String PROXY_SECRET = "a secret of the proxy's";
  private static final List<String> CHANGING =
      List.of(
          "connections/try",
          "connections/test",
          "connections/save",
          "connections/remove",
          "connections/edit",
          "lakes/edit",
          "lakes/try",
          "lakes/save",
          "wizard/source",
          "wizard/destination",
          "wizard/tables",
          "wizard/strategies",
          "wizard/preview",
          "wizard/create",
          "team/invite",
          "team/revoke",
          "mirrors/ID/sync",
          "mirrors/ID/pause",
          "mirrors/ID/resume",
          "mirrors/ID/drift",
          "mirrors/ID/verify",
          "mirrors/ID/resnapshot",
          "mirrors/ID/remedy",
          "mirrors/ID/settings",
          "mirrors/ID/login",
          "mirrors/ID/reread",
          "mirrors/ID/delete");
  private static final List<String> READING =
      List.of(
          "me",
          "team",
          "connections",
          "lakes",
          "mirrors",
          "mirrors/ID",
          "mirrors/ID/versions",
          "mirrors/ID/settings",
          "connections/users?name=w");

  private final HttpClient http = HttpClient.newHttpClient();
  private final ObjectMapper json = new ObjectMapper();
  private final StringBuilder answers = new StringBuilder();

  @AutoClose private final Pipeline pipeline = new Pipeline();
  @AutoClose private ConsoleServer console;
  private String id = "";

  @Test
  void viewersReadEditorsActAndNobodySeesAPassword(@TempDir Path folder) throws Exception {
    pipeline.source().execute("CREATE TABLE t (id int PRIMARY KEY)");
    var login = pipeline.target().login();
    pipeline
        .sinkConnector()
        .set(
            "connection.url",
            login.url() + (login.url().contains("?") ? "&" : "?") + "password=" + login.password());
    pipeline.start().awaitMirrored("t");
    ConsoleServer.Options options =
        new ConsoleServer.Options(
            LocalServer.HOST,
            0,
            Optional.empty(),
            folder,
            Optional.of(new SsoProxy("X-User", PROXY_SECRET, List.of("lead"))));
    console = new ConsoleServer(new ConnectCluster(pipeline.worker().client()), options);
    String link = console.ownersLink().getFragment().replace("/sign-in/", "");
    String[] editor = signIn(link);
    assertThat(send("sign-in", Map.of("token", link)).statusCode())
        .as("a link works once")
        .isEqualTo(401);
    String[] viewer =
        signIn(
            json.readTree(
                    send("team/invite", Map.of("name", "reader", "role", "VIEWER"), editor).body())
                .path("token")
                .asText());
    send("mirrors", null, viewer);
    Map<String, String> connection =
        Map.of(
            "name",
            "w",
            "url",
            login.url(),
            "user",
            login.user(),
            "password",
            login.password(),
            "workerUrl",
            "",
            "workerPassword",
            "");
    assertThat(send("connections/save", connection, editor).statusCode()).isEqualTo(200);
    pipeline.await(
        "the mirror and its ledger",
        () -> send("mirrors", null, viewer).body().contains("\"mirror\":\"public.t\""));
    id = json.readTree(send("mirrors", null, viewer).body()).at("/mirrors/0/id").asText();

    Map<String, String> body = Map.of("typed", "t");
    for (String path : CHANGING) {
      assertThat(send(path, body).statusCode()).as("signed out: " + path).isEqualTo(401);
      assertThat(send(path, body, viewer).statusCode()).as("a viewer: " + path).isEqualTo(403);
      assertThat(
              send(path, body, "X-User", "other", SsoProxy.SECRET_HEADER, PROXY_SECRET)
                  .statusCode())
          .as("the proxy's viewer: " + path)
          .isEqualTo(403);
      assertThat(send(path, body, "X-User", "lead").statusCode())
          .as("around the proxy: " + path)
          .isEqualTo(401);
      assertThat(
              send(path, body, editor[0], editor[1], "Sec-Fetch-Site", "cross-site").statusCode())
          .as("another site: " + path)
          .isEqualTo(403);
    }
    for (String path : READING) {
      assertThat(send(path, null).statusCode()).as("signed out: " + path).isEqualTo(401);
      assertThat(send(path, null, viewer).statusCode()).as(path).isEqualTo(200);
    }
    assertThat(send("mirrors/ID/tail", null, "Accept", "text/event-stream").statusCode())
        .isEqualTo(401);
    assertThat(
            byHand(
                "POST /api/mirrors/%s/pause HTTP/1.1\r\nHost: localhost\r\nCookie: %s"
                    .formatted(id, editor[1])))
        .as("a form's post")
        .contains(" 403 ");
    assertThat(
            byHand("GET /api/mirrors HTTP/1.1\r\nHost: elsewhere.invalid\r\nCookie: " + editor[1]))
        .as("another name")
        .contains(" 403 ");
    assertThat(pipeline.sinkConnector().status().orElseThrow().is(ConnectorStatus.State.RUNNING))
        .isTrue();

    assertThat(
            send("mirrors/ID/pause", body, "X-User", "Lead", SsoProxy.SECRET_HEADER, PROXY_SECRET)
                .statusCode())
        .isEqualTo(200);
    assertThat(send("team", null, viewer).body())
        .contains(
            "\"user\":\"Lead\",\"action\":\"pause\",\"subject\":\"public.t\",\"outcome\":\"done\"",
            "\"refused\"");
    assertThat(
            send("connections/save", Map.of("password", List.of(login.password())), editor)
                .statusCode())
        .isEqualTo(400);
    send("team/revoke", Map.of("name", "reader"), editor);
    assertThat(send("mirrors", null, viewer).statusCode()).isEqualTo(401);
    assertThat(answers).doesNotContain(login.password());
    assertThat(folder.resolve("audit.jsonl")).content().doesNotContain(login.password());
  }

  private String[] signIn(String token) throws Exception {
    String cookie =
        send("sign-in", Map.of("token", token)).headers().firstValue("Set-Cookie").orElseThrow();
    assertThat(cookie).contains("HttpOnly", "SameSite=Strict");
    return new String[] {"Cookie", cookie.split(";", 2)[0]};
  }

  /** With no body, it is a GET. */
  private HttpResponse<String> send(String path, Object body, String... headers) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(console.url().resolve("/api/" + path.replace("ID", id)))
            .header(AccessControl.OWN_PAGE, "1");
    if (headers.length > 0) {
      request.headers(headers);
    }
    if (body != null) {
      request.POST(HttpRequest.BodyPublishers.ofString(json.writeValueAsString(body)));
    }
    HttpResponse<String> response =
        http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    answers.append(response.body());
    return response;
  }

  /** Returns the status line. */
  private String byHand(String head) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), console.url().getPort())) {
      socket.getOutputStream().write((head + "\r\nContent-Length: 0\r\n\r\n").getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
  }
}
