package io.rowtide.cli.run;

import io.rowtide.cli.replication.ConnectorRemoval;
import io.rowtide.cli.replication.FileSources;
import io.rowtide.cli.replication.RemovedShards;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.replication.StreamDefinition;
import io.rowtide.cli.status.TableStatus;
import io.rowtide.cli.wording.FileWording;
import io.rowtide.cli.worker.LocalWorker;
import io.rowtide.cli.worker.RunStateFolder;
import io.rowtide.cli.worker.WorkerPreload;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.remedy.FaultReader;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.ChangeCounts;
import io.rowtide.sink.ledger.LedgerSummary;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;

/** One run of a replication file. */
public final class LocalRun {
  /**
   * How to run.
   *
   * @param once ends when every mirror has what its source had at the start
   * @param resnapshot reads the chosen tables again
   * @param mendsLosses asks for the snapshot that a gap or a lost log needs
   * @param forgetsUnreachable drops a removed source whose database cannot be cleaned up
   */
  public record Options(
      Path state,
      StreamSelection streams,
      boolean once,
      boolean resnapshot,
      boolean mendsLosses,
      boolean forgetsUnreachable) {}

  private final ReplicationFile file;
  private final FileWording wording;
  private final Supplier<ReplicationFile> currentFile;
  private final Options options;
  private final PrintWriter out;
  private final HookRunner hooks;
  private ChangeCounts total = ChangeCounts.NONE;
  private boolean caughtUp;
  private boolean timedOut;
  private List<String> troubled = List.of();

  /** {@code currentFile} reads the file again, which may be edited while the run goes on. */
  public LocalRun(
      FileWording wording,
      Supplier<ReplicationFile> currentFile,
      Options options,
      PrintWriter out) {
    file = wording.file();
    this.wording = wording;
    this.currentFile = currentFile;
    this.options = options;
    this.out = out;
    hooks = new HookRunner(file, out);
  }

  /** Returns only if the run is to end and has not failed: whether every mirror is then right. */
  public boolean run() {
    return run(cluster -> {});
  }

  /** The same, with something to do on the cluster as soon as it has the file's connectors. */
  public boolean run(Consumer<ConnectCluster> first) {
    WorkerPreload.start();
    try (RunStateFolder state = new RunStateFolder(options.state())) {
      hooks.around(file.start(), "running", total);
      try {
        RunPlan plan = new RunPlan(wording, options);
        plan.chosen()
            .forEach(
                table -> hooks.ofTable(stream(table).pre(), table, "running", ChangeCounts.NONE));
        replicate(state, plan, first);
      } catch (RuntimeException failure) {
        hooks.afterFailure(file.end(), total);
        throw failure;
      }
      hooks.around(
          file.end(), !troubled.isEmpty() ? "error" : caughtUp ? "success" : "stopped", total);
      return caughtUp && troubled.isEmpty();
    }
  }

  /** The tables that had a fault when the run ended, and the sources that did not run. */
  public List<String> troubled() {
    return troubled;
  }

  private void replicate(RunStateFolder state, RunPlan plan, Consumer<ConnectCluster> first) {
    try (LocalWorker worker = new LocalWorker(state, file)) {
      out.printf("Starting. The log is in %s.%n", state.logs());
      ConnectCluster cluster = worker.cluster();
      Set<String> unremoved = removeStale(cluster);
      List<DeployedConnector> present = cluster.connectors();
      List<MirroredTable> inherited = cluster.mirrors(present, file);
      Set<String> captured =
          inherited.stream()
              .filter(mirror -> mirror.offset() != null)
              .map(MirroredTable::topic)
              .collect(Collectors.toSet());
      Map<String, Long> began = plan.markStart();
      List<ConnectorConfig> configs = plan.configs(present, captured);
      List<ConnectorConfig> late = plan.lateConfigs(present);
      tellOfSources(plan);
      CatchUpTracker catchUp = new CatchUpTracker(plan.chosen(), began, ledgers(plan));
      Set<String> names =
          Stream.concat(configs.stream(), late.stream())
              .map(ConnectorConfig::name)
              .collect(Collectors.toSet());
      FaultReader reader = new FaultReader(cluster, file, names::contains);
      try (RunMonitor monitor =
          new RunMonitor(reader, options, inherited, plan.refused(), wording, currentFile, out)) {
        configs.forEach(each -> start(options.once() ? each.committingAtOnce() : each, cluster));
        late.forEach(config -> startUnchecked(config, cluster));
        worker.listen();
        first.accept(cluster);
        follow(worker, monitor, catchUp, limit(plan));
        worker.stop();
        if (catchUp.isDone()) {
          FinalIndexes.build(file, plan);
        }
        List<MirroredTable> last =
            monitor.chosen(cluster.read(cluster.connectors(names::contains), file));
        see(last, catchUp);
        troubled =
            Stream.of(monitor.troubled(last), plan.passedOver().keySet(), unremoved)
                .flatMap(Collection::stream)
                .toList();
      }
      caughtUp = catchUp.isDone();
      report(plan, catchUp);
    }
  }

  private void tellOfSources(RunPlan plan) {
    plan.passedOver().values().forEach(out::println);
    if (!plan.refused().isEmpty()) {
      out.printf(
          "Going on without %s. Once the cause is gone, start the run again.%n",
          TableStatus.abridged(List.copyOf(plan.refused())));
    }
    RemovedShards removed = RemovedShards.of(file);
    if (!removed.isEmpty()) {
      out.printf(
          "The file no longer has the source %s. To keep or delete its rows, run %s%n",
          removed.names(), wording.command("release", null));
    }
  }

  private static void start(ConnectorConfig config, ConnectCluster cluster) {
    cluster.put(config);
    cluster.client().resume(config.name());
  }

  /** A source that has not answered may lack more than its database, such as its password. */
  private void startUnchecked(ConnectorConfig source, ConnectCluster cluster) {
    try {
      start(source, cluster);
    } catch (UserException | KafkaException refused) {
      out.printf(
          "Cannot run the source %s: %s%n",
          FileSources.nameOf(source), UserException.describe(refused));
    }
  }

  private void follow(
      LocalWorker worker, RunMonitor monitor, CatchUpTracker catchUp, Optional<Duration> limit) {
    long began = System.nanoTime();
    while (!monitor.isOver(catchUp)) {
      if (limit.filter(most -> System.nanoTime() - began > most.toNanos()).isPresent()) {
        timedOut = true;
        return;
      }
      List<MirroredTable> mirrors = monitor.next(catchUp, worker);
      see(mirrors, catchUp);
      monitor.showProgress(catchUp, mirrors);
    }
  }

  private void report(RunPlan plan, CatchUpTracker catchUp) {
    for (RunPlan.Table table : plan.chosen()) {
      String counts = CatchUpTracker.describe(catchUp.counts(table));
      out.printf(
          "%s -> %s: %s%n", wording.about(table.topic()).name(table.id()), table.mirror(), counts);
    }
    if (caughtUp) {
      out.printf("Caught up: %s.%n", CatchUpTracker.describe(total));
    } else if (timedOut) {
      out.println(
          "Stopped at run_max_duration, before catching up. The next run goes on from here.");
    } else {
      out.printf("Caught up, except for what is held: %s.%n", CatchUpTracker.describe(total));
    }
    if (!troubled.isEmpty()) {
      out.printf("Held or in trouble, for the causes above: %s.%n", String.join(", ", troubled));
    }
  }

  private void see(List<MirroredTable> mirrors, CatchUpTracker catchUp) {
    List<RunPlan.Table> arrived = catchUp.see(mirrors);
    total = catchUp.total();
    arrived.forEach(
        table -> hooks.ofTable(stream(table).post(), table, "success", catchUp.counts(table)));
  }

  /**
   * A connector that the file no longer has would keep its slot, or its triggers, for ever. Returns
   * those that stay.
   */
  private Set<String> removeStale(ConnectCluster cluster) {
    List<String> wanted = file.configs().stream().map(ConnectorConfig::name).toList();
    Map<String, String> unremoved =
        new ConnectorRemoval(file, cluster, options.forgetsUnreachable(), out)
            .remove(cluster.connectors(name -> !wanted.contains(name)));
    unremoved.values().forEach(out::println);
    return unremoved.keySet();
  }

  private List<LedgerSummary> ledgers(RunPlan plan) {
    List<LedgerSummary> entries = new ArrayList<>();
    for (ConnectorConfig config :
        file.configs().stream().filter(ConnectorConfig::isSink).toList()) {
      try (SinkInspector sink = new SinkInspector(file.resolve(config).settings())) {
        entries.addAll(sink.ledger(plan.chosen().stream().map(RunPlan.Table::id).toList()));
      }
    }
    return entries;
  }

  private Optional<Duration> limit(RunPlan plan) {
    return plan.chosen().stream()
        .flatMap(table -> stream(table).limit().stream())
        .min(Comparator.naturalOrder())
        .filter(unused -> options.once());
  }

  private StreamDefinition stream(RunPlan.Table table) {
    return file.streamOf(table.id()).orElseThrow();
  }
}
