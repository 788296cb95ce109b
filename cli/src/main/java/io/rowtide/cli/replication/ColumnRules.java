package io.rowtide.cli.replication;

import static java.util.stream.Collectors.joining;

import io.rowtide.cli.pipeline.Transforms;
import io.rowtide.core.rule.Syntax;
import io.rowtide.core.settings.TablePattern;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;

/** Turns what a stream says of columns and rows into the rules of transforms. */
final class ColumnRules {
  /** The transforms, in the order in which they run. So all but a new name are the source's. */
  enum Step {
    FILTER("filter", "FilterRows", "rules", "; "),
    COMPUTE("compute", "ComputeColumns", "rules", "; "),
    CAST("cast", "CastColumns", "rules", ", "),
    MASK("mask", "Mask", "rules", ", "),
    KEEP("select", "SelectColumns", "columns", ", "),
    DROP("select", "SelectColumns", "columns.exclude", ", "),
    RENAME("rename", "RenameColumns", "rules", ", ");

    final String alias;
    final String type;
    final String setting;
    final String separator;

    Step(String alias, String type, String setting, String separator) {
      this.alias = alias;
      this.type = type;
      this.setting = setting;
      this.separator = separator;
    }
  }

  /** A step has a transform for each of its stages, which see what the one before has made. */
  record Rule(Step step, int stage, String text) {}

  private static final Map<String, String> TYPES =
      Map.of(
          "string",
          "text",
          "bool",
          "boolean",
          "int",
          "integer",
          "float",
          "double",
          "datetime",
          "timestamp");
  private static final Map<String, String> FUNCTIONS =
      Map.of("trim_space", "trim", "trim", "trim", "upper", "upper", "lower", "lower");
  private static final Pattern CALL =
      Pattern.compile("(trim_space|trim|upper|lower)\\(\\s*([\\w.()\\s]+)\\)");
  private static final Pattern RENAME = Pattern.compile("(?i)(.+?)\\s+as\\s+(.+)");
  private static final Pattern NAME =
      Pattern.compile(Syntax.STRING + "|\\brecord\\.|(?<![.\\w])value\\b");

  private final String table;
  private final List<Rule> rules = new ArrayList<>();
  private final Yaml select;

  /** A column that need not even be read goes into the source's settings instead. */
  ColumnRules(TablePattern tables, Yaml own, Yaml defaults, Map<String, String> source) {
    table = tables.parts().stream().map(ColumnRules::quoted).collect(joining("."));
    Function<String, Yaml> get = key -> own.get(key).or(defaults.get(key));
    get.apply("filter")
        .ifPresent()
        .ifPresent(filter -> add(Step.FILTER, 0, table + ": " + filter.text(), filter));
    transforms(get.apply("transforms"));
    get.apply("columns").entries().forEach(this::cast);
    defaults.get("masks").entries().forEach((column, mask) -> mask("*.*", column, mask));
    own.get("masks").entries().forEach((column, mask) -> mask(table, column, mask));
    select = get.apply("select");
    List<String> unread = new ArrayList<>();
    select.items().forEach(item -> select(item, tables.isGlob(), unread));
    if (!unread.isEmpty()) {
      source.merge(
          "columns.exclude", String.join(",", unread), (others, ours) -> others + "," + ours);
    }
  }

  List<Rule> rules() {
    return rules;
  }

  /** Rules add up, so a wildcard's list of columns would add to this one. */
  void requireNoListIn(ColumnRules wildcard) {
    if (wildcard.rules.stream().anyMatch(rule -> rule.step() == Step.KEEP)
        && select.isPresent()
        && select.line() != wildcard.select.line()) {
      throw select.error(
          "the wildcard %s lists its columns too, and the two lists would add up. Name its tables one by one."
              .formatted(wildcard.table));
    }
  }

  /** YAML's null is a mask too. */
  private void mask(String of, String column, Yaml mask) {
    add(
        Step.MASK,
        0,
        of + "." + quoted(column) + ":" + (mask.isPresent() ? mask.text() : "null"),
        mask);
  }

  private void cast(String column, Yaml type) {
    String typed =
        type.text().toLowerCase(Locale.ROOT).replaceFirst("^(string|text)\\(\\d+\\)$", "text");
    if (typed.contains("|")) {
      throw type.error("Rowtide has no constraints on columns. Use a filter, or a check hook.");
    }
    add(Step.CAST, 0, column(column) + ":" + TYPES.getOrDefault(typed, typed), type);
  }

  private void select(Yaml item, boolean wildcard, List<String> unread) {
    String typed = item.text();
    Matcher rename = RENAME.matcher(typed);
    if (typed.startsWith("-") && !wildcard && typed.matches("-\\w+")) {
      unread.add(typed.substring(1));
    } else if (typed.startsWith("-")) {
      add(Step.DROP, 0, column(typed.substring(1).strip()), item);
    } else if (rename.matches()) {
      add(Step.KEEP, 0, column(rename.group(1)), item);
      add(Step.RENAME, 0, column(rename.group(1)) + ":" + quoted(rename.group(2)), item);
    } else {
      add(Step.KEEP, 0, column(typed), item);
    }
  }

  /** Either columns with their functions, or a list of stages of columns with expressions. */
  private void transforms(Yaml transforms) {
    List<Yaml> stages = transforms.items();
    for (int stage = 0; stage < stages.size(); stage++) {
      if (!stages.get(stage).isMap() || stages.get(stage).entries().containsKey("*")) {
        throw stages
            .get(stage)
            .error("a transform needs its column, as in name: [trim_space, upper].");
      }
      for (Yaml column : stages.get(stage).entries().values()) {
        String self =
            column.key().matches("[A-Za-z_]\\w*") ? column.key() : "`" + column.key() + "`";
        String cel = column.isList() ? self + calls(column) : expression(column.text(), self);
        add(Step.COMPUTE, stage, column(column.key()) + ": " + cel, column);
      }
    }
  }

  private static String calls(Yaml functions) {
    return functions.items().stream()
        .map(
            function -> {
              if (function.text().startsWith("hash")) {
                throw function.error(
                    "a plain hash can be guessed. Write the column under masks, with hash.");
              }
              return "."
                  + FUNCTIONS.get(function.word("trim_space", "trim", "upper", "lower"))
                  + "()";
            })
        .collect(joining());
  }

  /** CEL, but for Sling's {@code value}, {@code record.<column>} and functions of text. */
  private static String expression(String typed, String self) {
    Matcher call = CALL.matcher(typed);
    if (call.matches()) {
      return expression(call.group(2).strip(), self) + "." + FUNCTIONS.get(call.group(1)) + "()";
    }
    return NAME.matcher(typed)
        .replaceAll(
            name ->
                Matcher.quoteReplacement(
                    switch (name.group()) {
                      case "record." -> "";
                      case "value" -> self;
                      default -> name.group();
                    }));
  }

  /** The transform itself judges the rule, while its line is known. */
  private void add(Step step, int stage, String text, Yaml place) {
    Map<String, String> config = new HashMap<>(Map.of(step.setting, text));
    if (step == Step.MASK) {
      config.put("secret", UUID.randomUUID().toString());
    }
    try {
      Transforms.of(step.type).orElseThrow().configure(config);
    } catch (ConfigException invalid) {
      throw place.error(
          String.valueOf(invalid.getMessage()).replaceFirst("^.* is not valid\\. ", ""));
    }
    rules.add(new Rule(step, stage, text));
  }

  private String column(String name) {
    return table + "." + quoted(name);
  }

  private static String quoted(String part) {
    return part.matches("\".+\"|[\\p{L}\\p{M}\\p{N}_$*?-]+")
        ? part
        : '"' + part.replace("\"", "\"\"") + '"';
  }
}
