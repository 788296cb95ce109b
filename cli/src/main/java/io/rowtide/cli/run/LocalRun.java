package io.rowtide.cli.run;

import io.rowtide.cli.ProgressLine;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.replication.StreamDefinition;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.ChangeCounts;
import io.rowtide.sink.ledger.LedgerSummary;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One run of a replication file. */
public final class LocalRun {
  /**
   * How to run.
   *
   * @param once ends when every mirror has what its source had at the start
   * @param resnapshot reads the chosen tables again
   */
  public record Options(Path state, StreamSelection streams, boolean once, boolean resnapshot) {}

  private static final Duration CATCHING_UP = Duration.ofMillis(400);
  private static final Duration FOLLOWING = Duration.ofSeconds(2);
  private static final Duration TRIM_INTERVAL = Duration.ofMinutes(1);

  /** A sink keeps the command out of a DuckDB file for as long as it is busy. */
  private static final Duration LONGEST_UNREADABLE = Duration.ofHours(12);

  private final ReplicationFile file;
  private final Options options;
  private final PrintWriter out;
  private final HookRunner hooks;
  private ChangeCounts total = ChangeCounts.NONE;
  private boolean caughtUp;
  private List<String> troubles = List.of();

  public LocalRun(ReplicationFile file, Options options, PrintWriter out) {
    this.file = file;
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
    try (RunStateFolder state = new RunStateFolder(options.state())) {
      hooks.around(file.start(), "running", total);
      try {
        RunPlan plan = new RunPlan(file, options);
        plan.chosen()
            .forEach(
                table -> hooks.ofTable(stream(table).pre(), table, "running", ChangeCounts.NONE));
        replicate(state, plan, first);
      } catch (RuntimeException failure) {
        hooks.afterFailure(file.end(), total);
        throw failure;
      }
      hooks.around(file.end(), caughtUp ? "success" : "stopped", total);
      return caughtUp && troubles.isEmpty();
    }
  }

  private void replicate(RunStateFolder state, RunPlan plan, Consumer<ConnectCluster> first) {
    out.printf("Starting Kafka and a worker. Their logs are in %s.%n", state.logs());
    try (LocalCluster local = new LocalCluster(state)) {
      ConnectCluster cluster = local.start(file);
      removeStale(cluster);
      List<DeployedConnector> present = cluster.connectors();
      Set<String> captured =
          cluster.mirrors(present, file).stream()
              .filter(mirror -> mirror.offset() != null)
              .map(MirroredTable::topic)
              .collect(Collectors.toSet());
      List<ConnectorConfig> configs = plan.configs(present, captured);
      CatchUpTracker catchUp = new CatchUpTracker(plan.chosen(), plan.markStart(), ledgers(plan));
      for (ConnectorConfig config : configs) {
        cluster.put(local.forWorker(config, file.secrets()));
        cluster.client().resume(config.name());
      }
      first.accept(cluster);
      List<String> names = configs.stream().map(ConnectorConfig::name).toList();
      List<String> sinks =
          configs.stream().filter(ConnectorConfig::isSink).map(ConnectorConfig::name).toList();
      follow(cluster, names, catchUp, limit(plan), () -> local.trim(sinks));
      local.stopConnectors();
      local.trim(sinks);
      List<MirroredTable> mirrors = cluster.mirrors(cluster.connectors(names::contains), file);
      see(mirrors, catchUp);
      troubles =
          mirrors.stream()
              .filter(mirror -> options.streams().test(mirror.table()))
              .filter(mirror -> mirror.state().compareTo(MirroredTable.State.ORPHANED) <= 0)
              .map(mirror -> mirror.table() + ": " + mirror.reason().orElse(""))
              .toList();
      caughtUp = catchUp.isDone();
      for (RunPlan.Table table : plan.chosen()) {
        String counts = CatchUpTracker.describe(catchUp.counts(table));
        out.printf("%s -> %s: %s%n", table.id(), table.mirror(), counts);
      }
      out.println(
          catchUp.isDone()
              ? "Caught up: " + CatchUpTracker.describe(total) + "."
              : "Stopped at run_max_duration, before catching up. The next run goes on from here.");
      troubles.forEach(out::println);
    }
  }

  private void follow(
      ConnectCluster cluster,
      List<String> names,
      CatchUpTracker catchUp,
      Optional<Duration> limit,
      Runnable trim) {
    long began = System.nanoTime();
    long trimmed = began;
    long read = began;

    try (ProgressLine progress = new ProgressLine(out)) {
      while (!(options.once() && catchUp.isDone())
          && limit.filter(most -> System.nanoTime() - began > most.toNanos()).isEmpty()) {
        LockSupport.parkNanos((catchUp.isDone() ? FOLLOWING : CATCHING_UP).toNanos());
        List<DeployedConnector> connectors = cluster.connectors(names::contains);
        List<MirroredTable> mirrors = cluster.mirrors(connectors, file);
        requireNoFailure(connectors);
        see(mirrors, catchUp);
        Optional<String> unread =
            mirrors.stream().map(MirroredTable::ledgerProblem).filter(Objects::nonNull).findAny();
        read = unread.isEmpty() ? System.nanoTime() : read;
        Duration unreadable = Duration.ofNanos(System.nanoTime() - read);
        if (options.once() && unreadable.compareTo(LONGEST_UNREADABLE) > 0) {
          throw new UserException(unread.orElseThrow());
        }
        progress.show(
            catchUp.progress()
                + unread
                    .filter(why -> unreadable.compareTo(TRIM_INTERVAL) > 0)
                    .map(". "::concat)
                    .orElse(""));
        if (System.nanoTime() - trimmed > TRIM_INTERVAL.toNanos()) {
          trim.run();
          trimmed = System.nanoTime();
        }
      }
    }
  }

  private void see(List<MirroredTable> mirrors, CatchUpTracker catchUp) {
    List<RunPlan.Table> arrived = catchUp.see(mirrors);
    total = catchUp.total();
    arrived.forEach(
        table -> hooks.ofTable(stream(table).post(), table, "success", catchUp.counts(table)));
  }

  private static void requireNoFailure(List<DeployedConnector> connectors) {
    List<String> failures =
        connectors.stream().flatMap(connector -> connector.failure().stream()).toList();
    if (!failures.isEmpty()) {
      throw new UserException(
          String.join("\n", failures) + "\nHere, a task restarts when you run the command again.");
    }
  }

  /** A connector that the file no longer has would keep its slot, or its triggers, for ever. */
  private void removeStale(ConnectCluster cluster) {
    List<String> wanted = file.configs().stream().map(ConnectorConfig::name).toList();
    for (DeployedConnector stale : cluster.connectors(name -> !wanted.contains(name))) {

      cluster
          .remove(stale.config(), file)
          .forEach(removed -> out.printf("Removed %s, which no stream uses any more.%n", removed));
    }
  }

  private List<LedgerSummary> ledgers(RunPlan plan) {
    List<LedgerSummary> entries = new ArrayList<>();
    for (ConnectorPair pair : file.pairs()) {
      try (SinkInspector sink = new SinkInspector(file.resolve(pair.sink()).settings())) {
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
