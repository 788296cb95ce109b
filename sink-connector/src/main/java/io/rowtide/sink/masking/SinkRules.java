package io.rowtide.sink.masking;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.Digest;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.RuleSyntax;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.rule.TransformConfig.Coverage;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.Settings;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A sink's own transforms, as its config has them. */
public final class SinkRules {
  private static final String EVERY_COLUMN = "*.*";
  private static final String STOCK = "org.apache.kafka.connect.transforms.";
  private static final Set<String> ROUTERS =
      Set.of(STOCK + "RegexRouter", STOCK + "TimestampRouter");

  private record TableTopic(TableId table, String topic) {}

  private final List<TransformConfig> steps;
  private final Map<TableTopic, String> described = new ConcurrentHashMap<>();

  public SinkRules(Settings settings) {
    steps = TransformConfig.chainOf(settings);
  }

  /**
   * The rules that bear on a table, as the ledger records them: for each, its digest and the
   * columns that it can change. A rule for {@code *.email} so concerns only tables that have that
   * column.
   */
  public String describe(TableId table, String topic) {
    return described.computeIfAbsent(new TableTopic(table, topic), unused -> list(table, topic));
  }

  /** Whether a table with these columns comes out differently than under the recorded rules. */
  public boolean differFrom(
      String recorded, TableId table, String topic, Predicate<ColumnSelector> matchesAColumn) {
    Map<String, String> before = parse(recorded);
    Map<String, String> now = parse(describe(table, topic));
    return Stream.concat(before.entrySet().stream(), now.entrySet().stream())
        .filter(rule -> !before.containsKey(rule.getKey()) || !now.containsKey(rule.getKey()))
        .anyMatch(rule -> matchesAColumn.test(RuleSyntax.columns(rule.getValue()).get(0)));
  }

  /** Whether there is a transform of another's, which may hide anything, that was not recorded. */
  public boolean addForeign(String recorded, String topic) {
    return reaching(topic).stream()
        .filter(step -> step.isOpaque() && !step.className().equals(STOCK + "Filter"))
        .anyMatch(step -> !recorded.contains(entry(EVERY_COLUMN, step.config())));
  }

  /** An exclusion that covers a table, and matches none of these columns. */
  Optional<ColumnSelector> idleExclusion(TableId table, Set<String> columns) {
    return allRules()
        .filter(rules -> rules.type() == TransformType.SELECT)
        .flatMap(rules -> rules.matchingNone(table, columns).stream().filter(rules::hides))
        .map(Rule::selector)
        .findFirst();
  }

  /** Whether a rule hides a column of that name. With renames, any that hides might. */
  boolean mayHide(TableId table, String column, boolean isLabelled) {
    boolean anyName = isLabelled && renamesIn(table);
    return allRules()
        .anyMatch(
            rules ->
                anyName
                    ? rules.hidesIn(table)
                    : rules.ruleFor(table, List.of(column)).filter(rules::hides).isPresent());
  }

  /** Whether a column outside the key, which came out under this name, would now be hidden. */
  boolean wouldHide(TableId table, String column) {
    return IntStream.range(0, steps.size())
        .anyMatch(
            step -> steps.get(step).rules().wouldHide(table, namesFrom(step + 1, table, column)));
  }

  /** The names that a column which came out under this one may have had before a step. */
  List<String> namesFrom(int first, TableId table, String column) {
    List<String> names = new ArrayList<>(List.of(column));
    for (int step = steps.size() - 1; step >= first; step--) {
      TransformRules rules = steps.get(step).rules();
      for (Rule rule : rules.forTable(table)) {
        if (rules.type() == TransformType.RENAME && names.contains(rule.action())) {
          names.add(rule.selector().columnName());
        }
      }
    }
    return names;
  }

  /** Whether the user has said, by its name, that a column is no secret. */
  boolean keeps(TableId table, String column) {
    return allRules()
        .filter(rules -> rules.type().canHide())
        .flatMap(rules -> rules.forTable(table).stream())
        .map(Rule::selector)
        .anyMatch(selector -> selector.namesColumn() && selector.matchesColumn(column));
  }

  private Stream<TransformRules> allRules() {
    return steps.stream().map(TransformConfig::rules);
  }

  /** The steps that can change a topic's rows. */
  private List<TransformConfig> reaching(String topic) {
    List<Coverage> coverage = TransformConfig.coverage(steps, topic);
    return IntStream.range(0, steps.size())
        .filter(index -> coverage.get(index) != Coverage.NONE)
        .mapToObj(steps::get)
        .filter(step -> !ROUTERS.contains(step.className()))
        .toList();
  }

  private String list(TableId table, String topic) {
    Set<String> entries = new TreeSet<>();
    List<TransformType> before = new ArrayList<>();
    for (TransformConfig step : reaching(topic)) {
      if (step.isOpaque()) {
        entries.add(entry(EVERY_COLUMN, step.config()));
      }
      TransformRules rules = step.rules();
      String secret = step.get(TransformType.SECRET);
      List<Rule> active =
          rules.forTable(table).stream().filter(rule -> rules.hasEffect(rule, table)).toList();
      for (Rule rule : active) {
        ColumnSelector selector = rule.selector();
        entries.add(
            entry(
                rules.affectsWholeRow(rule) || renamesIn(table)
                    ? EVERY_COLUMN
                    : selector.toString(),
                rules.type(),
                selector.namesColumn() ? selector.columnName() : selector,
                rule.action(),
                rules.hashes(rule) ? secret : "",
                step.condition(),
                // An expression sees what the steps before it have made.
                rules.type().hasExpressions() ? before : ""));
      }
      if (rules.hashesRowId(table)) {
        entries.add(entry("*." + Column.ROW_ID, Column.ROW_ID, secret));
      }
      if (!active.isEmpty()) {
        before.add(rules.type());
      }
    }
    return String.join(" ", entries);
  }

  private boolean renamesIn(TableId table) {
    return allRules()
        .anyMatch(
            rules -> rules.type() == TransformType.RENAME && !rules.forTable(table).isEmpty());
  }

  private static String entry(String columns, Object... identity) {
    return Digest.hex(10, identity) + "=" + URLEncoder.encode(columns, UTF_8);
  }

  private static Map<String, String> parse(String text) {
    Map<String, String> rules = new HashMap<>();
    for (String entry : text.split(" ", -1)) {
      String[] parts = entry.split("=", 2);
      if (parts.length == 2) {
        rules.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
      }
    }
    return rules;
  }
}
