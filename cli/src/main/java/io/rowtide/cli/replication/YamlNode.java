package io.rowtide.cli.replication;

import io.rowtide.cluster.UserException;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * A part of the file, which knows its key and line. A key with no value counts as absent. No
 * message quotes a line, since that may hold a password.
 */
record YamlNode(Path file, String key, int line, @Nullable Node node, FileVariables variables) {
  private static final int MOST_BYTES = 3 << 20;
  private static final int MOST_NESTING = 20;
  private static final int MOST_ALIASES = 5000;

  static YamlNode read(Path file, FileVariables variables) {
    LoaderOptions limits = new LoaderOptions();
    limits.setCodePointLimit(MOST_BYTES);
    limits.setNestingDepthLimit(MOST_NESTING);
    limits.setMaxAliasesForCollections(MOST_ALIASES);
    limits.setMergeOnCompose(true);
    try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
      Node root = new org.yaml.snakeyaml.Yaml(limits).compose(text);
      return new YamlNode(file, "the file", 1, root, variables);
    } catch (MarkedYAMLException malformed) {
      throw new UserException(
          "%s, line %s: this is not YAML: %s. Indent with spaces, and put quotes around a value that begins with a sign such as * or {."
              .formatted(
                  file,
                  malformed.getProblemMark().getLine() + 1,
                  String.valueOf(malformed.getProblem()).replaceFirst("alias .*", "alias")));
    } catch (YAMLException unreadable) {
      throw new UserException(
          unreadable.getCause() instanceof java.nio.charset.CharacterCodingException
              ? "%s is not in UTF-8. Save it so.".formatted(file)
              : "Cannot read %s: %s".formatted(file, unreadable.getMessage()));
    } catch (NoSuchFileException missing) {
      throw new UserException("There is no file %s.".formatted(file));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read %s: %s".formatted(file, e), e);
    }
  }

  boolean isPresent() {
    return node != null && !node.getTag().equals(Tag.NULL);
  }

  boolean isMap() {
    return node instanceof MappingNode;
  }

  boolean isList() {
    return node instanceof SequenceNode;
  }

  YamlNode or(YamlNode other) {
    return isPresent() ? this : other;
  }

  Optional<YamlNode> optional() {
    return Optional.of(this).filter(YamlNode::isPresent);
  }

  void ifPresent(Consumer<YamlNode> action) {
    optional().ifPresent(action);
  }

  YamlNode get(String name) {
    return entries().getOrDefault(name, new YamlNode(file, name, line, null, variables));
  }

  Map<String, YamlNode> entries() {
    Map<String, YamlNode> entries = new LinkedHashMap<>();
    if (node instanceof MappingNode map) {
      for (NodeTuple tuple : map.getValue()) {
        int at = tuple.getKeyNode().getStartMark().getLine() + 1;
        String name =
            new YamlNode(file, "a key of " + key, at, tuple.getKeyNode(), variables).raw();
        YamlNode entry = new YamlNode(file, name, at, tuple.getValueNode(), variables);
        if (entries.put(name, entry) != null) {
          throw entry.error("%s comes twice. Remove one.".formatted(name));
        }
      }
    } else if (isPresent()) {
      throw error("%s takes keys and values, each as key: value.".formatted(key));
    }
    return entries;
  }

  /** Refuses the keys that a definition of the JSON Schema lacks. */
  YamlNode checked(String definition) {
    List<String> known = ReplicationSchema.keysOf(definition);
    for (YamlNode entry : entries().values()) {
      if (!known.contains(entry.key)) {
        String shown = entry.key.matches("[\\w. -]{1,60}") ? entry.key : "this";
        String advice =
            ReplicationSchema.adviceOn(entry.key).orElseGet(() -> suggest(entry.key, known));
        throw entry.error("%s is not a key that Rowtide takes here. %s".formatted(shown, advice));
      }
    }
    return this;
  }

  /** A list's items. Anything else is a list of one. */
  List<YamlNode> items() {
    return node instanceof SequenceNode list
        ? list.getValue().stream()
            .map(
                item -> new YamlNode(file, key, item.getStartMark().getLine() + 1, item, variables))
            .toList()
        : optional().stream().toList();
  }

  /** As it was typed. */
  String raw() {
    if (!isPresent()) {
      throw error("%s needs a value.".formatted(key));
    } else if (node instanceof ScalarNode scalar) {
      return scalar.getValue();
    }
    throw error("%s takes one value. If that begins with { or [, put it in quotes.".formatted(key));
  }

  /** With its variables filled in, and trimmed. */
  String text() {
    return variables.fill(raw(), this).strip();
  }

  Optional<String> optionalText() {
    return optional().map(YamlNode::text);
  }

  /** One of some words, in any letter case, with hyphens or underscores. */
  String word(String... words) {
    String typed = text();
    for (String word : words) {
      if (word.replace('_', '-').equalsIgnoreCase(typed.replace('_', '-'))) {
        return word;
      }
    }
    throw error("%s cannot be '%s'. %s".formatted(key, typed, suggest(typed, List.of(words))));
  }

  boolean flag() {
    return isPresent() && Set.of("true", "yes").contains(word("true", "false", "yes", "no"));
  }

  UserException error(String message) {
    return new UserException("%s, line %s: %s".formatted(file, line, message));
  }

  static String suggest(String typed, List<String> known) {
    ToIntFunction<String> distance =
        candidate ->
            Math.floorMod(
                new LevenshteinDistance(typed.length() / 3 + 1)
                    .apply(typed.toLowerCase(Locale.ROOT), candidate),
                Integer.MAX_VALUE);
    return known.stream()
        .min(Comparator.comparingInt(distance))
        .filter(nearest -> distance.applyAsInt(nearest) <= typed.length())
        .map("Did you mean %s?"::formatted)
        .orElse("Write one of: %s.".formatted(String.join(", ", known)));
  }
}
