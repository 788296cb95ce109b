package io.rowtide.source.method.log;

import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.Topics;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells the key columns whose values pass a source's transforms as they are, under any name. */
final class UnchangedColumns {
  /** Those of Kafka's transforms that change no key or value. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(org\\.apache\\.kafka\\.connect\\.transforms\\.)?(RegexRouter|TimestampRouter|Filter|InsertHeader|DropHeaders)");

  private final List<TransformConfig> chain;
  private final Topics topics;

  UnchangedColumns(Settings settings) {
    chain = TransformConfig.chainOf(settings);
    topics = new Topics(settings);
  }

  boolean include(TableId table, String column) {
    List<TransformConfig.Coverage> coverage = TransformConfig.coverage(chain, topics.of(table));
    Set<String> names = new HashSet<>(Set.of(column));
    for (int i = 0; i < chain.size(); i++) {
      if (coverage.get(i) != TransformConfig.Coverage.NONE && !passes(chain.get(i), table, names)) {
        return false;
      }
    }
    return true;
  }

  /** Adds to the names any that the transform may give the column. */
  private static boolean passes(TransformConfig transform, TableId table, Set<String> names) {
    TransformRules rules = transform.rules();
    if (transform.isOpaque()) {
      return HARMLESS.matcher(transform.className()).matches();
    } else if (rules.type() == TransformType.FILTER) {
      return true;
    }
    List<Rule> applied =
        names.stream().flatMap(name -> rules.ruleFor(table, List.of(name)).stream()).toList();
    if (rules.type() == TransformType.RENAME) {
      applied.forEach(rule -> names.add(rule.action()));
      return true;
    }
    return applied.stream().allMatch(rules::keeps);
  }
}
