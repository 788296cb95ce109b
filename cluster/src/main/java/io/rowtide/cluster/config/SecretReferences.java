package io.rowtide.cluster.config;

import io.rowtide.cluster.UserException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigTransformer;
import org.apache.kafka.common.config.provider.FileConfigProvider;

/** Keeps secrets out of configs, which are printed and stored, behind references of Connect's. */
public final class SecretReferences implements SecretResolver {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{[^}:]+:[^}]+}");
  private static final Pattern OF_ENVIRONMENT = Pattern.compile("\\$\\{env:([^}:]+)}");

  private static final Pattern SECRET_OPTION =
      Pattern.compile("(?i)(password|pwd|secret|token)\\w*\\s*=");
  private static final Pattern LITERAL_OPTION =
      Pattern.compile(SECRET_OPTION + "\\s*+[\"']?+(?!\\$\\{)");

  private static final Pattern OF_NAMED_SOURCE =
      Pattern.compile("\\w+_(?:log|trigger|query|file|http)(?:-\\w+)?\\.([\\w-]+)-source");

  private final Map<String, String> environment;
  private final Map<String, String> hidden = new HashMap<>();

  public SecretReferences(Map<String, String> environment) {
    this.environment = environment;
  }

  public static boolean isReference(String value) {
    return REFERENCE.matcher(value).find();
  }

  /** Whether a URL has an option that is named like a secret. */
  public static boolean hasSecretOption(String url) {
    return SECRET_OPTION.matcher(url).find();
  }

  /** The reference that stands for a value. One that is a reference already stays as it is. */
  public String hide(String variable, String value) {
    // A secret can stand beside a reference, in a URL or a JAAS line.
    boolean hasOwn = !isReference(value) || LITERAL_OPTION.matcher(value).find();
    if (value.isEmpty() || !hasOwn) {
      return value;
    }
    String reference = "${env:" + variable + "}";
    String earlier = hidden.putIfAbsent(reference, value);
    return earlier == null || earlier.equals(value) ? reference : hide(variable + "_2", value);
  }

  /** The keys whose secrets only this process knows. */
  public List<String> hiddenIn(ConnectorConfig config) {
    return config.settings().keySet().stream()
        .filter(key -> hidden.containsKey(config.get(key)))
        .toList();
  }

  /** The config with those in the clear. */
  public ConnectorConfig inline(ConnectorConfig config) {
    Map<String, String> clear = new HashMap<>();
    hiddenIn(config).forEach(key -> clear.put(key, hidden.get(config.get(key))));
    return config.with(clear);
  }

  @Override
  public ConnectorConfig resolve(ConnectorConfig config) {
    Map<String, String> clear = new HashMap<>();
    for (String key : config.settings().keySet()) {
      String value = config.settings().get(key);
      if (value != null && isReference(value)) {
        Optional<String> found =
            lookUp(value).or(() -> Optional.ofNullable(environment.get(standInName(config, key))));
        if (found.isEmpty() && ConnectorConfig.isOfConnection(key)) {
          throw unknown(config, key);
        }
        found.ifPresent(secret -> clear.put(key, secret));
      }
    }
    return config.with(clear);
  }

  /** The same, for a worker that must have every one. */
  public ConnectorConfig resolveAll(ConnectorConfig config) {
    ConnectorConfig resolved = resolve(config);
    for (String key : config.settings().keySet()) {
      if (isReference(config.get(key)) && resolved.get(key).equals(config.get(key))) {
        throw unknown(config, key);
      }
    }
    return resolved;
  }

  private Optional<String> lookUp(String value) {

    String filled =
        OF_ENVIRONMENT
            .matcher(hidden.getOrDefault(value, value))
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        environment.getOrDefault(found.group(1), found.group())));
    try (FileConfigProvider files = new FileConfigProvider()) {
      files.configure(Map.of());
      ConfigTransformer transformer = new ConfigTransformer(Map.of("file", files));
      String resolved = transformer.transform(Map.of("", filled)).data().get("");
      return Optional.ofNullable(resolved).filter(text -> !isReference(text));
    } catch (ConfigException noSuchFile) {
      return Optional.empty();
    }
  }

  private static String standInName(ConnectorConfig config, String key) {
    String name =
        key.startsWith("connection.")
            ? key.replace("connection.", config.isSink() ? "target." : sourceOf(config) + ".")
            : key.replaceFirst("^transforms\\.", "");
    return variableOf(name);
  }

  /** The environment variable that stands for a setting. */
  public static String variableOf(String key) {
    return "ROWTIDE_" + key.toUpperCase(Locale.ROOT).replaceAll("\\W", "_");
  }

  /** Each of a file's several sources has its own, so that no password goes to another's server. */
  private static String sourceOf(ConnectorConfig config) {
    Matcher named = OF_NAMED_SOURCE.matcher(config.name());
    return named.matches() ? named.group(1) : "source";
  }

  private static UserException unknown(ConnectorConfig config, String key) {
    return new UserException(
        "%s of %s refers to a secret that only a worker can look up. Put its value in the environment variable %s."
            .formatted(key, config.name(), standInName(config, key)));
  }
}
