package io.rowtide.cluster.remedy;

import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirrorFaults;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.fault.RemedyStep.Action;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A fault, and the mirrors that have it.
 *
 * @param connector the source or sink at which it was found
 */
public record RecordedFault(Fault fault, DeployedConnector connector, List<MirroredTable> mirrors) {
  /** Characters with which a statement could show on a terminal as other than it is. */
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

  private record Key(Fault fault, DeployedConnector connector) {}

  /** Each fault once, however many of the mirrors have it. */
  public static List<RecordedFault> of(List<MirroredTable> mirrors) {
    Map<Key, List<MirroredTable>> having = new LinkedHashMap<>();
    for (MirroredTable mirror : mirrors) {
      add(MirrorFaults.atSource(mirror), mirror.source(), mirror, having);
      add(MirrorFaults.atSink(mirror), mirror.sink(), mirror, having);
    }
    List<RecordedFault> faults = new ArrayList<>();
    having.forEach((key, all) -> faults.add(new RecordedFault(key.fault(), key.connector(), all)));
    return faults;
  }

  private static void add(
      List<Fault> faults,
      @Nullable DeployedConnector at,
      MirroredTable mirror,
      Map<Key, List<MirroredTable>> having) {
    for (Fault fault : faults) {
      having
          .computeIfAbsent(new Key(fault, Objects.requireNonNull(at)), unused -> new ArrayList<>())
          .add(mirror);
    }
  }

  /** What it holds up: "public.orders", or "every table of shop-source". */
  public String subject() {
    String shard =
        mirrors.stream()
            .flatMap(each -> each.shard().stream())
            .distinct()
            .collect(Collectors.joining(", "));
    return Objects.toString(fault.table(), "every table of " + connector.name())
        + (shard.isEmpty() || fault.table() == null ? "" : " (" + shard + ")");
  }

  /** That of its first mirror. */
  public String topic() {
    return mirrors.get(0).topic();
  }

  public boolean isSameAs(RecordedFault other) {
    return fault.equals(other.fault) && connector.name().equals(other.connector.name());
  }

  /** Its mirrors, as a later reading has them. */
  public List<MirroredTable> mirrorsAmong(List<MirroredTable> later) {
    Set<List<String>> own = mirrors.stream().map(RecordedFault::id).collect(Collectors.toSet());
    return later.stream().filter(mirror -> own.contains(id(mirror))).toList();
  }

  private static List<String> id(MirroredTable mirror) {
    return List.of(mirror.topic(), mirror.sinkName());
  }

  /** A remedy's steps up to the first that only a person can take. */
  public List<RemedyStep> runnableSteps(Remedy remedy) {
    return remedy.steps().stream().takeWhile(this::canRun).toList();
  }

  /**
   * The remedy that takes no decision: it comes first, holds in every case, and is the only one
   * that can be run. Whether another database is the right one is always a decision.
   */
  public Optional<Remedy> obviousRemedy() {
    List<Remedy> runnable =
        fault.remedies().stream().filter(remedy -> !runnableSteps(remedy).isEmpty()).toList();
    return runnable.stream()
        .findFirst()
        .filter(only -> runnable.size() == 1 && only.equals(fault.remedies().get(0)))
        .filter(only -> only.condition().isEmpty() && fault.kind() != FaultKind.OTHER_DATABASE);
  }

  /** Whether a snapshot, and nothing else, is among its remedies. */
  public boolean isMendedBySnapshot() {
    return fault.remedies().stream()
        .anyMatch(
            remedy ->
                remedy.steps().equals(List.of(RemedyStep.RESNAPSHOT))
                    && !runnableSteps(remedy).isEmpty());
  }

  /** SQL runs only on its own connector's database, so that no ledger has a say in the source. */
  private boolean canRun(RemedyStep step) {
    return switch (step.action()) {
      case SOURCE_SQL, TARGET_SQL ->
          connector.isSink() == (step.action() == Action.TARGET_SQL)
              && step.arguments().stream().noneMatch(UNPRINTABLE.asPredicate());
      case RESNAPSHOT -> mirrors.stream().allMatch(mirror -> mirror.source() != null);
      case REWRITE, RELEASE -> mirrors.stream().allMatch(mirror -> mirror.ledger() != null);
      case SOURCE_SETTING, SINK_SETTING, EXCLUDE_TABLE, MANUAL -> false;
    };
  }
}
