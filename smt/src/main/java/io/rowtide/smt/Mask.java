package io.rowtide.smt;

import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.smt.event.EventTransform;
import io.rowtide.smt.event.TransformPlanner;
import io.rowtide.smt.mask.MaskAction;
import io.rowtide.smt.mask.MaskPlanner;
import java.util.List;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Masks columns wherever an event has them: in its key, its rows and its literals. */
public final class Mask<R extends ConnectRecord<R>> extends EventTransform<R> {
  private static final int SHORTEST_SECRET = 16;

  private static final Setting<List<Rule>> RULES =
      rulesSetting(TransformType.MASK, MaskAction::parse)
          .doc(
              "Columns and their masks, such as *.email:hash, users.ssn:null. The masks are hash, null, fixed(<text>), last(<n>) and keep. The most exact rule wins, so *.*:null masks whatever no rule keeps.");

  private static final Setting<String> SECRET =
      new Setting<>(TransformType.SECRET, ConfigDef.Type.PASSWORD, Mask::secret, null, false, "")
          .doc(
              "The key of the hashes: a random text of at least 16 characters, best taken from a config provider. Another secret gives other hashes.");

  public Mask() {
    super(TransformType.MASK, List.of(RULES, SECRET));
  }

  @Override
  protected TransformPlanner planner(TransformRules rules, Settings settings) {
    return new MaskPlanner(rules, settings.get(SECRET));
  }

  /** Connect leaves a reference that it cannot resolve as it is, for anyone to read. */
  private static String secret(String text) {
    if (text.matches("(?s).*\\$\\{[^}:]*:[^}]*}.*")) {
      throw new IllegalArgumentException(
          "It refers to a config provider or an entry that the worker does not have. Check the worker's config.providers.");
    } else if (text.strip().length() < SHORTEST_SECRET) {
      throw new IllegalArgumentException(
          "It is too short: whoever guesses it can undo the hashes. Write a random text of at least %s characters."
              .formatted(SHORTEST_SECRET));
    }
    return text;
  }
}
