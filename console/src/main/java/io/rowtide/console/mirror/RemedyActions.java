package io.rowtide.console.mirror;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.remedy.FaultReader;
import io.rowtide.cluster.remedy.RecordedFault;
import io.rowtide.cluster.remedy.RemedyRunner;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.console.change.ClusterChanges;
import io.rowtide.console.change.SettingLabels;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.watch.ClusterWatcher;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.fault.RemedyStep.Action;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Carries out a remedy that a mirror's page has shown. No SQL ever comes from a request. */
record RemedyActions(
    ClusterChanges changes,
    ConnectionRegistry connections,
    MirrorDeletion deletion,
    BackgroundRewriter rewriter) {
  /**
   * What a page has asked for.
   *
   * @param values one for each step of the offer; empty for a step that takes none
   * @param isLast whether the user was told that the table is its connector's last
   */
  record Request(
      String id,
      String typed,
      boolean isLast,
      List<String> values,
      BackgroundRewriter.Options rewrite) {}

  static boolean needsValue(RemedyStep step) {
    return RemedyOffer.isSetting(step) && RemedyOffer.PLACEHOLDER.matcher(step.value()).find();
  }

  /** Returns what to tell the user. */
  String run(String mirrorId, RemedyOffer offer, Request request) {
    RecordedFault fault = offer.fault();
    StringWriter said = new StringWriter();
    PrintWriter out = new PrintWriter(said);
    List<String> names = fault.mirrors().get(0).connectors().map(DeployedConnector::name).toList();
    FaultReader reader = new FaultReader(changes.cluster(), connections, names::contains);
    RemedyRunner runner = new RemedyRunner(reader, List.of(), new ConsoleWording(), out);
    List<RemedyStep> steps = filled(offer, request.values());
    for (int at = 0; at < steps.size(); ) {
      List<RemedyStep> left = steps.subList(at, steps.size());
      List<RemedyStep> settings = left.stream().takeWhile(RemedyOffer::isSetting).toList();
      List<RemedyStep> scripts = left.stream().takeWhile(RemedyActions::isDirect).toList();
      RemedyStep step = left.get(0);
      switch (step.action()) {
        case SOURCE_SETTING, SINK_SETTING ->
            out.println(changes.alone(view -> set(view, mirrorId, fault, settings)));
        case EXCLUDE_TABLE -> {
          // That releases the mirror too, and leaves nothing for a later step.
          return said + changes.alone(view -> deletion.delete(view, mirrorId, request.isLast()));
        }
        case REWRITE -> rewriter.start(mirrorId, fault.mirrors().get(0), request.rewrite());
        case RESNAPSHOT -> changes.alone(() -> runner.take(step, fault));
        case SOURCE_SQL, TARGET_SQL, RELEASE, MANUAL ->
            runDirectly(runner, scripts, fault, at == 0);
      }
      at += Math.max(1, settings.size() + scripts.size());
    }
    return said.toString().strip();
  }

  /** The offer that was asked for, if the mirror still has it. */
  RemedyOffer find(String mirrorId, Request request) {
    MirroredTable mirror = MirrorActions.mirror(changes.freshView(), mirrorId);
    RemedyOffer found =
        RemedyOffer.faultsOf(mirror).stream()
            .flatMap(
                fault ->
                    fault.fault().remedies().stream()
                        .flatMap(remedy -> RemedyOffer.of(fault, remedy).stream()))
            .filter(offer -> offer.canRun() && offer.id().equals(request.id()))
            .findAny()
            .orElseThrow(RemedyActions::outdated);
    if (found.has(Action.RESNAPSHOT) || found.has(Action.EXCLUDE_TABLE)) {
      MirrorActions.requireName(mirror, request.typed());
    }
    return found;
  }

  private static List<RemedyStep> filled(RemedyOffer offer, List<String> values) {
    if (values.size() != offer.steps().size()) {
      throw outdated();
    }
    List<RemedyStep> steps = new ArrayList<>();
    for (RemedyStep step : offer.steps()) {
      String value = values.get(steps.size());
      if (!needsValue(step)) {
        steps.add(step);
      } else if (value.isEmpty()
          || RemedyOffer.PLACEHOLDER
              .matcher(step.value())
              .results()
              .anyMatch(placeholder -> value.contains(placeholder.group()))) {
        throw new UserException(
            "Give “%s” a value, in place of any words in angle brackets."
                .formatted(SettingLabels.of(step.setting())));
      } else {
        List<String> arguments = List.of(step.setting(), value, String.valueOf(step.isPerTable()));
        steps.add(new RemedyStep(step.action(), arguments));
      }
    }
    return steps;
  }

  /** SQL can take long, so other changes do not wait for it. */
  private static void runDirectly(
      RemedyRunner runner, List<RemedyStep> steps, RecordedFault fault, boolean isFirst) {
    // The watcher's reading of a DuckDB file can be old, and the runner reads the ledger itself.
    if (isFirst && fault.mirrors().get(0).faults().contains(fault.fault())) {
      runner.begin(fault, new Remedy("", steps)).orElseThrow(RemedyActions::outdated).run();
    } else {
      steps.forEach(step -> runner.take(step, fault));
    }
  }

  private static boolean isDirect(RemedyStep step) {
    return List.of(Action.SOURCE_SQL, Action.TARGET_SQL, Action.RELEASE).contains(step.action());
  }

  private String set(
      ClusterWatcher.View view, String mirrorId, RecordedFault fault, List<RemedyStep> settings) {
    MirroredTable mirror = MirrorActions.mirror(view, mirrorId);
    TableId table = fault.fault().table();
    Map<DeployedConnector, ConnectorConfig> changed = new LinkedHashMap<>();
    List<String> labels = new ArrayList<>();
    for (RemedyStep step : settings) {
      DeployedConnector owner =
          Objects.requireNonNull(
              step.action() == Action.SINK_SETTING ? mirror.sink() : mirror.source());
      ConnectorConfig config = changed.getOrDefault(owner, owner.config());
      changed.put(
          owner,
          table != null && step.isPerTable()
              ? config.with(step.setting(), table, step.value())
              : config.with(step.setting(), step.value()));
      labels.add("“" + SettingLabels.of(step.setting()) + "”");
    }
    changes.put(changed);
    return "Changed %s.".formatted(String.join(" and ", labels));
  }

  private static UserException outdated() {
    return new UserException(
        "The table's fault is no longer the one that was shown, so nothing was done. Close this, and look again.");
  }
}
