package io.rowtide.cluster.rewrite;

import io.rowtide.cluster.PipelineWording;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.Waiter;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.admin.SourceRequest;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretResolver;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.MirroredTable.State;
import io.rowtide.cluster.status.StateExplainer;
import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.sink.masking.MirrorRewrite.Step;
import io.rowtide.smt.mask.TextMasks;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rewrites mirrors until each of their rows has been through the present transforms. The ledger
 * holds all progress and says each next step, so it can be interrupted, and run again.
 */
public final class MirrorRewriter {
  private static final Duration LIMIT = Duration.ofDays(7);
  private static final Duration INTERVAL = Duration.ofMillis(500);

  /**
   * What to rewrite.
   *
   * @param connectors the names of the sinks and of their sources
   * @param written configs whose masks' secrets are tried too, where a cluster has only references
   * @param erase whether to erase the values whose hash cannot be made here
   * @param keepVersions whether old rows may stay as they are under another's new transform
   */
  public record Request(
      Predicate<String> connectors,
      Predicate<MirroredTable> tables,
      List<ConnectorConfig> written,
      boolean erase,
      boolean keepVersions) {}

  private final ConnectCluster cluster;
  private final SecretResolver resolver;
  private final Request request;
  private final StateExplainer explainer;
  private final PrintWriter out;
  private final RewriteProgress progress = new RewriteProgress();

  /** The {@code snapshot.version} that was asked for, by topic. */
  private final Map<String, String> asked = new HashMap<>();

  private final Set<String> orphans = new TreeSet<>();

  /** The released shards of each shared mirror that has needed a rewrite. */
  private final Map<TableId, List<String>> released = new LinkedHashMap<>();

  /** Why each table that is blocked for some other cause cannot be seen to need no rewrite. */
  private final List<String> blocked = new ArrayList<>();

  public MirrorRewriter(
      ConnectCluster cluster,
      SecretResolver resolver,
      Request request,
      PipelineWording wording,
      PrintWriter out) {
    this.cluster = cluster;
    this.resolver = resolver;
    this.request = request;
    explainer = new StateExplainer(wording);
    this.out = out;
  }

  /** Returns once it is done, and refuses if a person must act first. */
  public void run() {
    // A run that was interrupted may have left one stopped.
    connectors().stream()
        .filter(each -> each.isSink() && each.isHalted())
        .forEach(sink -> cluster.client().resume(sink.name()));
    if (!Waiter.until(LIMIT, INTERVAL, this::advance)) {
      throw new UserException("The snapshots have not ended. See status, and run rewrite again.");
    } else if (!orphans.isEmpty()) {
      throw new UserException(
          "These mirrors are orphaned, so nothing can send their rows through the present transforms, and they may show what is now hidden: %s. Drop them, or delete the rows of one that is a shard, or run rowtide release to keep them as they are. No other mirror needs a rewrite."
              .formatted(String.join(", ", orphans)));
    }
    UserException.throwIfAny(blocked);
    released.values().removeIf(List::isEmpty);
    if (!released.isEmpty()) {
      throw new UserException(
          "The rewrite is done, but for released shards, which nothing can send again. They may show what is now hidden, until you delete their rows: %s."
              .formatted(
                  released.entrySet().stream()
                      .map(each -> String.join(", ", each.getValue()) + " of " + each.getKey())
                      .collect(Collectors.joining("; "))));
    }
    out.println(
        progress.hadSteps()
            ? "Every live row has now been through the present transforms, and every older one through the masks and exclusions."
            : "No mirror needs a rewrite.");
  }

  private boolean advance() {
    Map<DeployedConnector, List<MirroredTable>> bySink = new LinkedHashMap<>();
    orphans.clear();
    blocked.clear();
    for (MirroredTable mirror : cluster.mirrors(connectors(), resolver)) {
      if (mirror.isLedgerBusy()) {
        return false;
      } else if (mirror.ledgerProblem() != null) {
        throw new UserException(mirror.ledgerProblem());
      } else if (mirror.sink() != null
          && mirror.ledger() != null
          && request.tables().test(mirror)) {
        bySink.computeIfAbsent(mirror.sink(), unused -> new ArrayList<>()).add(mirror);
      }
    }
    boolean done = true;
    for (var each : bySink.entrySet()) {
      done &= advance(each.getKey(), each.getValue());
    }
    return done;
  }

  private boolean advance(DeployedConnector sink, List<MirroredTable> mirrors) {
    Map<MirroredTable, Step> steps = new LinkedHashMap<>();
    try (SinkInspector target = inspect(sink)) {
      for (MirroredTable mirror : mirrors) {
        LedgerSummary entry = mirror.requireLedger();
        Step step =
            entry.snapshotting() || entry.status().reason() != null
                ? stepOf(mirror, target)
                : Step.NONE;
        if (mirror.isOrphaned()) {
          orphans.add(entry.place());
        }
        if (step != Step.NONE) {
          steps.put(mirror, step);
          progress.noteStep(mirror);
          released.computeIfAbsent(entry.mirror(), unused -> target.releasedShards(entry));
        } else if (mirror.isBlocked()) {
          blocked.add(obstacle(mirror));
        }
      }
      if (steps.isEmpty()) {
        List<MirroredTable> flowing =
            mirrors.stream().filter(each -> !each.isOrphaned() && !each.isBlocked()).toList();
        flowing.forEach(this::requireRunning);
        return progress.isSettled(sink, flowing, target);
      }
    }
    for (MirroredTable mirror : steps.keySet()) {
      if (steps.get(mirror) == Step.KEEP && !request.keepVersions()) {
        throw new UserException(
            "The sink has a new transform that is not Rowtide's, and it cannot be applied to the old rows that %s keeps. If it hides values, build the mirror anew, under another name, and drop this one. If it does not, %s."
                .formatted(
                    mirror.requireLedger().mirror(), explainer.wording().rewriteKeepingVersions()));
      }
    }
    if (steps.containsValue(Step.KEEP)
        || steps.containsValue(Step.APPROVE)
        || steps.containsValue(Step.REWRITE)) {
      changeWhileStopped(sink, steps);
    } else {
      List<MirroredTable> flowing =
          steps.keySet().stream().filter(each -> !each.isBlocked()).toList();
      // A blocked table ends the command only once the others are done.
      (flowing.isEmpty() ? steps.keySet() : flowing).forEach(this::requireRunning);
      askForSnapshots(
          flowing.stream().filter(mirror -> steps.get(mirror) == Step.SNAPSHOT).toList());
    }
    return false;
  }

  private void requireRunning(MirroredTable mirror) {
    if (List.of(State.BLOCKED, State.FAILED, State.OUTAGE).contains(mirror.state())) {
      throw new UserException(obstacle(mirror));
    } else if (mirror.source() != null && mirror.source().isHalted()) {
      throw new UserException(
          "The source of %s is paused. Resume it, and run rewrite again."
              .formatted(mirror.table()));
    }
  }

  private String obstacle(MirroredTable mirror) {
    return "%s cannot go on. Put this right, and run rewrite again. %s"
        .formatted(mirror.table(), explainer.reason(mirror).orElse(""));
  }

  /** Of an orphan, only the values that the ledger knows to be exposed can be rewritten. */
  private static Step stepOf(MirroredTable mirror, SinkInspector target) {
    Step step =
        target.rewriteStep(mirror.requireLedger(), mirror.source() != null && !mirror.isOrphaned());
    return mirror.isOrphaned() && step != Step.REWRITE ? Step.NONE : step;
  }

  private void changeWhileStopped(DeployedConnector sink, Map<MirroredTable, Step> steps) {
    cluster.stop(List.of(sink.name()));
    try (SinkInspector target = inspect(sink)) {
      for (MirroredTable mirror : steps.keySet()) {
        LedgerSummary entry = mirror.requireLedger();
        Step step = stepOf(mirror, target);
        if (step == Step.KEEP && request.keepVersions()) {
          target.keepVersions(entry);
        } else if (step == Step.APPROVE) {
          target.approveRewrite(entry);
          out.printf("%s: the sink will alter its hidden columns.%n", entry.place());
        } else if (step == Step.REWRITE) {
          List<String> columns = target.rewrite(entry, column -> maskOf(column, mirror));
          asked.remove(mirror.topic());
          out.printf(
              "%s: rewrote the older values of %s.%n", entry.place(), String.join(", ", columns));
        }
      }
    } finally {
      cluster.client().resume(sink.name());
    }
  }

  private void askForSnapshots(List<MirroredTable> mirrors) {
    Map<ConnectorConfig, List<MirroredTable>> bySource = new LinkedHashMap<>();
    for (MirroredTable mirror : mirrors) {
      DeployedConnector source = mirror.source();
      if (source == null) {
        throw new UserException(
            "%s does not come from a Rowtide source that this command can see, so nothing can send its rows again. Build its mirror anew, under another name."
                .formatted(mirror.table()));
      } else if (RewriteProgress.isSnapshotting(mirror)) {
        continue;
      }
      String version = asked.get(mirror.topic());
      if (version == null) {
        bySource.computeIfAbsent(source.config(), unused -> new ArrayList<>()).add(mirror);
      } else if (mirror.offset() != null
          && mirror.offset().version().equals(version)
          && mirror.hasApplied(mirror.offset())) {
        throw new UserException(
            "A snapshot of %s does not replace all of its rows, as that of a range does not. Build its mirror anew, under another name."
                .formatted(mirror.table()));
      }
    }
    bySource.forEach(
        (source, due) -> {
          ConnectorConfig asking =
              SourceRequest.SNAPSHOT.addTo(source, due.stream().map(MirroredTable::table).toList());
          cluster.put(asking);
          for (MirroredTable mirror : due) {
            asked.put(mirror.topic(), asking.snapshotVersion(mirror.table()));
            out.printf("%s: asked for a snapshot.%n", mirror.requireLedger().place());
          }
        });
  }

  private Optional<UnaryOperator<String>> maskOf(HiddenColumn column, MirroredTable mirror) {
    List<String> secrets =
        Stream.concat(
                mirror.connectors().map(DeployedConnector::config), request.written().stream())
            // A source's database is not needed here, and its password may be unknown.
            .map(each -> resolver.resolve(each.withConnection(Map.of())))
            .flatMap(
                config ->
                    TransformConfig.masksOf(new Settings(List.of(), config.settings())).stream()
                        .map(mask -> config.settings().getOrDefault(mask.key("secret"), "")))
            .filter(secret -> !secret.isEmpty())
            .toList();
    Optional<UnaryOperator<String>> mask = TextMasks.of(column.label(), secrets);
    if (mask.isEmpty() && !request.erase()) {
      throw new UserException(
          "Cannot hash the older values of %s.%s without the mask's secret. %s"
              .formatted(mirror.table(), column.name(), explainer.wording().rewriteWithSecret()));
    }
    return mask;
  }

  private List<DeployedConnector> connectors() {
    return cluster.connectors(request.connectors());
  }

  private SinkInspector inspect(DeployedConnector sink) {
    return new SinkInspector(resolver.resolve(sink.config()).settings());
  }
}
