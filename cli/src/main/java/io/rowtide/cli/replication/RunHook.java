package io.rowtide.cli.replication;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.config.SinkConnectorType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A step around a run. Its texts may still hold placeholders, such as {@code {run.total_rows}}.
 *
 * @param place its file and line
 */
public record RunHook(
    String id, String place, Optional<String> condition, OnFailure onFailure, Action action) {
  /** What a failure does to the run. */
  public enum OnFailure {
    ABORT,
    WARN,
    QUIET
  }

  /** What a hook does. */
  public sealed interface Action {}

  /** The connection is a name, unless it has settings of its own. */
  public record Query(String connection, Optional<DatabaseEndpoint> other, String sql)
      implements Action {}

  /** A CEL condition. */
  public record Check(String condition, Map<String, String> variables, String message)
      implements Action {}

  /** A request, which fails unless it is answered with a status below 400. */
  public record Http(
      String method, String url, Map<String, String> headers, String payload, Duration timeout)
      implements Action {}

  static List<RunHook> readAll(YamlNode hooks, DatabaseEndpoint target, SecretReferences secrets) {
    return hooks.items().stream().map(hook -> read(hook, target, secrets)).toList();
  }

  /** The SQL of hooks that the sink runs in its own transaction. */
  static Optional<String> sinkSql(YamlNode hooks, DatabaseEndpoint target) {
    List<String> statements = new ArrayList<>();
    for (YamlNode hook : hooks.items()) {
      hook.checked("merge_hook").get("type").word("query");
      YamlNode connection = hook.get("connection");
      if (connection.isPresent()
          && Stream.of("target", "{target.name}", target.name())
              .noneMatch(connection.text()::equalsIgnoreCase)) {
        throw connection.error(
            "%s runs in the sink's transaction, and so on the target.".formatted(hooks.key()));
      }
      statements.add(hook.get("query").text().replace("{object.full_name}", "{mirror}"));
    }
    return statements.isEmpty() ? Optional.empty() : Optional.of(String.join("\n;", statements));
  }

  private static RunHook read(YamlNode hook, DatabaseEndpoint target, SecretReferences secrets) {
    String type = hook.get("type").word("query", "check", "http");
    hook.checked(type + "_hook");
    Action action =
        switch (type) {
          case "query" -> query(hook, target, secrets);
          case "check" ->
              new Check(
                  hook.get("check").text(),
                  texts(hook.get("vars")),
                  text(hook, "failure_message", ""));
          default -> http(hook);
        };
    YamlNode onFailure = hook.get("on_failure");
    return new RunHook(
        text(hook, "id", ""),
        hook.file() + ", line " + hook.line(),
        hook.get("if").optionalText(),
        onFailure.isPresent()
            ? OnFailure.valueOf(onFailure.word("abort", "warn", "quiet").toUpperCase(Locale.ROOT))
            : OnFailure.ABORT,
        action);
  }

  private static Query query(YamlNode hook, DatabaseEndpoint target, SecretReferences secrets) {
    String name =
        text(hook, "connection", "target").replaceFirst("^\\{(source|target)\\.name}$", "$1");
    if (target.sinkType() != SinkConnectorType.JDBC
        && Stream.of("target", target.name()).anyMatch(name::equalsIgnoreCase)) {
      throw hook.error(
          "a query hook needs a database, and the target is a lake. Give it connection: source, or a variable with another database's URL.");
    }
    Optional<DatabaseEndpoint> other =
        name.matches("(?i)source|target")
            ? Optional.empty()
            : Optional.of(DatabaseEndpoint.read(hook.get("connection"), false, secrets));
    return new Query(
        other.map(DatabaseEndpoint::name).orElse(name), other, hook.get("query").text());
  }

  private static Http http(YamlNode hook) {
    YamlNode method = hook.get("method");
    YamlNode timeout = hook.get("timeout");
    if (!hook.get("url").text().matches("(?is)https?://.+")) {
      throw hook.get("url").error("url must begin with http:// or https://.");
    } else if (timeout.isPresent() && !timeout.text().matches("[1-9]\\d{0,5}")) {
      throw timeout.error("timeout is a number of seconds.");
    }
    YamlNode payload = hook.get("payload");
    return new Http(
        method.isPresent() ? method.word("GET", "POST", "PUT", "PATCH", "DELETE") : "GET",
        hook.get("url").text(),
        texts(hook.get("headers")),
        payload.isMap()
            ? new ObjectMapper().valueToTree(texts(payload)).toString()
            : text(hook, "payload", ""),
        Duration.ofSeconds(Long.parseLong(text(hook, "timeout", "30"))));
  }

  private static String text(YamlNode hook, String key, String otherwise) {
    return hook.get(key).optionalText().orElse(otherwise);
  }

  private static Map<String, String> texts(YamlNode map) {
    Map<String, String> texts = new LinkedHashMap<>();
    map.entries().forEach((key, value) -> texts.put(key, value.text()));
    return texts;
  }
}
