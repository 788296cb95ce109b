package io.rowtide.console.mirror;

import io.rowtide.cluster.PipelineWording;
import io.rowtide.cluster.status.StateExplainer;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.ConnectWording;
import io.rowtide.core.fault.RemedyStep;
import org.jspecify.annotations.Nullable;

/**
 * Words remedies with the buttons of a mirror's page. No form changes a mirror that exists, so a
 * setting is named as Connect has it.
 */
public final class ConsoleWording implements PipelineWording {
  static final StateExplainer EXPLAINER = new StateExplainer(new ConsoleWording());

  @Override
  public String order(RemedyStep step, @Nullable TableId table) {
    return switch (step.action()) {
      case RESNAPSHOT ->
          table == null
              ? "press Re-snapshot, which then reads every table of this source again"
              : "press Re-snapshot";
      case EXCLUDE_TABLE -> "press Delete, which keeps the mirror's rows";
      case RELEASE -> "press Release";
      case REWRITE ->
          "run rowtide rewrite, with the replication file or with --sink and this mirror's sink";
      default -> new ConnectWording().order(step, table) + " connector";
    };
  }

  @Override
  public String resume() {
    return "Press Resume.";
  }
}
