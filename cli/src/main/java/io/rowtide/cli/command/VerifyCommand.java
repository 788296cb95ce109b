package io.rowtide.cli.command;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowtide.cli.replication.FileSources;
import io.rowtide.cli.replication.ReachableSources;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.StreamSelection;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.rest.ConnectRestException;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.StateExplainer;
import io.rowtide.cluster.verify.DifferenceJudge;
import io.rowtide.cluster.verify.MirrorVerifier;
import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.cluster.verify.VerificationResult.Verdict;
import io.rowtide.core.change.TableId;
import io.rowtide.source.capture.emit.Topics;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    StreamSelection selection = streams.selection().within(file);
    ReachableSources reached = ReachableSources.of(file, selection::hasSource);
    Map<String, VerificationResult> results = verify(pipeline, reached.file(), selection);
    selection.requireAmong(results.values().stream().map(VerificationResult::table).toList());
    Map<String, TableId> differing = new LinkedHashMap<>();
    results.forEach(
        (topic, result) -> {
          if (repair && result.verdict() == Verdict.DIFFERENT) {
            differing.put(topic, result.table());
            VerificationPrinter.print(result, pipeline.wording().about(topic), words);
          }
        });
    if (!differing.isEmpty()) {
      words.printf(
          "Repairing %s with a new snapshot.%n",
          differing.entrySet().stream()
              .map(each -> pipeline.wording().about(each.getKey()).name(each.getValue()))
              .collect(joining(", ")));
      new MirrorRepair(pipeline, StreamSelection.exactly(differing), words).run();
      results.putAll(verify(pipeline, reached.file(), StreamSelection.exactly(differing)));
    }
    Verdict worst =
        results.values().stream()
            .map(VerificationResult::verdict)
            .max(Comparator.naturalOrder())
            .orElse(Verdict.EQUAL);
    Collection<String> unreachable = reached.unreachable().values();
    boolean equal = worst == Verdict.EQUAL && unreachable.isEmpty();
    if (json) {
      terminal()
          .printJson(
              new TreeMap<>(
                  Map.of(
                      "equal", equal, "tables", json(results, file), "unreachable", unreachable)));
    } else {
      results.forEach(
          (topic, result) ->
              VerificationPrinter.print(result, pipeline.wording().about(topic), words));
      unreachable.forEach(words::println);
      words.println(
          worst == Verdict.EQUAL && !equal
              ? "The other sources' shards are equal."
              : conclusion(worst, pipeline.cluster().isPresent()));
    }
    return equal ? OK : worst == Verdict.DIFFERENT ? NOT_EQUAL : EXPLAINED;
  }

  private static List<ObjectNode> json(
      Map<String, VerificationResult> byTopic, ReplicationFile file) {
    ObjectMapper mapper = new ObjectMapper();
    List<ObjectNode> tables = new ArrayList<>();
    byTopic.forEach(
        (topic, result) -> {
          ObjectNode table = mapper.valueToTree(result);
          tables.add(
              file.sources().areNamed() ? table.put("source", FileSources.nameOf(topic)) : table);
        });
    return tables;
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

  /** The results by topic. */
  private Map<String, VerificationResult> verify(
      FilePipeline pipeline, ReplicationFile file, StreamSelection selection) {
    StateExplainer explainer = new StateExplainer(pipeline.wording());
    Instant began = Instant.now();
    Map<String, VerificationResult> results = new LinkedHashMap<>();
    for (ConnectorPair pair : file.resolvedPairs()) {
      String prefix = pair.source().get(ConnectorConfig.PREFIX);
      MirrorVerifier.verify(
              pair,
              table -> selection.test(Topics.of(prefix, table), table),
              Duration.ofSeconds(Math.max(0, waitSeconds)),
              pipeline.wording())
          .forEach(result -> results.put(Topics.of(prefix, result.table()), result));
    }
    DifferenceJudge judge = new DifferenceJudge(began, Instant.now(), explainer);
    for (MirroredTable mirror : mirrors(pipeline)) {
      results.computeIfPresent(
          mirror.topic(),
          (topic, result) -> judge.judge(result, mirror, () -> statusOf(topic, pipeline)));
    }
    return results;
  }

  private Optional<MirroredTable> statusOf(String topic, FilePipeline pipeline) {
    return mirrors(pipeline).stream().filter(mirror -> mirror.topic().equals(topic)).findAny();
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
