package io.rowtide.cluster.config;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.BlockAction;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.generic.GenericDatabase;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.lake.LakeSettings;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.SinkTypes;
import io.rowtide.source.settings.SourceSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.connect.connector.Connector;

/** A connector's name and settings. Its secrets may be references, or in the clear. */
public record ConnectorConfig(String name, Map<String, String> settings) {
  public static final String CLASS = "connector.class";
  public static final String URL = "connection.url";
  public static final String USER = "connection.user";
  public static final String PASSWORD = "connection.password";
  public static final String PREFIX = "topic.prefix";
  public static final String TABLES = "tables";
  public static final String EXCLUDE = "tables.exclude";
  public static final String SNAPSHOT_VERSION = "snapshot.version";
  public static final String RUN_REQUEST = "run.request";

  public static final String DUCKDB = "jdbc:duckdb:";

  private static final String PLACING =
      "currentSchema|database(?:Name)?|instanceName|serverName|port(?:Number)?";

  /** The settings of the sink that each value of connector.class names. Finding one is slow. */
  private static final Map<String, Optional<Set<String>>> SINK_KEYS = new ConcurrentHashMap<>();

  public ConnectorConfig {
    Map<String, String> named = new LinkedHashMap<>(Map.of("name", name));
    named.putAll(settings);
    settings = Collections.unmodifiableMap(named);
  }

  /** Trimmed; empty if it is not set. */
  public String get(String key) {
    return Objects.requireNonNullElse(settings.get(key), "").strip();
  }

  /** A table's own setting, or else the connector's. */
  public String get(String key, TableId table) {
    return get(keyFor(key, table).orElse(key));
  }

  /** The version that a source's snapshot of a table must answer. */
  public String snapshotVersion(TableId table) {
    return new Settings(List.of(SourceSettings.SNAPSHOT_VERSION), settings)
        .get(SourceSettings.SNAPSHOT_VERSION, table);
  }

  public ConnectorConfig with(String key, String value) {
    return with(Map.of(key, value));
  }

  public ConnectorConfig with(String key, TableId table, String value) {
    return with(keyFor(key, table).orElse(overrideKey(key, table)), value);
  }

  public ConnectorConfig with(Map<String, String> changes) {
    Map<String, String> changed = new LinkedHashMap<>(settings);
    changed.putAll(changes);
    return new ConnectorConfig(name, changed);
  }

  public ConnectorConfig without(Predicate<String> key) {
    Map<String, String> changed = new LinkedHashMap<>(settings);
    changed.keySet().removeIf(key);
    return new ConnectorConfig(name, changed);
  }

  /** A source that is let start with these faults' tables held, unless it is to fail for them. */
  public ConnectorConfig holding(List<Fault> faults) {
    String key = BlockAction.SETTING.key();
    ConnectorConfig config = this;
    for (Fault fault : faults) {
      TableId table = fault.table();
      if (table != null && !get(key, table).equalsIgnoreCase(BlockAction.FAIL.name())) {
        config = config.with(key, table, "pause");
      }
    }
    return config;
  }

  /** The same with another database or lake and login, and nothing left of its own. */
  public ConnectorConfig withConnection(Map<String, String> connection) {
    return without(ConnectorConfig::isOfConnection).with(connection);
  }

  /** Whether a setting says where a database or a lake is, or who signs in to it. */
  public static boolean isOfConnection(String key) {
    return key.startsWith("connection.") || LakeConnection.has(key);
  }

  public List<TransformConfig> transforms() {
    return TransformConfig.chainOf(new Settings(List.of(), settings));
  }

  public static String overrideKey(String key, TableId table) {
    return "table." + table + "." + key;
  }

  /** The table for which a key overrides this setting, if it does. */
  public static Optional<TableId> overriddenFor(String key, String setting) {
    Matcher parts =
        Pattern.compile("(?s)table\\.([^.]+)\\.(.+)\\.\\Q" + setting + "\\E").matcher(key);
    return parts.matches()
        ? Optional.of(new TableId(parts.group(1), parts.group(2)))
        : Optional.empty();
  }

  /** Empty unless it is one of Rowtide's sources. */
  public Optional<SourceConnectorType> capture() {
    return Stream.of(SourceConnectorType.values()).filter(each -> isOf(each.className())).findAny();
  }

  public boolean isPolled() {
    return capture().filter(SourceConnectorType::isPolled).isPresent();
  }

  /** Whether it is a source of files or an API. */
  public boolean isExtracted() {
    return capture().filter(type -> !type.hasDatabase()).isPresent();
  }

  public boolean isSink() {
    return sinkKeys().isPresent();
  }

  /** Whether it is a sink that has this setting. */
  public boolean takes(String key) {
    return sinkKeys().filter(keys -> keys.contains(key)).isPresent();
  }

  /** Whether it is a sink whose target is no SQL database. */
  public boolean isLake() {
    return isSink() && !takes(URL);
  }

  /** A new instance of its class, which must be one of Rowtide's. */
  public Connector connector() {
    return isSink()
        ? SinkTypes.connector(get(CLASS)).orElseThrow()
        : capture().orElseThrow().connector();
  }

  /** How long its changes may wait for a commit; zero unless it is a lake's sink. */
  public Duration commitInterval() {
    if (!isLake()) {
      return Duration.ZERO;
    }
    Setting<Duration> interval = LakeSettings.COMMIT_INTERVAL;
    // Only a worker can look a reference up.
    boolean known = get(interval.key()).matches("\\d{1,10}");
    return new Settings(List.of(interval), known ? settings : Map.of()).get(interval);
  }

  /** The same, if it is a lake's sink, with no wait between its commits. */
  public ConnectorConfig committingAtOnce() {
    return isLake() ? with(LakeSettings.COMMIT_INTERVAL.key(), "0") : this;
  }

  /** Whether a source's patterns choose a table. */
  public boolean captures(TableId table) {
    return TablePattern.anyMatches(patterns(TABLES), table)
        && !TablePattern.anyMatches(patterns(EXCLUDE), table);
  }

  public List<TablePattern> patterns(String key) {
    return TablePattern.parseList(get(key));
  }

  /** The topics that a sink reads. */
  public Predicate<String> subscription() {
    return get("topics.regex").isEmpty()
        ? Set.copyOf(List.of(get("topics").split("\\s*,\\s*", -1)))::contains
        : Pattern.compile(get("topics.regex")).asMatchPredicate();
  }

  /** Where its database or lake is: equal for two URLs that lead to the same tables. */
  public String place() {
    if (isLake()) {
      return LakeConnection.place(this);
    }
    String bare = urlWith(PLACING);
    // Any option of an unknown driver may choose the database, and any may be a secret.
    String options =
        isOfAnyDriver()
            ? get(URL).replaceAll("(?i)[?&;:,/]\\w*(password|pwd|secret|token)\\w*=[^&;,]*", "")
            : bare;
    return bare.replaceFirst("^jdbc:", "")
        + (options.equals(bare) ? "" : "#" + Digest.hex(4, options));
  }

  /** Its URL, with only those options that are known to hold no secret. */
  public String bareUrl() {
    return urlWith(PLACING + "|ssl(?:mode|rootcert)?|encrypt|trustServerCertificate");
  }

  /** Its database. Its secrets must be resolved. */
  public Database database() {
    Login login = Login.of(new Settings(List.of(Login.URL, Login.USER, Login.PASSWORD), settings));
    boolean readsFile = capture().isPresent() && login.url().startsWith(DUCKDB);
    return readsFile || (isOfAnyDriver() && !isSink())
        ? new GenericDatabase(login)
        : SinkInspector.database(login);
  }

  /** Its database, if that is a file. */
  public Optional<Path> file() {
    return Optional.of(get(URL))
        .filter(url -> url.startsWith(DUCKDB))
        .map(url -> Path.of(url.substring(DUCKDB.length()).split(";", 2)[0]));
  }

  private Optional<Set<String>> sinkKeys() {
    return SINK_KEYS.computeIfAbsent(
        get(CLASS),
        name ->
            capture().isPresent()
                ? Optional.empty()
                : SinkTypes.connector(name).map(sink -> sink.config().names()));
  }

  private boolean isOfAnyDriver() {
    return get(URL).matches("(?is)jdbc:.*") && !SinkInspector.hasEngineFor(get(URL));
  }

  private String urlWith(String names) {
    String url = get(URL);
    if (isOfAnyDriver()) {
      return GenericDatabase.withoutOptions(url)
          .replaceFirst("(?<=//|thin:)[^@]*@", "@")
          .replace("//@", "//");
    }
    boolean semicolons = url.startsWith("jdbc:sqlserver:");
    String pattern =
        semicolons ? "(?i)(?<=;)(?:%s)=(?:\\{[^}]*}|[^;]*)" : "(?i)(?<=[?&])(?:%s)=[^&]*";
    String options =
        Pattern.compile(pattern.formatted(names))
            .matcher(url)
            .results()
            .map(MatchResult::group)
            .sorted()
            .collect(joining(semicolons ? ";" : "&"));
    return url.replaceFirst("(?s)[?;(].*", "").replaceFirst("//.*@", "//")
        + (options.isEmpty() ? "" : (semicolons ? ";" : "?") + options);
  }

  /** Connect also finds a connector by its simple name, with or without its last word. */
  private boolean isOf(String className) {
    String simple = className.substring(className.lastIndexOf('.') + 1);
    return List.of(className, simple, simple.replaceFirst("Connector$", "")).contains(get(CLASS));
  }

  private Optional<String> keyFor(String key, TableId table) {
    String exact = overrideKey(key, table);
    return settings.containsKey(exact)
        ? Optional.of(exact)
        : settings.keySet().stream().filter(exact::equalsIgnoreCase).findAny();
  }

  @Override
  public String toString() {
    return name;
  }
}
