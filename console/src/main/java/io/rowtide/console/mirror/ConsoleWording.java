package io.rowtide.console.mirror;

import io.rowtide.cluster.PipelineWording;
import io.rowtide.cluster.status.StateExplainer;
import io.rowtide.console.change.SettingLabels;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultWording;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Words remedies with the buttons and forms of a mirror's page. */
public final class ConsoleWording implements PipelineWording {
  static final StateExplainer EXPLAINER = new StateExplainer(new ConsoleWording());

  /** For a fault that a check has found. Only one that holds its table can be mended. */
  static final FaultWording CAUSE_ALONE =
      new FaultWording() {
        @Override
        public String order(RemedyStep step, @Nullable TableId table) {
          return new ConsoleWording().order(step, table);
        }

        @Override
        public String message(Fault fault) {
          return SettingLabels.reword(fault.cause())
              + "\nOnce that holds the table, this page offers the remedies.";
        }
      };

  @Override
  public String order(RemedyStep step, @Nullable TableId table) {
    return switch (step.action()) {
      case RESNAPSHOT ->
          table == null ? "re-snapshot every table of this source" : "re-snapshot the table";
      case EXCLUDE_TABLE -> "exclude the table";
      case RELEASE -> "release the mirror";
      case REWRITE -> "rewrite the mirror's old rows";
      case SOURCE_SETTING, SINK_SETTING ->
          "set “%s” to %s".formatted(SettingLabels.of(step.setting()), words(step.value()));
      case SOURCE_SQL, TARGET_SQL, MANUAL ->
          throw new IllegalArgumentException(step.action() + " reads the same to everyone");
    };
  }

  private static String words(String value) {
    String shown = SettingLabels.value(value).replace("<such as", "<a value such as");
    return value.isEmpty() ? "nothing" : RemedyOffer.PLACEHOLDER.matcher(shown).replaceAll("$1");
  }

  @Override
  public String message(Fault fault) {
    return SettingLabels.reword(PipelineWording.super.message(fault));
  }

  @Override
  public String remedy(Remedy remedy, @Nullable TableId table, boolean isAlternative) {
    return SettingLabels.reword(PipelineWording.super.remedy(remedy, table, isAlternative));
  }

  @Override
  public String reword(String text, List<Fault> faults) {
    return SettingLabels.reword(PipelineWording.super.reword(text, faults));
  }

  @Override
  public String resume() {
    return "Press Resume.";
  }

  @Override
  public String rewriteWithSecret() {
    return "Press Rewrite again, and type the secret or tick the box that erases those values.";
  }

  @Override
  public String rewriteKeepingVersions() {
    return "press Rewrite again, and tick the box that keeps the old rows";
  }
}
