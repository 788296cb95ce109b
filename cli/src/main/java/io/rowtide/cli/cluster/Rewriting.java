package io.rowtide.cli.cluster;

import io.rowtide.cli.Poll;
import io.rowtide.cli.Refusal;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.cli.pipeline.Logins;
import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.Transform;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.hide.MirrorRewrite.Step;
import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.Summary;
import io.rowtide.smt.mask.TextMasks;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Takes mirrors to where none of their rows went through other transforms than the present ones.
 * The ledger holds all progress and says each next step, so it can be interrupted, and run again.
 */
public final class Rewriting {
  private static final Duration LIMIT = Duration.ofDays(7);
  private static final Duration INTERVAL = Duration.ofMillis(500);

  /** How long a connector that was changed just now has to show it, if nothing says that it has. */
  private static final Duration SOURCE_PATIENCE = Duration.ofSeconds(15);

  private static final Duration SINK_PATIENCE = Duration.ofMinutes(1);

  /**
   * What to rewrite.
   *
   * @param connectors the names of the sinks and of their sources
   * @param written configs whose masks' secrets are tried too, where a cluster has only references
   * @param erase whether to erase the values whose hash cannot be made here
   */
  public record Request(
      Predicate<String> connectors,
      Predicate<TableId> tables,
      List<Config> written,
      boolean erase) {}

  private final Cluster cluster;
  private final Logins logins;
  private final Request request;
  private final PrintWriter out;
  private final Instant began = Instant.now();

  /** The {@code snapshot.version} that was asked for, by topic. */
  private final Map<String, String> asked = new HashMap<>();

  private final Set<String> touched = new HashSet<>();

  public Rewriting(Cluster cluster, Logins logins, Request request, PrintWriter out) {
    this.cluster = cluster;
    this.logins = logins;
    this.request = request;
    this.out = out;
  }

  /** Returns once it is done, and refuses if a person must act first. */
  public void run() {
    // A run that was interrupted may have left one stopped.
    connectors().stream()
        .filter(each -> each.config().isSink() && each.isHalted())
        .forEach(sink -> cluster.client().resume(sink.name()));
    if (!Poll.until(LIMIT, INTERVAL, this::advance)) {
      throw new Refusal("The snapshots have not ended. See status, and run rewrite again.");
    }
    out.println(
        touched.isEmpty()
            ? "No mirror needs a rewrite."
            : "Every row has now been through the present transforms.");
  }

  private boolean advance() {
    Map<Connector, List<Mirror>> bySink = new LinkedHashMap<>();
    for (Mirror mirror : cluster.mirrors(connectors(), logins)) {
      String problem = mirror.ledgerProblem();
      if (problem != null && problem.contains("another process")) {
        return false;
      } else if (problem != null) {
        throw new Refusal(problem);
      } else if (mirror.sink() != null
          && mirror.ledger() != null
          && request.tables().test(mirror.table())
          && mirror.state() != Mirror.State.ORPHANED) {
        bySink.computeIfAbsent(mirror.sink(), unused -> new ArrayList<>()).add(mirror);
      }
    }
    boolean done = true;
    for (var each : bySink.entrySet()) {
      done &= advance(each.getKey(), each.getValue());
    }
    return done;
  }

  private boolean advance(Connector sink, List<Mirror> mirrors) {
    Map<Mirror, Step> steps = new LinkedHashMap<>();
    try (SinkInspector target = inspect(sink)) {
      for (Mirror mirror : mirrors) {
        Summary entry = entryOf(mirror);
        Step step =
            entry.snapshotting() || entry.status().reason() != null
                ? target.rewriteStep(entry, mirror.source() != null)
                : Step.NONE;
        if (step != Step.NONE) {
          steps.put(mirror, step);
          touched.add(mirror.topic());
        }
      }
      if (steps.isEmpty()) {
        return isSettled(mirrors, target);
      }
    }
    if (steps.containsValue(Step.APPROVE) || steps.containsValue(Step.REWRITE)) {
      changeWhileStopped(sink, steps);
    } else {
      steps.keySet().forEach(Rewriting::requireRunning);
      askForSnapshots(
          steps.keySet().stream().filter(mirror -> steps.get(mirror) == Step.SNAPSHOT).toList());
    }
    return false;
  }

  /** A change of transforms shows in the ledger only once the connector runs with it. */
  private boolean isSettled(List<Mirror> mirrors, SinkInspector target) {
    mirrors.forEach(Rewriting::requireRunning);
    Duration waited = Duration.between(began, Instant.now());
    boolean sourcesHaveShown =
        waited.compareTo(SOURCE_PATIENCE) > 0
            || mirrors.stream()
                .allMatch(
                    mirror ->
                        mirror.source() == null
                            || touched.contains(mirror.topic())
                            || mirror.currentAsOf().filter(began::isBefore).isPresent());
    return sourcesHaveShown
        && mirrors.stream()
            .allMatch(
                mirror ->
                    !isSnapshotting(mirror) && mirror.connectors().allMatch(Connector::isRunning))
        && (waited.compareTo(SINK_PATIENCE) > 0
            || mirrors.stream().allMatch(mirror -> target.knowsTransforms(entryOf(mirror))));
  }

  private void changeWhileStopped(Connector sink, Map<Mirror, Step> steps) {
    cluster.stop(List.of(sink.name()));
    try (SinkInspector target = inspect(sink)) {
      for (Mirror mirror : steps.keySet()) {
        Summary entry = entryOf(mirror);
        Step step = target.rewriteStep(entry, mirror.source() != null);
        if (step == Step.APPROVE) {
          target.approveRewrite(entry);
          out.printf("%s: the sink will alter its hidden columns.%n", entry.mirror());
        } else if (step == Step.REWRITE) {
          List<String> columns = target.rewrite(entry, column -> maskOf(column, mirror));
          asked.remove(mirror.topic());
          out.printf(
              "%s: rewrote the older values of %s.%n", entry.mirror(), String.join(", ", columns));
        }
      }
    } finally {
      cluster.client().resume(sink.name());
    }
  }

  private void askForSnapshots(List<Mirror> mirrors) {
    Map<Config, List<Mirror>> bySource = new LinkedHashMap<>();
    for (Mirror mirror : mirrors) {
      Connector source = mirror.source();
      if (source == null) {
        throw new Refusal(
            "%s does not come from a Rowtide source that this command can see, so nothing can send its rows again. Build its mirror anew, under another target.table."
                .formatted(mirror.table()));
      } else if (isSnapshotting(mirror)) {
        continue;
      }
      String version = asked.get(mirror.topic());
      if (version == null) {
        bySource.computeIfAbsent(source.config(), unused -> new ArrayList<>()).add(mirror);
      } else if (mirror.offset() != null
          && mirror.offset().version().equals(version)
          && mirror.hasApplied(mirror.offset())) {
        throw new Refusal(
            "A snapshot of %s does not replace all of its rows, as that of a range does not. Build its mirror anew, under another target.table."
                .formatted(mirror.table()));
      }
    }
    bySource.forEach(
        (source, due) -> {
          Config asking =
              Cluster.requesting(
                  source, Config.SNAPSHOT_VERSION, due.stream().map(Mirror::table).toList());
          cluster.put(asking);
          for (Mirror mirror : due) {
            asked.put(mirror.topic(), asking.snapshotVersion(mirror.table()));
            out.printf("%s: asked for a snapshot.%n", entryOf(mirror).mirror());
          }
        });
  }

  private Optional<UnaryOperator<String>> maskOf(HiddenColumn column, Mirror mirror) {
    List<String> secrets =
        Stream.concat(mirror.connectors().map(Connector::config), request.written().stream())
            // A source's database is not needed here, and its password may be unknown.
            .map(each -> logins.resolve(each.without(key -> key.startsWith("connection."))))
            .flatMap(
                config ->
                    Transform.masksOf(new Settings(List.of(), config.settings())).stream()
                        .map(mask -> config.settings().getOrDefault(mask.key("secret"), "")))
            .filter(secret -> !secret.isEmpty())
            .toList();
    Optional<UnaryOperator<String>> mask = TextMasks.of(column.label(), secrets);
    if (mask.isEmpty() && !request.erase()) {
      throw new Refusal(
          "Cannot hash the older values of %s.%s without the mask's secret. Put it in the environment variable ROWTIDE_<ALIAS>_SECRET, where <ALIAS> is the transform's name in capitals. Or add --erase, to set those values to NULL."
              .formatted(mirror.table(), column.name()));
    }
    return mask;
  }

  private static boolean isSnapshotting(Mirror mirror) {
    return entryOf(mirror).snapshotting()
        || (mirror.offset() != null && mirror.offset().cursor() != null);
  }

  private static void requireRunning(Mirror mirror) {
    Mirror.State state = mirror.state();
    if (state == Mirror.State.BLOCKED || state == Mirror.State.FAILED) {
      throw new Refusal(
          "%s cannot go on. Put this right, and run rewrite again. %s"
              .formatted(mirror.table(), mirror.reason().orElse("")));
    } else if (mirror.source() != null && mirror.source().isHalted()) {
      throw new Refusal(
          "The source of %s is paused. Resume it, and run rewrite again."
              .formatted(mirror.table()));
    }
  }

  private List<Connector> connectors() {
    return cluster.connectors(request.connectors());
  }

  private SinkInspector inspect(Connector sink) {
    return new SinkInspector(logins.resolve(sink.config()).settings());
  }

  private static Summary entryOf(Mirror mirror) {
    return Objects.requireNonNull(mirror.ledger());
  }
}
