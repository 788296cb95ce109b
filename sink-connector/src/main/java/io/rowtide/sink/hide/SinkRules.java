package io.rowtide.sink.hide;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.Digest;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.RuleSyntax;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.rule.TransformStep;
import io.rowtide.core.rule.TransformStep.Kind;
import io.rowtide.core.rule.TransformStep.Reach;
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
import java.util.stream.Stream;

/** A sink's own transforms, as its config has them. */
public final class SinkRules {
  private static final String EVERY_COLUMN = "*.*";
  private static final String STOCK = "org.apache.kafka.connect.transforms.";
  private static final Set<String> ROUTERS =
      Set.of(STOCK + "RegexRouter", STOCK + "TimestampRouter");

  private record TableTopic(TableId table, String topic) {}

  private final List<TransformStep> steps;
  private final Map<TableTopic, String> described = new ConcurrentHashMap<>();

  public SinkRules(Settings settings) {
    steps = TransformConfig.chainOf(settings).stream().map(TransformStep::of).toList();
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
        .filter(step -> step.kind() == Kind.UNKNOWN)
        .filter(step -> !step.transform().type().equals(STOCK + "Filter"))
        .anyMatch(step -> !recorded.contains(entry(EVERY_COLUMN, step.transform().config())));
  }

  /** An exclusion that covers a table, and matches none of these columns. */
  Optional<ColumnSelector> idleExclusion(TableId table, Set<String> columns) {
    return steps.stream()
        .filter(step -> step.kind() == Kind.SELECT)
        .flatMap(step -> step.rulesFor(table).stream().filter(step::hides))
        .map(Rule::selector)
        .filter(selector -> columns.stream().noneMatch(selector::matchesColumn))
        .findFirst();
  }

  /** Whether a rule hides a column of that name. With renames, any that hides might. */
  boolean mayHide(TableId table, String column, boolean isLabelled) {
    boolean anyName = isLabelled && has(Kind.RENAME, table);
    return steps.stream()
        .anyMatch(
            step ->
                anyName
                    ? step.rulesFor(table).stream().anyMatch(step::hides)
                    : step.ruleFor(table, List.of(column)).filter(step::hides).isPresent());
  }

  /** Whether the user has said, by its name, that a column is no secret. */
  boolean keeps(TableId table, String column) {
    return steps.stream()
        .filter(step -> step.kind() == Kind.MASK || step.kind() == Kind.SELECT)
        .flatMap(step -> step.rulesFor(table).stream())
        .map(Rule::selector)
        .anyMatch(selector -> selector.namesColumn() && selector.matchesColumn(column));
  }

  /** The steps that can change a topic's rows. */
  private List<TransformStep> reaching(String topic) {
    List<TransformStep> reaching = new ArrayList<>();
    boolean mayBeRouted = false;
    for (TransformStep step : steps) {
      if (step.reach(mayBeRouted ? null : topic) != Reach.NONE) {
        mayBeRouted |= step.kind() == Kind.UNKNOWN;
        if (!ROUTERS.contains(step.transform().type())) {
          reaching.add(step);
        }
      }
    }
    return reaching;
  }

  private String list(TableId table, String topic) {
    Set<String> rules = new TreeSet<>();
    List<Kind> before = new ArrayList<>();
    for (TransformStep step : reaching(topic)) {
      if (step.kind() == Kind.UNKNOWN) {
        rules.add(entry(EVERY_COLUMN, step.transform().config()));
      }
      List<Rule<String>> active =
          step.rulesFor(table).stream().filter(rule -> hasEffect(step, rule, table)).toList();
      for (Rule<String> rule : active) {
        ColumnSelector selector = rule.selector();
        boolean ofRows =
            step.kind() == Kind.COMPUTE
                || step.kind() == Kind.FILTER
                || (step.kind() == Kind.SELECT && !step.hides(rule));
        rules.add(
            entry(
                ofRows || has(Kind.RENAME, table) ? EVERY_COLUMN : selector.toString(),
                step.kind(),
                selector.namesColumn() ? selector.columnName() : selector,
                rule.action(),
                rule.action().equals("hash") ? step.transform().get("secret") : "",
                step.transform().condition(),
                // An expression sees what the steps before it have made.
                ofRows && step.kind() != Kind.SELECT ? before : ""));
        if (step.kind() == Kind.MASK && step.hides(rule)) {
          rules.add(entry("*." + Column.ROW_ID, Column.ROW_ID, step.transform().get("secret")));
        }
      }
      if (!active.isEmpty()) {
        before.add(step.kind());
      }
    }
    return String.join(" ", rules);
  }

  /** A rule that keeps a column changes nothing, unless the column would otherwise be hidden. */
  private static boolean hasEffect(TransformStep step, Rule<String> rule, TableId table) {
    if (step.hides(rule) || (step.kind() != Kind.MASK && step.kind() != Kind.SELECT)) {
      return true;
    }
    Stream<Rule<String>> others = step.rulesFor(table).stream();
    if (step.kind() == Kind.SELECT) {
      return others.noneMatch(
          other -> !step.hides(other) && other.selector().toString().endsWith(".*"));
    }
    ColumnSelector kept = rule.selector();
    return others.anyMatch(
        other ->
            step.hides(other)
                && (!kept.namesColumn() || other.selector().matchesColumn(kept.columnName())));
  }

  private boolean has(Kind kind, TableId table) {
    return steps.stream().anyMatch(step -> step.kind() == kind && !step.rulesFor(table).isEmpty());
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
