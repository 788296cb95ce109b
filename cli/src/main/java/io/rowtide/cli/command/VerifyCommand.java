package io.rowtide.cli.command;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowtide.cli.command.FileVerification.Compared;
import io.rowtide.cli.replication.FileSources;
import io.rowtide.cli.replication.ReachableSources;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.StreamSelection;
import io.rowtide.cluster.verify.MirrorVerifier;
import io.rowtide.cluster.verify.VerificationResult.Verdict;
import io.rowtide.core.change.TableId;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    FileVerification verification =
        new FileVerification(
            pipeline,
            ReachableSources.of(file, selection::hasSource),
            Duration.ofSeconds(Math.max(0, waitSeconds)),
            words);
    verification.compare(selection);
    selection.requireAmong(
        verification.tables().stream().map(table -> table.result().table()).toList());
    VerificationPrinter printer = new VerificationPrinter(pipeline.wording(), words);
    if (repair) {
      repair(verification, pipeline, printer);
    }
    List<Compared> tables = verification.tables();
    Verdict worst =
        tables.stream().map(Compared::verdict).max(Comparator.naturalOrder()).orElse(Verdict.EQUAL);
    Map<String, String> uncompared = verification.uncompared();
    boolean equal = worst == Verdict.EQUAL && uncompared.isEmpty();
    if (json) {
      terminal()
          .printJson(
              new TreeMap<>(
                  Map.of(
                      "equal",
                      equal,
                      "tables",
                      json(tables, file),
                      "unreachable",
                      uncompared.values())));
    } else {
      printer.printMirrors(tables, List.copyOf(uncompared.keySet()));
      uncompared.values().forEach(words::println);
      words.println(
          worst == Verdict.EQUAL && !equal
              ? "The other sources' shards are equal."
              : conclusion(worst, pipeline.cluster().isPresent()));
    }
    return equal ? OK : worst == Verdict.DIFFERENT ? NOT_EQUAL : EXPLAINED;
  }

  private void repair(
      FileVerification verification, FilePipeline pipeline, VerificationPrinter printer) {
    Map<String, TableId> differing = new LinkedHashMap<>();
    for (Compared table : verification.tables()) {
      if (table.verdict() == Verdict.DIFFERENT) {
        differing.put(table.topic(), table.result().table());
        printer.print(table);
      }
    }
    if (!differing.isEmpty()) {
      words()
          .printf(
              "Repairing %s with a new snapshot.%n",
              differing.entrySet().stream()
                  .map(each -> pipeline.wording().about(each.getKey()).name(each.getValue()))
                  .collect(joining(", ")));
      new MirrorRepair(pipeline, StreamSelection.exactly(differing), words()).run();
      verification.compare(StreamSelection.exactly(differing));
    }
  }

  private static List<ObjectNode> json(List<Compared> tables, ReplicationFile file) {
    ObjectMapper mapper = new ObjectMapper();
    List<ObjectNode> nodes = new ArrayList<>();
    for (Compared table : tables) {
      ObjectNode node = mapper.valueToTree(table.result());
      if (file.sources().areNamed()) {
        node.put("source", FileSources.nameOf(table.topic()));
      }
      nodes.add(table.shard().isEmpty() ? node : node.put("shard", table.shard()));
    }
    return nodes;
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
}
