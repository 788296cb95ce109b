package io.rowtide.cli.command;

import static java.util.stream.Collectors.joining;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.StreamSelection;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.rest.ConnectRestException;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.StateExplainer;
import io.rowtide.cluster.verify.DifferenceJudge;
import io.rowtide.cluster.verify.MirrorVerifier;
import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.cluster.verify.VerificationResult.Verdict;
import io.rowtide.core.change.TableId;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Exits 0 only if every mirror equals its source. */
@Command(
    name = "verify",
    description =
        "Compares each mirror with its source, value for value. It exits 0 if they are equal, 1 if they differ, 2 on an error, and 3 if they are not equal for a known cause, such as a pause.")
public final class VerifyCommand extends FileCommand {

  private static final int EXPLAINED = 3;

  @Mixin private StreamsOption streams = new StreamsOption();
  @Mixin private PipelineOptions options = new PipelineOptions();

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description =
          "How long a difference must last to count (${DEFAULT-VALUE}). Give more than a poll's interval.")
  private int waitSeconds = (int) MirrorVerifier.USUAL_WAIT.toSeconds();

  @Option(
      names = "--repair",
      description =
          "Snapshot again each table that differs, on the cluster or else as run does, and verify it again.")
  private boolean repair;

  @Override
  int run(ReplicationFile file) {
    PrintWriter words = words();
    FilePipeline pipeline = options.locate(terminal(), path, file);
    Map<TableId, VerificationResult> results = verify(pipeline, streams.selection());
    streams.selection().requireAmong(results.keySet());
    List<TableId> differing =
        results.values().stream()
            .filter(each -> each.verdict() == Verdict.DIFFERENT)
            .map(VerificationResult::table)
            .toList();
    if (repair && !differing.isEmpty()) {
      differing.forEach(
          table -> VerificationPrinter.print(Objects.requireNonNull(results.get(table)), words));
      words.printf(
          "Repairing %s with a new snapshot.%n",
          differing.stream().map(TableId::toString).collect(joining(", ")));
      new MirrorRepair(pipeline, StreamSelection.exactly(differing), words).run();
      results.putAll(verify(pipeline, StreamSelection.exactly(differing)));
    }
    Verdict worst =
        results.values().stream()
            .map(VerificationResult::verdict)
            .max(Comparator.naturalOrder())
            .orElse(Verdict.EQUAL);
    boolean equal = worst == Verdict.EQUAL;
    if (json) {
      terminal().printJson(new TreeMap<>(Map.of("equal", equal, "tables", results.values())));
    } else {
      results.values().forEach(result -> VerificationPrinter.print(result, words));
      words.println(conclusion(worst, pipeline.cluster().isPresent()));
    }
    return equal ? OK : worst == Verdict.DIFFERENT ? NOT_EQUAL : EXPLAINED;
  }

  /** With --json, the standard output holds nothing else. */
  private PrintWriter words() {
    return json ? terminal().err() : out();
  }

  private String conclusion(Verdict worst, boolean knowsCluster) {
    return switch (worst) {
      case EQUAL -> "Every mirror equals its source.";
      case PARTIAL -> "No damage was found, but not every mirror is known to equal its source.";
      case ORPHANED -> "A mirror has lost its source table.";
      case WAITING -> "A mirror is not taking changes. Verify it again once it has caught up.";
      case DIFFERENT -> {
        String remedy =
            knowsCluster
                ? " Add --repair to mend it."
                : " If its pipeline is paused, has failed or is between runs, these may be changes that wait: name its cluster with --connect, or run it first. If not, add --repair to mend it.";
        yield "A mirror DIFFERS from its source." + (repair ? "" : remedy);
      }
    };
  }

  private Map<TableId, VerificationResult> verify(
      FilePipeline pipeline, StreamSelection selection) {
    StateExplainer explainer = new StateExplainer(pipeline.wording());
    Instant began = Instant.now();
    Map<TableId, VerificationResult> results = new LinkedHashMap<>();
    for (ConnectorPair pair : pipeline.file().resolvedPairs()) {
      MirrorVerifier.verify(
              pair, selection, Duration.ofSeconds(Math.max(0, waitSeconds)), pipeline.wording())
          .forEach(result -> results.put(result.table(), result));
    }
    DifferenceJudge judge = new DifferenceJudge(began, Instant.now(), explainer);
    for (MirroredTable mirror : mirrors(pipeline)) {
      results.computeIfPresent(
          mirror.table(),
          (table, result) -> judge.judge(result, mirror, () -> statusOf(table, pipeline)));
    }
    return results;
  }

  private Optional<MirroredTable> statusOf(TableId table, FilePipeline pipeline) {
    return mirrors(pipeline).stream().filter(mirror -> mirror.table().equals(table)).findAny();
  }

  /** The comparison itself needs no cluster, so one that is down does not undo it. */
  private List<MirroredTable> mirrors(FilePipeline pipeline) {
    try {
      return pipeline.cluster().isPresent() ? pipeline.applied().mirrors() : List.of();
    } catch (UserException | ConnectRestException | UncheckedIOException unknown) {
      words().println("Cannot tell whether changes are waiting. " + unknown.getMessage());
      return List.of();
    }
  }
}
