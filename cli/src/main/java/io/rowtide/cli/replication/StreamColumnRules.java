package io.rowtide.cli.replication;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.preview.LocalTransforms;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.RuleSyntax;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Turns what a stream says of columns and rows into the rules of transforms. */
final class StreamColumnRules {
  /** The transforms, in the order in which they run. So all but a new name are the source's. */
  enum Step {
    FILTER(TransformType.FILTER, TransformType.RULES, "filter"),
    COMPUTE(TransformType.COMPUTE, TransformType.RULES, "transforms"),
    CAST(TransformType.CAST, TransformType.RULES, null),
    MASK(TransformType.MASK, TransformType.RULES, "masks"),
    KEEP(TransformType.SELECT, TransformType.COLUMNS, "select"),
    DROP(TransformType.SELECT, TransformType.COLUMNS_EXCLUDE, "select"),
    RENAME(TransformType.RENAME, TransformType.RULES, null);

    final TransformType type;
    final String setting;

    /** The key that a step comes from, if it can hide values. */
    final @Nullable String hidingKey;

    Step(TransformType type, String setting, @Nullable String hidingKey) {
      this.type = type;
      this.setting = setting;
      this.hidingKey = hidingKey;
    }
  }

  /** A step has a transform for each of its stages, which see what the one before has made. */
  record Rule(Step step, int stage, String text) {
    String alias() {
      return step.type.name().toLowerCase(Locale.ROOT) + (stage == 0 ? "" : stage + 1);
    }
  }

  /**
   * A mask or an exclusion, as the file has it.
   *
   * @param tables all that it is meant for: any, if it is one of the defaults'
   */
  record Hiding(Step step, String tables, String column) {
    /** The column's name or glob, with no quotes. */
    String name() {
      return column.startsWith("\"") ? ColumnSelector.name(column) : column;
    }

    boolean isOfDefaults() {
      return tables.equals(ANY_TABLE);
    }
  }

  static final String EXCLUDE = "columns.exclude";
  private static final String ANY_TABLE = "*.*";

  private static final Map<String, String> TYPES =
      Map.ofEntries(
          Map.entry("string", "text"),
          Map.entry("bool", "boolean"),
          Map.entry("int", "integer"),
          Map.entry("float", "double"),
          Map.entry("datetime", "timestamp"));
  private static final Map<String, String> FUNCTIONS =
      Map.of("trim_space", "trim", "trim", "trim", "upper", "upper", "lower", "lower");
  private static final Pattern CALL =
      Pattern.compile("(trim_space|trim|upper|lower)\\(\\s*([\\w.()\\s]+)\\)");
  private static final Pattern RENAME = Pattern.compile("(?i)(.+?)\\s+as\\s+(.+)");
  private static final Pattern NAME =
      Pattern.compile(RuleSyntax.STRING + "|\\brecord\\.|(?<![.\\w])value\\b");

  private final String table;
  private final List<Rule> rules = new ArrayList<>();
  private final List<Rule> followers = new ArrayList<>();
  private final List<Hiding> hidings = new ArrayList<>();
  private final List<String> future;
  private final List<String> kept;
  private final YamlNode select;

  /**
   * A column that need not even be read goes into the source's settings instead. So do the types of
   * a source that has none of its own, and so nothing to cast.
   */
  StreamColumnRules(
      TablePattern tables,
      YamlNode own,
      YamlNode defaults,
      boolean casts,
      Map<String, String> source) {
    table = tables.parts().stream().map(StreamColumnRules::quoted).collect(joining("."));
    Function<String, YamlNode> get = key -> own.get(key).or(defaults.get(key));
    get.apply("filter")
        .ifPresent(filter -> add(Step.FILTER, 0, table + ": " + filter.text(), filter));
    transforms(get.apply("transforms"));
    if (casts) {
      get.apply("columns").entries().forEach(this::cast);
    }
    defaults.get("masks").entries().forEach((column, mask) -> mask(ANY_TABLE, column, mask));
    own.get("masks").entries().forEach((column, mask) -> mask(table, column, mask));
    future = names("future_columns", own, defaults);
    kept = names("keep_columns", own, defaults);
    if (tables.isGlob() && own.get("keep_columns").isPresent()) {
      throw own.get("keep_columns")
          .error(
              "keep_columns goes under a table's own name, or under defaults. For a wildcard's tables, write the column under masks, with keep.");
    }
    select = get.apply("select");
    List<String> unread = new ArrayList<>(excludedBy(defaults));
    unread.forEach(name -> hidings.add(new Hiding(Step.DROP, ANY_TABLE, quoted(name))));
    excludedBy(own).forEach(name -> hidings.add(new Hiding(Step.DROP, table, quoted(name))));
    unread.addAll(excludedBy(own));
    for (YamlNode item : select.items()) {
      select(item, own.get("select").isPresent() ? table : ANY_TABLE, tables.isGlob(), unread);
    }
    for (YamlNode item : exclusionsBeside(own.get("select"), defaults.get("select"))) {
      select(item, ANY_TABLE, tables.isGlob(), unread);
    }
    if (!unread.isEmpty()) {
      source.put(EXCLUDE, unread.stream().distinct().collect(joining(",")));
    }
    rules.stream()
        .filter(rule -> rule.step().hidingKey != null && own.get(rule.step().hidingKey).isPresent())
        .forEach(followers::add);
    excludedBy(own).forEach(name -> followers.add(new Rule(Step.DROP, 0, column(name))));
  }

  List<Rule> rules() {
    return rules;
  }

  /**
   * Those of its own that can keep a value from the mirror. They hold for its tables in whichever
   * connector those are.
   */
  List<Rule> followers() {
    return followers;
  }

  List<Hiding> hidings() {
    return hidings;
  }

  /** The columns that the user says are yet to come. */
  List<String> future() {
    return future;
  }

  /** The columns that the user means to send in the clear. */
  List<String> kept() {
    return kept;
  }

  private static List<String> names(String key, YamlNode own, YamlNode defaults) {
    return Stream.of(defaults, own)
        .flatMap(layer -> layer.get(key).items().stream())
        .flatMap(item -> SourceSettings.COLUMNS_KEEP.parser().apply(item.text()).stream())
        .distinct()
        .toList();
  }

  private static List<String> excludedBy(YamlNode layer) {
    return layer
        .get("source_settings")
        .get(EXCLUDE)
        .optionalText()
        .map(SourceSettings.COLUMNS_EXCLUDE.parser())
        .orElse(List.of());
  }

  /**
   * A stream's own select does not bring back what the defaults drop, unless it names that column.
   * One that lists its columns by name has left the others out already.
   */
  private static List<YamlNode> exclusionsBeside(YamlNode own, YamlNode defaults) {
    List<String> listed =
        own.items().stream()
            .map(item -> RENAME.matcher(item.text()).replaceFirst("$1"))
            .filter(name -> !name.startsWith("-"))
            .toList();
    if (!own.isPresent()
        || (!listed.isEmpty() && listed.stream().noneMatch(name -> name.matches(".*[*?].*")))) {
      return List.of();
    }
    return defaults.items().stream()
        .filter(item -> item.text().startsWith("-"))
        .filter(
            item -> listed.stream().noneMatch(item.text().substring(1).strip()::equalsIgnoreCase))
        .toList();
  }

  /** Rules add up, so a wildcard's list of columns would add to this one. */
  void requireNoListIn(StreamColumnRules wildcard, List<Rule> added) {
    if (added.stream().anyMatch(rule -> rule.step() == Step.KEEP)
        && rules.stream().anyMatch(rule -> rule.step() == Step.KEEP)
        && select.line() != wildcard.select.line()) {
      throw select.error(
          "the wildcard %s lists its columns too, and the two lists would add up. Name its tables one by one."
              .formatted(wildcard.table));
    }
  }

  /** YAML's null is a mask too. */
  private void mask(String of, String column, YamlNode mask) {
    String action = mask.optionalText().orElse("null");
    if (!action.equalsIgnoreCase("keep")) {
      hidings.add(new Hiding(Step.MASK, of, quoted(column)));
    }
    add(Step.MASK, 0, of + "." + quoted(column) + ":" + action, mask);
  }

  private void cast(String column, YamlNode type) {
    String typed =
        type.text().toLowerCase(Locale.ROOT).replaceFirst("^(string|text)\\(\\d+\\)$", "text");
    if (typed.contains("|")) {
      throw type.error("Rowtide has no constraints on columns. Use a filter, or a check hook.");
    }
    add(Step.CAST, 0, column(column) + ":" + TYPES.getOrDefault(typed, typed), type);
  }

  private void select(YamlNode item, String meantFor, boolean wildcard, List<String> unread) {
    String typed = item.text();
    Matcher rename = RENAME.matcher(typed);
    if (typed.startsWith("-")) {
      String dropped = typed.substring(1).strip();
      hidings.add(new Hiding(Step.DROP, meantFor, quoted(dropped)));
      if (!wildcard && typed.matches("-\\w+")) {
        unread.add(dropped);
      } else {
        add(Step.DROP, 0, column(dropped), item);
      }
    } else if (rename.matches()) {
      add(Step.KEEP, 0, column(rename.group(1)), item);
      add(Step.RENAME, 0, column(rename.group(1)) + ":" + quoted(rename.group(2)), item);
    } else {
      add(Step.KEEP, 0, column(typed), item);
    }
  }

  /** Either columns with their functions, or a list of stages of columns with expressions. */
  private void transforms(YamlNode transforms) {
    List<YamlNode> stages = transforms.items();
    for (int stage = 0; stage < stages.size(); stage++) {
      YamlNode columns = stages.get(stage);
      if (!columns.isMap() || columns.entries().containsKey("*")) {
        throw columns.error("a transform needs its column, as in name: [trim_space, upper].");
      }
      for (YamlNode column : columns.entries().values()) {
        String self =
            column.key().matches("[A-Za-z_]\\w*") ? column.key() : "`" + column.key() + "`";
        String cel =
            column.isList()
                ? self + column.items().stream().map(StreamColumnRules::call).collect(joining())
                : expression(column.text(), self);
        add(Step.COMPUTE, stage, column(column.key()) + ": " + cel, column);
      }
    }
  }

  private static String call(YamlNode function) {
    if (function.text().startsWith("hash")) {
      throw function.error("a plain hash can be guessed. Write the column under masks, with hash.");
    }
    return "." + FUNCTIONS.get(function.word("trim_space", "trim", "upper", "lower")) + "()";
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
  private void add(Step step, int stage, String text, YamlNode place) {
    Map<String, String> config = new HashMap<>(Map.of(step.setting, text));
    if (step == Step.MASK) {
      config.put(TransformType.SECRET, UUID.randomUUID().toString());
    }
    try {
      LocalTransforms.of(step.type).orElseThrow().configure(config);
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
