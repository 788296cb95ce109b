package io.rowtide.console.mirror;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.TableRemoval;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.RuleSyntax;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.TablePattern;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The rules of a mirror's masks, on its source and its sink. Other tables' rules stay as they are.
 */
record MaskRules(MirroredTable mirror) {
  /**
   * A rule that matches the table.
   *
   * @param connector empty for a new rule, as is its transform's alias
   * @param tables the rule's pattern, which other tables may match too; empty for this table
   */
  record Row(String connector, String alias, String tables, String column, String mask) {}

  private record Placed(DeployedConnector connector, TransformConfig transform) {}

  private static final RuleSyntax SYNTAX = TransformType.MASK.syntax();

  List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    for (Placed each : masks()) {
      for (Rule rule : each.transform().rules().forTable(mirror.table())) {
        String column = rule.selector().columnText();
        String whole = rule.selector().toString();
        String tables = whole.substring(0, whole.length() - column.length() - 1);
        rows.add(
            new Row(
                each.connector().name(), each.transform().alias(), tables, column, rule.action()));
      }
    }
    return rows;
  }

  /** Whether a first rule would need a new transform, and so a secret. */
  boolean needsSecret() {
    return home().isEmpty();
  }

  /** One of the mirror's connectors, whose rules for the table are now those among these. */
  ConnectorConfig applyTo(ConnectorConfig connector, List<Row> rows, String secret) {
    ConnectorConfig config = connector;
    List<Row> added = rows.stream().filter(row -> row.connector().isEmpty()).toList();
    Optional<Placed> home = home();
    for (Placed each : masks()) {
      String alias = each.transform().alias();
      if (each.connector().name().equals(connector.name())) {
        List<Row> own = new ArrayList<>(rows);
        own.removeIf(
            row -> !row.connector().equals(connector.name()) || !row.alias().equals(alias));
        if (home.filter(it -> isSame(it, each)).isPresent()) {
          own.addAll(added);
        }
        config = withRules(config, each.transform(), own);
      }
    }
    boolean isFirst = mirror.connectors().findFirst().orElseThrow().name().equals(connector.name());
    return home.isEmpty() && isFirst && !added.isEmpty()
        ? withNewMask(config, added, secret)
        : config;
  }

  private ConnectorConfig withRules(ConnectorConfig config, TransformConfig mask, List<Row> own) {
    List<Rule> rules = new ArrayList<>(SYNTAX.parse(mask.get(TransformType.RULES)));
    rules.removeIf(rule -> rule.selector().matches(mirror.table()));
    own.forEach(row -> rules.add(rule(row)));
    return rules.isEmpty()
        ? TableRemoval.withoutTransform(config, mask.alias())
        : config.with(mask.key(TransformType.RULES), SYNTAX.format(rules));
  }

  private ConnectorConfig withNewMask(ConnectorConfig config, List<Row> rows, String secret) {
    if (secret.isBlank()) {
      throw new UserException("Masks need a secret: a long random text, or a reference to one.");
    }
    List<String> taken = config.transforms().stream().map(TransformConfig::alias).toList();
    String alias =
        Stream.iterate("mask", name -> name + "_")
            .filter(name -> !taken.contains(name))
            .findFirst()
            .orElseThrow();
    String key = "transforms." + alias + ".";
    return config
        .with("transforms", Stream.concat(taken.stream(), Stream.of(alias)).collect(joining(",")))
        .with(key + "type", TransformType.MASK.className())
        .with(key + TransformType.RULES, SYNTAX.format(rows.stream().map(this::rule).toList()))
        .with(key + TransformType.SECRET, secret);
  }

  /** What was typed stays one rule, whatever signs it has. */
  private Rule rule(Row row) {
    String column = row.column().strip();
    boolean isPart = column.matches("\"([^\"]|\"\")+\"|[\\p{L}\\p{N}_$*?-]+");
    String text =
        "%s.%s:%s"
            .formatted(
                row.tables().isEmpty() ? TablePattern.naming(mirror.table()) : row.tables(),
                isPart ? column : '"' + column.replace("\"", "\"\"") + '"',
                row.mask());
    try {
      List<Rule> parsed = SYNTAX.parse(text);
      if (parsed.size() == 1) {
        return parsed.get(0);
      }
    } catch (IllegalArgumentException unreadable) {
      // Its message is about the syntax, which the form does not show.
    }
    throw new UserException("Give each mask the name of one column.");
  }

  /** Where a new rule goes: beside the table's others, since it may be meant to override one. */
  private Optional<Placed> home() {
    return masks().stream()
        .filter(each -> each.transform().condition().isEmpty() || hasRules(each))
        .filter(each -> each.connector().isSource() || mirror.source() == null || hasRules(each))
        .min(Comparator.comparing(each -> !hasRules(each)));
  }

  private boolean hasRules(Placed mask) {
    return !mask.transform().rules().forTable(mirror.table()).isEmpty();
  }

  private static boolean isSame(Placed one, Placed other) {
    return one.connector().name().equals(other.connector().name())
        && one.transform().alias().equals(other.transform().alias());
  }

  /** Those that may take the table's records, and whose rules can be read here. */
  private List<Placed> masks() {
    List<Placed> masks = new ArrayList<>();
    for (DeployedConnector connector : mirror.connectors().toList()) {
      List<TransformConfig> chain = connector.config().transforms();
      List<TransformConfig.Coverage> coverage = TransformConfig.coverage(chain, mirror.topic());
      for (int i = 0; i < chain.size(); i++) {
        if (chain.get(i).rules().type() == TransformType.MASK
            && coverage.get(i) != TransformConfig.Coverage.NONE) {
          masks.add(new Placed(connector, chain.get(i)));
        }
      }
    }
    return masks;
  }
}
