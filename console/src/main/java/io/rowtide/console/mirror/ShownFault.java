package io.rowtide.console.mirror;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.remedy.RecordedFault;
import io.rowtide.console.change.SettingLabels;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * A fault as a mirror's page has it.
 *
 * @param remedies the alternatives, each as its parts in order
 */
record ShownFault(
    String cause,
    boolean warning,
    boolean atSource,
    boolean ofAllTables,
    List<List<Part>> remedies) {
  /**
   * What one button does.
   *
   * @param id empty if the step is a person's
   * @param form "connection" or "settings", if that form may serve for a person's step; else empty
   */
  record Part(String id, List<Step> steps, String form) {}

  /**
   * One step in words.
   *
   * @param label that of its setting, if the user must give the value; else empty
   * @param value what that setting's field begins with
   */
  record Step(RemedyStep.Action action, String text, String sql, String label, String value) {}

  private static final Pattern OF_CONNECTION =
      Pattern.compile("connection\\.|login|credentials|(at another|to the one that it) ");
  private static final Pattern OF_MASKS = Pattern.compile("(?i)\\bmask|its rule");

  static ShownFault of(RecordedFault recorded) {
    List<List<Part>> remedies = new ArrayList<>();
    for (Remedy remedy : recorded.fault().remedies()) {
      boolean isAlternative = !remedies.isEmpty();
      remedies.add(
          RemedyOffer.of(recorded, remedy).stream()
              .map(offer -> part(offer, isAlternative))
              .toList());
    }
    return new ShownFault(
        SettingLabels.reword(recorded.fault().cause()),
        recorded.mirrors().get(0).warning().filter(recorded.fault()::equals).isPresent(),
        recorded.connector().isSource(),
        recorded.fault().table() == null,
        remedies);
  }

  private static Part part(RemedyOffer offer, boolean isAlternative) {
    List<Step> steps = new ArrayList<>();
    for (RemedyStep step : offer.steps()) {
      boolean leads = offer.first() == 0 && steps.isEmpty();
      steps.add(step(offer, step, leads ? offer.condition() : "Then", isAlternative));
    }
    if (offer.canRun()) {
      return new Part(offer.id(), steps, "");
    }
    String words = String.join(" ", offer.steps().get(0).arguments());
    String form = OF_MASKS.matcher(words).find() ? "settings" : "";
    return new Part("", steps, OF_CONNECTION.matcher(words).find() ? "connection" : form);
  }

  private static Step step(RemedyOffer offer, RemedyStep step, String lead, boolean isAlternative) {
    TableId table = offer.fault().fault().table();
    String text = new ConsoleWording().remedy(Remedy.when(lead, step), table, isAlternative);
    if (step.action() == RemedyStep.Action.SOURCE_SQL
        || step.action() == RemedyStep.Action.TARGET_SQL) {
      String sql = String.join(";\n", step.arguments()) + ";";
      return new Step(step.action(), text.split("\n  ", 2)[0], sql, "", "");
    } else if (!offer.canRun() || !RemedyActions.needsValue(step)) {
      return new Step(step.action(), text, "", "", "");
    }
    ConnectorConfig owner =
        Objects.requireNonNull(RemedyOffer.ownerOf(step, offer.fault())).config();
    String present = table == null ? owner.get(step.setting()) : owner.get(step.setting(), table);
    String value = RemedyOffer.PLACEHOLDER.matcher(step.value()).matches() ? present : step.value();
    return new Step(step.action(), text, "", SettingLabels.of(step.setting()), value);
  }
}
