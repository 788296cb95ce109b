package io.rowtide.cli.command;

import static java.util.stream.Collectors.joining;

import io.rowtide.cli.Poll;
import io.rowtide.cli.Refusal;
import io.rowtide.cli.cluster.Cluster;
import io.rowtide.cli.cluster.Mirror;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.cli.pipeline.Pair;
import io.rowtide.cli.replication.Replication;
import io.rowtide.cli.run.Choice;
import io.rowtide.cli.run.Run;
import io.rowtide.cli.run.StateFolder;
import io.rowtide.cli.verify.Finding;
import io.rowtide.cli.verify.Verifier;
import io.rowtide.core.change.TableId;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Exits 0 if every mirror equals its source, and 1 if not. */
@Command(
    name = "verify",
    description =
        "Compares each mirror with its source, value for value. It exits 0 if they are equal, 1 if not, and 2 on an error.")
public final class VerifyCommand extends FileCommand {
  private static final Duration REPAIR_LIMIT = Duration.ofDays(1);

  @Mixin private StreamsOption streams = new StreamsOption();
  @Mixin private ConnectOptions connect = new ConnectOptions();

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description =
          "How long a difference must last to count (${DEFAULT-VALUE}). Give more than a poll's interval.")
  private int waitSeconds = (int) Verifier.USUAL_WAIT.toSeconds();

  @Option(
      names = "--repair",
      description =
          "Snapshot again each table that differs, on the cluster or else as run does, and verify it again.")
  private boolean repair;

  @Option(names = "--state", paramLabel = "FOLDER", description = RunCommand.STATE)
  private Optional<Path> state = Optional.empty();

  @Override
  int run(Replication file, Terminal terminal) {
    Map<TableId, Finding> findings = verify(file, streams.choice());
    streams.choice().requireAmong(findings.keySet());
    List<TableId> differing =
        findings.values().stream().filter(each -> !each.isEqual()).map(Finding::table).toList();
    PrintWriter words = json ? terminal.err() : terminal.out();
    if (repair && !differing.isEmpty()) {
      differing.forEach(table -> print(Objects.requireNonNull(findings.get(table)), words));
      words.printf(
          "Repairing %s with a new snapshot.%n",
          differing.stream().map(TableId::toString).collect(joining(", ")));
      repair(file, Choice.exactly(differing), terminal, words);
      findings.putAll(verify(file, Choice.exactly(differing)));
    }
    boolean equal = findings.values().stream().allMatch(Finding::isEqual);
    if (json) {
      terminal.printJson(new TreeMap<>(Map.of("equal", equal, "tables", findings.values())));
    } else {
      findings.values().forEach(finding -> print(finding, words));
      words.println(
          equal
              ? "Every mirror equals its source."
              : "A mirror DIFFERS from its source." + (repair ? "" : " Add --repair to mend it."));
    }
    return equal ? OK : NOT_EQUAL;
  }

  private Map<TableId, Finding> verify(Replication file, Choice choice) {
    Map<TableId, Finding> findings = new LinkedHashMap<>();
    for (Pair pair : file.pairs()) {
      Verifier.verify(pair.map(file::resolve), choice, Duration.ofSeconds(Math.max(0, waitSeconds)))
          .forEach(finding -> findings.put(finding.table(), finding));
    }
    return findings;
  }

  private void repair(Replication file, Choice tables, Terminal terminal, PrintWriter words) {
    Optional<Cluster> found = connect.find(terminal).filter(unused -> state.isEmpty());
    Path folder = stateOf(file, state);
    if (found.isEmpty()) {
      if (!StateFolder.exists(folder)) {
        throw new Refusal(
            "A repair goes through the pipeline. Name the cluster with --connect, or the folder of run with --state.");
      }
      new Run(file, new Run.Options(folder, tables, true, true), words).run();
      return;
    }
    Cluster cluster = found.get();
    List<String> sources =
        ClusterCommand.request(
            cluster,
            ClusterCommand.connectorsOf(file, cluster),
            file,
            Config.SNAPSHOT_VERSION,
            tables);
    words.printf("Waiting for %s.%n", String.join(", ", sources));
    if (!Poll.until(
        REPAIR_LIMIT,
        Duration.ofSeconds(1),
        () ->
            cluster.mirrors(cluster.connectors(file::owns), file).stream()
                .filter(mirror -> tables.test(mirror.table()))
                .allMatch(VerifyCommand::isRepaired))) {
      throw new Refusal("The snapshots have not ended. See status, and verify again.");
    }
  }

  /** Until the snapshot is out, a gap or a block may be just what it is to mend. */
  private static boolean isRepaired(Mirror mirror) {
    boolean sent = mirror.hasSentLatestSnapshot();
    if (mirror.state() == Mirror.State.PAUSED
        || mirror.connectors().anyMatch(each -> each.failure().isPresent())) {
      throw new Refusal(
          "The snapshot of %s has been asked for, but its connectors are not running. Run resume. %s"
              .formatted(mirror.table(), mirror.reason().orElse(""))
              .strip());
    } else if (mirror.ledgerProblem() != null
        && sent
        && !mirror.ledgerProblem().contains("another process")) {
      throw new Refusal(mirror.ledgerProblem());
    }
    return sent && mirror.hasApplied(Objects.requireNonNull(mirror.offset()));
  }

  private static void print(Finding finding, PrintWriter out) {
    String outcome =
        finding.problem() != null
            ? finding.problem()
            : finding.isEqual()
                ? "equal, %,d rows".formatted(finding.rows())
                : "%,d missing, %,d extra and %,d different, of %,d rows"
                    .formatted(
                        finding.missing().count(),
                        finding.extra().count(),
                        finding.different().count(),
                        finding.rows());
    out.printf("%s -> %s: %s%n", finding.table(), finding.mirror(), outcome);
    print("missing", finding.missing(), out);
    print("extra", finding.extra(), out);
    print("different", finding.different(), out);
    if (finding.changing() > 0) {
      out.printf("  %,d rows changed while they were being compared%n", finding.changing());
    }
    if (!finding.notCompared().isEmpty()) {
      out.printf("  not compared: %s%n", String.join(", ", finding.notCompared()));
    }
  }

  private static void print(String kind, Finding.Keys keys, PrintWriter out) {
    for (Finding.Key key : keys.listed()) {
      String name = key.key().entrySet().stream().map(Object::toString).collect(joining(", "));
      out.printf(
          "  %-9s  %s%s%n",
          kind,
          name.replaceAll("\\p{Cc}", "?"),
          key.columns().isEmpty() ? "" : ", in " + String.join(", ", key.columns()));
    }
    if (!keys.listed().isEmpty() && keys.count() > keys.listed().size()) {
      out.printf("  %-9s  and %,d more%n", kind, keys.count() - keys.listed().size());
    }
  }
}
