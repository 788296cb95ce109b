package io.rowtide.cluster.remedy;

import io.rowtide.cluster.PipelineWording;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.rewrite.MirrorRewriter;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.LedgerAccess;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.fault.RemedyStep.Action;
import io.rowtide.sink.SinkInspector;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;

/**
 * Takes those steps of a remedy that need no person.
 *
 * @param written configs whose masks' secrets a rewrite tries too
 */
public record RemedyRunner(
    FaultReader reader, List<ConnectorConfig> written, PipelineWording wording, PrintWriter out) {

  /**
   * Takes the steps that change no connector, and returns the rest. A new config hides a source's
   * faults, so every remedy must begin before the rest of any is run. Empty, with nothing done, if
   * the fault that was shown is gone or has changed.
   */
  public Optional<Runnable> begin(RecordedFault shown, Remedy remedy) {
    List<RemedyStep> steps = shown.runnableSteps(remedy);
    // SQL needs the target as the check had it. A snapshot or a rewrite needs the sink at work.
    int direct = (int) steps.stream().takeWhile(RemedyRunner::isDirect).count();
    boolean writesTarget = steps.stream().anyMatch(step -> step.action() == Action.TARGET_SQL);
    Optional<RecordedFault> found =
        reader.withLedgers(
            sink -> writesTarget && sink.name().equals(shown.connector().name()),
            reading -> {
              Optional<RecordedFault> same = find(shown, reading.all());
              same.ifPresent(fault -> steps.subList(0, direct).forEach(step -> take(step, fault)));
              return same;
            });
    return found.map(fault -> () -> finish(fault, steps.subList(direct, steps.size())));
  }

  private void finish(RecordedFault fault, List<RemedyStep> rest) {
    rest.forEach(step -> take(step, fault));
    // With block.action=fail, the fault has stopped a task.
    reader.cluster().connectors(fault.connector().name()::equals).forEach(reader.cluster()::retry);
  }

  private static boolean isDirect(RemedyStep step) {
    return step.action() != Action.RESNAPSHOT && step.action() != Action.REWRITE;
  }

  private static Optional<RecordedFault> find(RecordedFault shown, List<MirroredTable> mirrors) {
    List<MirroredTable> own = shown.mirrorsAmong(mirrors);
    if (shown.connector().isSink()) {
      UserException.throwIfAny(
          own.stream()
              .map(MirroredTable::ledgerProblem)
              .filter(Objects::nonNull)
              .distinct()
              .toList());
    }
    return RecordedFault.of(own).stream().filter(shown::isSameAs).findAny();
  }

  /** Takes one step that can be run, and does not look whether its fault is still there. */
  public void take(RemedyStep step, RecordedFault fault) {
    switch (step.action()) {
      case SOURCE_SQL, TARGET_SQL -> {
        ConnectorConfig config = reader.resolver().resolve(fault.connector().config());
        if (config.isLake()) {
          runInLake(config, step.arguments());
        } else {
          new RemedyScript(config, step.arguments()).run();
        }
        out.printf("Ran the SQL for %s on %s.%n", fault.subject(), config.place());
      }
      case RESNAPSHOT -> {
        reader.cluster().resnapshot(fault.mirrors(), fault.fault().table() == null);
        out.printf("Asked for a snapshot of %s.%n", fault.subject());
      }
      case REWRITE -> rewrite(fault);
      case RELEASE -> fault.mirrors().forEach(this::release);
      case SOURCE_SETTING, SINK_SETTING, EXCLUDE_TABLE, MANUAL ->
          throw new IllegalArgumentException(step.action() + " is for a person to do");
    }
  }

  private static void runInLake(ConnectorConfig sink, List<String> statements) {
    try (SinkInspector lake = new SinkInspector(sink.settings())) {
      lake.run(statements);
    } catch (KafkaException failure) {
      throw new UserException(
          failure.getMessage()
              + " Some may have taken effect. Look at the table's remedies again, to see what is left.");
    }
  }

  private void rewrite(RecordedFault fault) {
    Set<String> connectors =
        fault.mirrors().stream()
            .flatMap(MirroredTable::connectors)
            .map(DeployedConnector::name)
            .collect(Collectors.toSet());
    Set<String> topics =
        fault.mirrors().stream().map(MirroredTable::topic).collect(Collectors.toSet());
    MirrorRewriter.Request request =
        new MirrorRewriter.Request(
            connectors::contains, mirror -> topics.contains(mirror.topic()), written, false, false);
    new MirrorRewriter(reader.cluster(), reader.resolver(), request, wording, out).run();
  }

  private void release(MirroredTable mirror) {
    ConnectorConfig sink =
        reader.resolver().resolve(Objects.requireNonNull(mirror.sink()).config());
    LedgerAccess.release(sink, mirror.requireLedger());
    out.printf("Released %s. It keeps its rows.%n", mirror.requireLedger().place());
  }
}
