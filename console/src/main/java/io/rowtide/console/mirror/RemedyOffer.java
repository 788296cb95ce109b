package io.rowtide.console.mirror;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.remedy.RecordedFault;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.console.change.SettingLabels;
import io.rowtide.core.Digest;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.fault.RemedyStep.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive steps of a remedy that one button carries out, or else one step that is a person's.
 *
 * @param condition the remedy's, for its first steps; else empty
 * @param first the place of its first step in the remedy
 */
record RemedyOffer(
    RecordedFault fault, String condition, int first, List<RemedyStep> steps, boolean canRun) {
  /** What a user must replace in a setting's value. A type's own brackets follow its name. */
  static final Pattern PLACEHOLDER = Pattern.compile("(?<!\\w)<([^<>]+)>");

  /** Whoever can write to a target can write its ledger, and is to have no say in the source. */
  private static final Set<String> ASKED_OF_SOURCES =
      Set.of("record.format", "snapshot.partitions");

  /** Settings of a table that a manual step may name, with no value to suggest. */
  private static final Map<String, Action> NAMED_BY_HAND =
      Map.of("column.types", Action.SINK_SETTING, "source.path", Action.SOURCE_SETTING);

  /** A mirror's faults, and last its warning. */
  static List<RecordedFault> faultsOf(MirroredTable mirror) {
    List<RecordedFault> faults = new ArrayList<>(RecordedFault.of(List.of(mirror)));
    for (Fault warning : mirror.warning().stream().toList()) {
      faults.add(
          new RecordedFault(warning, Objects.requireNonNull(mirror.sink()), List.of(mirror)));
    }
    return faults;
  }

  /** All of a remedy, in order. */
  static List<RemedyOffer> of(RecordedFault fault, Remedy remedy) {
    List<RemedyStep> steps = new ArrayList<>();
    for (RemedyStep step : remedy.steps()) {
      steps.add(step);
      steps.addAll(settingsNamedBy(step, fault));
    }
    List<RemedyOffer> offers = new ArrayList<>();
    for (int from = 0; from < steps.size(); ) {
      boolean runs = canRun(fault, steps.get(from));
      int to = from + 1;
      while (runs && to < steps.size() && canRun(fault, steps.get(to))) {
        to++;
      }
      String condition = from == 0 ? remedy.condition() : "";
      offers.add(new RemedyOffer(fault, condition, from, steps.subList(from, to), runs));
      from = to;
    }
    return offers;
  }

  /** It covers every statement and value, so what runs under it is what was shown. */
  String id() {
    return Digest.hex(24, fault.connector().name(), fault.fault(), condition, first, steps);
  }

  /** Its steps in a few words, for the audit log. */
  String summary() {
    return steps.stream()
        .map(step -> isSetting(step) ? SettingLabels.of(step.setting()) : step.action().name())
        .map(words -> words.toLowerCase(Locale.ROOT).replace('_', ' '))
        .collect(Collectors.joining(", "));
  }

  boolean has(Action action) {
    return steps.stream().anyMatch(step -> step.action() == action);
  }

  static boolean isSetting(RemedyStep step) {
    return step.action() == Action.SOURCE_SETTING || step.action() == Action.SINK_SETTING;
  }

  /** The connector that has a step's setting, if the mirror has one. */
  static @Nullable DeployedConnector ownerOf(RemedyStep setting, RecordedFault fault) {
    MirroredTable mirror = fault.mirrors().get(0);
    return setting.action() == Action.SINK_SETTING ? mirror.sink() : mirror.source();
  }

  private static boolean canRun(RecordedFault fault, RemedyStep step) {
    if (!isSetting(step)) {
      return step.action() == Action.EXCLUDE_TABLE
          ? fault.fault().table() != null
          : !fault.runnableSteps(Remedy.of(step)).isEmpty();
    }
    DeployedConnector owner = ownerOf(step, fault);
    return owner != null
        && !ConnectorConfig.isOfConnection(step.setting())
        && (owner.isSink()
            ? owner.config().takes(step.setting())
            : fault.connector().isSource() || ASKED_OF_SOURCES.contains(step.setting()));
  }

  private static List<RemedyStep> settingsNamedBy(RemedyStep step, RecordedFault fault) {
    List<RemedyStep> named = new ArrayList<>();
    NAMED_BY_HAND.forEach(
        (key, action) -> {
          RemedyStep setting = new RemedyStep(action, List.of(key, "<what that takes>", "true"));
          if (step.action() == Action.MANUAL
              && String.join(" ", step.arguments()).contains(key)
              && canRun(fault, setting)) {
            named.add(setting);
          }
        });
    return named;
  }
}
