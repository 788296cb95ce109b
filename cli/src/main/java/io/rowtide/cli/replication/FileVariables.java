package io.rowtide.cli.replication;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The file's {@code env}, over the process's environment. */
final class FileVariables {
  private static final Pattern USE = Pattern.compile("(\\$?)\\{(\\w+)}");

  /** They tune Sling's own process, and say nothing of the data. */
  private static final Set<String> WITHOUT_EFFECT =
      Set.of("SLING_RETRIES", "SLING_LOGGING", "SLING_STATE", "SLING_ALLOW_EMPTY", "SLING_THREADS");

  private final Map<String, String> environment;
  private final Map<String, String> declared = new HashMap<>();

  FileVariables(Map<String, String> environment) {
    this.environment = environment;
  }

  void declare(YamlNode env) {
    for (YamlNode value : env.entries().values()) {
      String name = value.key();
      if (name.startsWith("SLING_") && !WITHOUT_EFFECT.contains(name)) {
        throw value.error(
            "Rowtide has no %s. Remove it. Every mirror has _op, _seq and _synced_at."
                .formatted(name));
      }
      declared.put(name, value.text());
    }
  }

  Map<String, String> declared() {
    return declared;
  }

  Optional<String> find(String name) {
    return Optional.ofNullable(declared.getOrDefault(name, environment.get(name)));
  }

  /** Fills in {@code ${NAME}} from either, and {@code {name}} from the file's. */
  String fill(String text, YamlNode place) {
    return USE.matcher(text).replaceAll(use -> Matcher.quoteReplacement(valueOf(use, place)));
  }

  private String valueOf(MatchResult use, YamlNode place) {
    String name = use.group(2);
    if (use.group(1).isEmpty()) {
      return declared.getOrDefault(name, use.group());
    }
    return find(name)
        .orElseThrow(
            () -> place.error("the environment has no variable %s. Set it.".formatted(name)));
  }
}
