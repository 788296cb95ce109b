package io.rowtide.cli.replication;

import io.rowtide.cli.Refusal;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.cli.pipeline.Logins;
import io.rowtide.cli.pipeline.Pair;
import io.rowtide.cli.pipeline.Secrets;
import io.rowtide.core.change.TableId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * A replication file, read and checked as far as can be with no database.
 *
 * @param name begins the name of every connector and topic
 * @param maskSecret a reference; empty if nothing is masked
 * @param sourceSettings those for every source connector that has them, as are the sink's
 */
public record Replication(
    String name,
    Endpoint source,
    Endpoint target,
    List<TableStream> streams,
    List<Hook> start,
    List<Hook> end,
    Map<String, String> variables,
    String maskSecret,
    Map<String, String> sourceSettings,
    Map<String, String> sinkSettings,
    Secrets secrets)
    implements Logins {

  private static final Pattern SECRET_KEY =
      Pattern.compile("(?i)password|secret|jaas|token|credential|user\\.info|keystore\\.key");

  public static Replication read(Path file, Map<String, String> environment) {
    Variables variables = new Variables(environment);
    Secrets secrets = new Secrets(environment);
    Yaml root = Yaml.read(file, variables).checked("");
    variables.declare(root.get("env"));
    Endpoint source = Endpoint.read(root.get("source"), secrets);
    Endpoint target = Endpoint.read(root.get("target"), secrets);
    Yaml defaults = root.get("defaults");
    StreamReader.check(defaults);
    List<TableStream> streams = new ArrayList<>();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Yaml entry : root.get("streams").entries().values()) {
      TableStream stream = new StreamReader(entry, defaults, secrets, target).read();
      if (!names.add(stream.tables().toString())) {
        throw entry.error("%s comes twice. Remove one.".formatted(stream.tables()));
      }
      streams.add(stream);
    }
    if (streams.stream().allMatch(TableStream::disabled)) {
      throw root.get("streams")
          .error("streams names no table to mirror. Add one, such as public.*:");
    }
    Yaml hooks = root.get("hooks").checked("run_hooks");
    return new Replication(
        name(root),
        source,
        target,
        streams,
        Hook.readAll(hooks.get("start"), secrets),
        Hook.readAll(hooks.get("end"), secrets),
        variables.declared(),
        maskSecret(root, streams, secrets),
        settings(root.get("source_settings"), secrets),
        settings(root.get("sink_settings"), secrets),
        secrets);
  }

  /** Its connectors. */
  public List<Pair> pairs() {
    return new Pairs(this).compile(Optional.empty());
  }

  /** Those that capture only some of the tables that there are. */
  public List<Pair> pairsFor(Set<TableId> kept, Set<TableId> leftOut) {
    return new Pairs(this).compile(Optional.of(new Pairs.Choice(kept, leftOut)));
  }

  /**
   * Refuses the file for its connectors' problems, or else for a rule that hides nothing in any.
   *
   * @param validation gives a source's problems by key
   */
  public void requireValid(
      List<String> problems, Function<Config, Map<String, List<String>>> validation) {
    List<String> all = problems.isEmpty() ? new SharedRules(this, validation).idle() : problems;
    if (!all.isEmpty()) {
      String text = String.join("\n", all);
      throw new Refusal(
          text
              + (text.contains("columns.future")
                  ? "\nIn the file, list such a column under future_columns, in its stream or in defaults."
                  : "")
              + (text.contains("columns.keep")
                  ? "\nIn the file, list a column that is no secret under keep_columns, in its table's stream or in defaults."
                  : ""));
    }
  }

  /** Whether a connector is named as one of this file's would be, now or with other streams. */
  public boolean owns(String connector) {
    return connector.matches(name + "_(log|trigger|query)(-\\w+)?-(source|sink)");
  }

  /** The stream that decides for a table: its own, or else the narrowest wildcard. */
  public Optional<TableStream> streamOf(TableId table) {
    List<TableStream> matching =
        streams.stream().filter(each -> each.tables().matches(table)).toList();
    return matching.stream()
        .filter(each -> matching.stream().noneMatch(each::covers))
        .max(Comparator.comparing(TableStream::disabled));
  }

  /** A connector on a cluster is reached as this file says, whatever its own references are. */
  @Override
  public Config resolve(Config config) {
    Config reached =
        config
            .without(key -> key.startsWith("connection."))
            .with((config.isSink() ? target : source).connection());
    return secrets.resolve(reached);
  }

  /** Settings as a connector takes them. */
  static Map<String, String> settings(Yaml yaml, Secrets secrets) {
    Map<String, String> settings = new LinkedHashMap<>();
    yaml.entries()
        .forEach(
            (key, value) -> {
              if (key.matches(
                  "name|connector\\.class|connection\\..*|topic\\.prefix|tables(\\.exclude)?|topics(\\.regex)?")) {
                throw value.error(
                    "%s comes from the file's other keys. Remove it here.".formatted(key));
              }
              String variable = "ROWTIDE_" + key.toUpperCase(Locale.ROOT).replaceAll("\\W", "_");
              settings.put(
                  key,
                  SECRET_KEY.matcher(key).find()
                      ? secrets.hide(variable, value.text())
                      : value.text());
            });
    return settings;
  }

  private static String name(Yaml root) {
    Yaml name = root.get("name");
    String stem = root.file().getFileName().toString().replaceFirst("\\.[^.]*$", "");
    String word =
        (name.isPresent() ? name.text() : stem).toLowerCase(Locale.ROOT).replaceAll("[-. ]", "_");
    if (!word.matches("[a-z0-9]\\w{0,39}")) {
      throw name.error(
          "give the replication a name of up to 40 letters a to z, digits and underscores, as in name: shop.");
    }
    return word;
  }

  private static String maskSecret(Yaml root, List<TableStream> streams, Secrets secrets) {
    Yaml secret = root.get("mask_secret");
    boolean masks =
        streams.stream()
            .flatMap(stream -> stream.columns().hidings().stream())
            .anyMatch(rule -> rule.step() == ColumnRules.Step.MASK);
    if (masks && !secret.isPresent()) {
      throw secret.error(
          "masks need a long random text as their key. Add mask_secret: ${MASK_SECRET}");
    }
    return masks ? secrets.hide("ROWTIDE_MASK_SECRET", secret.text()) : "";
  }
}
