package io.rowtide.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.HttpSourceConnector;
import io.rowtide.source.SourceInspector;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logins and paging, against servers on loopback. */
class HttpListingTest {
  /** A status, a body with single quotes for double ones, and headers' names and values. */
  private record Answer(int status, String body, List<String> headers) {}

  private final List<HttpServer> servers = new ArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final Map<String, String> config =
      new HashMap<>(
          Map.of(
              "topic.prefix",
              "p",
              "tables",
              "a.t",
              "source.path",
              "/items",
              "key.columns",
              "id",
              "pagination",
              "none"));

  @AfterEach
  void stop() {
    servers.forEach(server -> server.stop(0));
  }

  private static Answer answer(int status, String body, String... headers) {
    return new Answer(status, body, List.of(headers));
  }

  private static String items(int... ids) {
    return IntStream.of(ids).mapToObj("{'id': %s}"::formatted).collect(joining(",", "[", "]"));
  }

  private String serve(Function<HttpExchange, Answer> answers) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            requests.add(exchange.getRequestURI().toString());
            Answer answer = answers.apply(exchange);
            for (int at = 0; at < answer.headers().size(); at += 2) {
              exchange
                  .getResponseHeaders()
                  .add(answer.headers().get(at), answer.headers().get(at + 1));
            }
            exchange.sendResponseHeaders(answer.status(), 0);
            exchange.getResponseBody().write(answer.body().replace('\'', '"').getBytes(UTF_8));
          }
        });
    server.start();
    servers.add(server);
    String url = "http://127.0.0.1:" + server.getAddress().getPort();
    config.put("connection.url", url);
    return url;
  }

  private void serve(Answer... inTurn) throws IOException {
    Iterator<Answer> next = List.of(inTurn).iterator();
    serve(exchange -> next.next());
  }

  /** The first cell of each row, sorted, or else why the table is held. */
  private String read() {
    try (SourceInspector source =
        new SourceInspector(new HttpSourceConnector(), config, table -> Map.of())) {
      source.prepareReading(table -> true);
      Problems problems = new Problems();
      List<Object> ids = new ArrayList<>();
      source
          .tables(problems)
          .forEach(
              table ->
                  table.readWhile(
                      page -> {
                        page.rows().forEach(row -> ids.add(row.cell(0)));
                        return true;
                      }));
      return problems.isEmpty() ? ids.stream().sorted().toList().toString() : problems.toString();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "connection.token=k, Authorization, Bearer k",
    "connection.token=k connection.token.header=X-Key, X-Key, k",
    "connection.user=u connection.password=p, Authorization, Basic dTpw",
    "request.header.Api-Version=2, Api-Version, 2"
  })
  void signsIn(String settings, String header, String value) throws IOException {
    serve(
        exchange ->
            answer(
                value.equals(exchange.getRequestHeaders().getFirst(header)) ? 200 : 401, items(1)));
    assertThat(read()).contains("status 401");
    Stream.of(settings.split(" "))
        .map(each -> each.split("="))
        .forEach(pair -> config.put(pair[0], pair[1]));
    assertThat(read()).isEqualTo("[1]");
  }

  @Test
  void anExpiredTokenIsRenewedInMidListing() throws IOException {
    AtomicInteger tokens = new AtomicInteger();
    String login =
        serve(
            exchange ->
                answer(
                    "Basic aWQ6cw==".equals(exchange.getRequestHeaders().getFirst("Authorization"))
                        ? 200
                        : 401,
                    "{'access_token': 't" + tokens.incrementAndGet() + "'}"));
    serve(
        exchange -> {
          int page = exchange.getRequestURI().getQuery() == null ? 1 : 2;
          return answer(
              ("Bearer t" + (requests.contains("/items?p=2") ? 2 : 1))
                      .equals(exchange.getRequestHeaders().getFirst("Authorization"))
                  ? 200
                  : 401,
              items(page),
              "Link",
              page == 1 ? "<?p=0>; rel=\"prev\", <?p=2>; rel=\"next\"" : "<?p=1>; rel=first");
        });
    config.putAll(
        Map.of(
            "pagination",
            "link",
            "connection.oauth.url",
            login + "/token",
            "connection.user",
            "id",
            "connection.password",
            "s"));
    assertThat(read()).isEqualTo("[1, 2]");
    assertThat(requests)
        .containsExactly("/token", "/items", "/items?p=2", "/token", "/items?p=2", "/items");
  }

  @ParameterizedTest
  @CsvSource({"302, Location, %s/other", "200, Link, <%s/other>; rel=next"})
  void noRequestGoesToAnotherServer(int status, String header, String value) throws IOException {
    String other = serve(exchange -> answer(200, items(2)));
    serve(answer(status, items(1), header, value.formatted(other)));
    config.putAll(Map.of("pagination", "link", "connection.token", "k"));
    assertThat(read()).contains("leads to another server");
    assertThat(requests).containsExactly("/items");
  }

  @Test
  void aCursorGoesOnPastAnEmptyPageAndARedirect() throws IOException {
    serve(
        answer(200, "{'meta': {'next': 'a b'}, 'data': " + items(1) + "}"),
        answer(307, "", "Location", "/moved"),
        answer(200, "{'data': [], 'meta': {'next': 'c'}}"),
        answer(200, "{'data': " + items(1, 2) + ", 'meta': {'next': null}}"),
        answer(200, "{'meta': {'next': 'a b'}, 'data': " + items(1) + "}"));
    config.putAll(
        Map.of(
            "source.path",
            "items?at[gte]=1 2",
            "records",
            "data",
            "pagination",
            "Cursor",
            "pagination.parameter",
            "c",
            "pagination.next",
            "meta.next"));
    assertThat(read()).isEqualTo("[1, 2]");
    assertThat(requests)
        .containsExactly(
            "/items?at%5Bgte%5D=1%202",
            "/items?at%5Bgte%5D=1%202&c=a%20b",
            "/moved",
            "/items?at%5Bgte%5D=1%202&c=c",
            "/items?at%5Bgte%5D=1%202");
  }

  @ParameterizedTest
  @CsvSource({"1, 3", "2, 5", "3, 7", "10, 4", "3, 0"})
  void offsetsReachEveryRecord(int pageSize, int count) throws IOException {
    serve(
        exchange -> {
          int from = Integer.parseInt(exchange.getRequestURI().getQuery().substring("o=".length()));
          return answer(
              200, items(IntStream.range(from, Math.min(count, from + pageSize)).toArray()));
        });
    config.putAll(Map.of("pagination", "offset", "pagination.parameter", "o"));
    assertThat(read()).isEqualTo(IntStream.range(0, count).boxed().toList().toString());
  }

  @Test
  void aDeleteBetweenOffsetsDoesNotHideAnotherRecord() throws IOException {
    serve(answer(200, items(1, 2, 3)), answer(200, items(5, 6)));
    config.putAll(Map.of("pagination", "offset", "pagination.parameter", "o"));
    assertThat(read()).contains("keep moving between pages");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      textBlock =
          """
      {'data': [{'id': 1}], 'has_more': true}    ! pagination=none ! has_more says that more follow
      {'data': [{'id': 1}], 'next_cursor': 'a'}  ! pagination=cursor pagination.next=nxt ! next_cursor says that more follow
      {'data': [{'id': 1}], 'has_more': true}    ! pagination=cursor pagination.more=more ! no true or false at more
      {'data': [], 'has_more': true}             ! pagination=cursor pagination.more=has_more ! more pages follow, but not where
      {'data': [{'id': 1}, {'id': 2}]}           ! pagination=offset ! brings nothing new
      {'data': [{'id': 1}, {'id': 1}]}           ! pagination=none ! two records have the same key
      {'error': 'secret'}                        ! pagination=none ! no array of records at data
      {'data': {'id': 1}}                        ! pagination=none ! no array of records at data
      {'data': [{'id': 1}                        ! pagination=none ! ends too soon
      <html>secret                               ! pagination=none ! malformed
      """)
  void aListingThatMayBeIncompleteIsRefused(String body, String settings, String message)
      throws IOException {
    serve(exchange -> answer(200, body));
    config.putAll(Map.of("records", "data", "pagination.parameter", "p"));
    Stream.of(settings.split(" "))
        .map(each -> each.split("="))
        .forEach(pair -> config.put(pair[0], pair[1]));
    assertThat(read()).contains(message).doesNotContain("secret");
  }

  @Test
  void aPageIsTriedAgainNoSoonerThanTheApiSays() throws IOException {
    serve(answer(429, "", "Retry-After", "1"), answer(200, ""), answer(200, items(1)));
    long began = System.nanoTime();
    assertThat(read()).isEqualTo("[1]");
    assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofSeconds(1));

    serve(answer(403, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "4102444800"));
    assertThat(read()).contains("allows no request until 2100-01-01");
  }

  @Test
  void recordsThatMoveToTheTopInMidListingAreNotTakenForDeleted() throws IOException {
    String more = "</items?p=2>; rel=next";
    serve(
        answer(200, items(1, 2), "Link", more),
        answer(200, items(3)),
        answer(200, "[{'id': 6}, {'id': 5}, {'id': 2, 'v': 1}]", "Link", more),
        answer(200, items(4, 1), "Link", more));
    config.put("pagination", "link");
    assertThat(read()).isEqualTo("[1, 2, 3, 4, 5, 6]");
  }

  @Test
  void noContentWhereMoreWasPromisedEndsNoListing() throws IOException {
    serve(answer(200, "{'data': [{'id': 1}], 'more': true}"), answer(204, ""));
    config.putAll(
        Map.of(
            "records",
            "data",
            "pagination",
            "cursor",
            "pagination.parameter",
            "p",
            "pagination.more",
            "more"));
    assertThat(read()).contains("page 2 of /items is empty");
  }

  @Test
  void aVastResponseIsRefused() throws IOException {
    serve(answer(200, " ".repeat(LimitedBody.MOST_BYTES + 1)));
    assertThat(read()).contains("has over 67,108,864 bytes");
  }
}
