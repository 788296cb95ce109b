package io.rowtide.cli.replication;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.NamedSources;
import io.rowtide.cluster.config.PipelineName;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.config.SecretResolver;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.settings.SinkSettings;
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
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A replication file, read and checked as far as can be with no database.
 *
 * @param name begins the name of every connector and topic
 * @param maskSecret a reference; empty if nothing is masked
 * @param sourceSettings those for every source connector that has them, as are the sink's
 */
public record ReplicationFile(
    String name,
    FileSources sources,
    DatabaseEndpoint target,
    List<StreamDefinition> streams,
    List<RunHook> start,
    List<RunHook> end,
    Map<String, String> variables,
    String maskSecret,
    Map<String, String> sourceSettings,
    Map<String, String> sinkSettings,
    SecretReferences secrets)
    implements SecretResolver {

  private static final Pattern SECRET_KEY =
      Pattern.compile("(?i)password|secret|jaas|token|credential|user\\.info|keystore\\.key");

  private static final String NO_SHARD_COLUMN =
      "shard_value has no column to go in. Add one, as in shard_column: store.";

  public static ReplicationFile read(Path file, Map<String, String> environment) {
    FileVariables variables = new FileVariables(environment);
    SecretReferences secrets = new SecretReferences(environment);
    YamlNode root = YamlNode.read(file, variables).checked("");
    variables.declare(root.get("env"));
    FileSources sources = FileSources.read(root, secrets);
    DatabaseEndpoint target = DatabaseEndpoint.readTarget(root.get("target"), secrets);
    YamlNode defaults = root.get("defaults");
    StreamParser.check(defaults);
    List<StreamDefinition> streams = new ArrayList<>();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (YamlNode entry : root.get("streams").entries().values()) {
      StreamDefinition stream =
          new StreamParser(entry, defaults, secrets, sources.type(), target).read();
      if (!names.add(stream.tables().toString())) {
        throw entry.error(
            "%s comes twice. Remove one%s."
                .formatted(
                    stream.tables(),
                    sources.type() == SourceConnectorType.FILE
                        ? ", or name it as <schema>.<table> with its path under source_options"
                        : ""));
      }
      YamlNode shardValue = entry.get("shard_value").or(defaults.get("shard_value"));
      if (shardValue.isPresent() && !root.get("shard_column").isPresent()) {
        throw shardValue.error(NO_SHARD_COLUMN);
      }
      streams.add(stream);
    }
    if (streams.stream().allMatch(StreamDefinition::disabled)) {
      throw root.get("streams")
          .error("streams names no table to mirror. Add one, such as public.*:");
    }
    YamlNode hooks = root.get("hooks").checked("run_hooks");
    return new ReplicationFile(
        name(root),
        sources,
        target,
        streams,
        RunHook.readAll(hooks.get("start"), target, secrets),
        RunHook.readAll(hooks.get("end"), target, secrets),
        variables.declared(),
        maskSecret(root, streams, secrets),
        settings(root.get("source_settings"), secrets),
        sinkSettings(root, secrets),
        secrets);
  }

  /** The same file, for a command that passes over some of its sources. */
  public ReplicationFile skipping(Predicate<String> named) {
    Set<String> skipped =
        sources.byName().keySet().stream().filter(named).collect(Collectors.toSet());
    return new ReplicationFile(
        name,
        new FileSources(sources.byName(), skipped),
        target,
        streams,
        start,
        end,
        variables,
        maskSecret,
        sourceSettings,
        sinkSettings,
        secrets);
  }

  /** Empty if it has several, under {@code sources}. */
  public Optional<DatabaseEndpoint> soleSource() {
    return Optional.ofNullable(sources.byName().get(NamedSources.SOLE));
  }

  /** Its connectors. The pairs of several sources share their sink. */
  public List<ConnectorPair> pairs() {
    return new ConnectorCompiler(this, Optional.empty(), List.of()).compile();
  }

  /** Its connectors for a cluster that has these, which keep their record format. */
  public List<ConnectorConfig> configsAfter(List<DeployedConnector> present) {
    return new ConnectorCompiler(this, Optional.empty(), present)
        .compile().stream()
            .flatMap(pair -> pair.both().stream())
            .distinct()
            .sorted(Comparator.comparing(config -> sources.areNamed() && config.isSink()))
            .toList();
  }

  public List<ConnectorConfig> configs() {
    return configsAfter(List.of());
  }

  /** Its connectors with their secrets in the clear, to reach their databases from here. */
  public List<ConnectorPair> resolvedPairs() {
    return pairs().stream().map(pair -> pair.map(this::resolve)).toList();
  }

  /** Those that capture only some of the tables that there are. */
  public List<ConnectorPair> pairsFor(Set<TableId> kept, Set<TableId> leftOut) {
    return new ConnectorCompiler(
            this, Optional.of(new ConnectorCompiler.Subset(kept, leftOut)), List.of())
        .compile();
  }

  /**
   * Refuses the file for its connectors' problems, or else for a rule that hides nothing in any.
   *
   * @param validation gives a source's problems by key
   */
  public void requireValid(
      List<String> problems, Function<ConnectorConfig, Map<String, List<String>>> validation) {
    List<String> all =
        problems.isEmpty() ? new SharedHidingRules(this, validation).idle() : problems;
    if (!all.isEmpty()) {
      String text = String.join("\n", all);
      throw new UserException(
          text
              + (text.contains("columns.future")
                  ? "\nIn the file, list such a column under future_columns, in its stream or in defaults."
                  : "")
              + (text.contains("columns.keep")
                  ? "\nIn the file, list a column that is no secret under keep_columns, in its table's stream or in defaults."
                  : ""));
    }
  }

  /** Whether it has a mask or an exclusion that only {@link #requireValid} can check. */
  public boolean hasSharedHidingRules() {
    return streams.stream().anyMatch(each -> !SharedHidingRules.of(each, this, false).isEmpty());
  }

  /** Whether a connector is named as one of this file's would be, now or with other streams. */
  public boolean owns(String connector) {
    return new PipelineName(name).owns(connector);
  }

  /** The stream that decides for a table: its own, or else the narrowest wildcard. */
  public Optional<StreamDefinition> streamOf(TableId table) {
    List<StreamDefinition> matching =
        streams.stream().filter(each -> each.tables().matches(table)).toList();
    return matching.stream()
        .filter(each -> matching.stream().noneMatch(each::covers))
        .max(Comparator.comparing(StreamDefinition::disabled));
  }

  /**
   * A connector on a cluster is reached as this file says, whatever its own references are, unless
   * the file no longer has its source.
   */
  @Override
  public ConnectorConfig resolve(ConnectorConfig config) {
    DatabaseEndpoint endpoint =
        config.isSink() ? target : sources.byName().get(FileSources.nameOf(config));
    ConnectorConfig own =
        config.isSink()
            ? config.with(ConnectorConfig.CLASS, target.sinkType().className())
            : config;
    return secrets.resolve(endpoint == null ? own : own.withConnection(endpoint.connection()));
  }

  /** Settings as a connector takes them. */
  static Map<String, String> settings(YamlNode yaml, SecretReferences secrets) {
    Map<String, String> settings = new LinkedHashMap<>();
    for (YamlNode value : yaml.entries().values()) {
      String key = value.key();
      if (ConnectorConfig.isOfConnection(key)
          || key.matches(
              "name|connector\\.class|topic\\.prefix|tables(\\.exclude)?|topics(\\.regex)?")) {
        throw value.error("%s comes from the file's other keys. Remove it here.".formatted(key));
      }
      String variable = SecretReferences.variableOf(key);
      String text = value.text();
      settings.put(key, SECRET_KEY.matcher(key).find() ? secrets.hide(variable, text) : text);
    }
    return settings;
  }

  private static Map<String, String> sinkSettings(YamlNode root, SecretReferences secrets) {
    Map<String, String> settings = new LinkedHashMap<>();
    YamlNode column = root.get("shard_column");
    YamlNode value = root.get("shard_value");
    if (column.isPresent()) {
      settings.put(SinkSettings.SHARD_COLUMN.key(), column.text());
      settings.put(
          SinkSettings.SHARD_VALUE.key(),
          value
              .optional()
              .map(TargetOptionsParser::shardValue)
              .orElse(root.get("sources").isPresent() ? NamedSources.NAME.template() : "{schema}"));
    } else if (value.isPresent()) {
      throw value.error(NO_SHARD_COLUMN);
    }
    settings.putAll(settings(root.get("sink_settings"), secrets));
    return settings;
  }

  private static String name(YamlNode root) {
    YamlNode name = root.get("name");
    String stem = root.file().getFileName().toString().replaceFirst("\\.[^.]*$", "");
    String word =
        name.optionalText().orElse(stem).toLowerCase(Locale.ROOT).replaceAll("[-. ]", "_");
    if (!new PipelineName(word).isValid()) {
      throw name.error(
          "give the replication a name of up to 40 letters a to z, digits and underscores, as in name: shop.");
    }
    return word;
  }

  private static String maskSecret(
      YamlNode root, List<StreamDefinition> streams, SecretReferences secrets) {
    YamlNode secret = root.get("mask_secret");
    boolean masks =
        streams.stream()
            .flatMap(stream -> stream.columns().hidings().stream())
            .anyMatch(rule -> rule.step() == StreamColumnRules.Step.MASK);
    if (masks && !secret.isPresent()) {
      throw secret.error(
          "masks need a long random text as their key. Add mask_secret: ${MASK_SECRET}");
    }
    return masks ? secrets.hide("ROWTIDE_MASK_SECRET", secret.text()) : "";
  }
}
