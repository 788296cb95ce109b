package io.rowtide.cli.command;

import io.rowtide.cli.replication.FileSources;
import io.rowtide.cli.replication.RemovedShards;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.status.ConnectorNotes;
import io.rowtide.cli.wording.FileWording;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.admin.SourceRequest;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.preview.LocalValidation;
import io.rowtide.cluster.preview.SelfMirroringCheck;
import io.rowtide.cluster.rest.ConnectorStatus;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.LedgerAccess;
import io.rowtide.core.fault.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Makes a cluster's connectors those of a file. */
@Command(name = "apply", description = "Creates or updates a file's connectors on a cluster.")
public final class ApplyCommand extends FileCommand {
  @Mixin private ConnectOptions connect = new ConnectOptions();
  @Mixin private ConfirmationOption confirmation = new ConfirmationOption();

  @Option(
      names = "--inline-secrets",
      description =
          "Send passwords as they are. Connect stores them, and shows them to its API's users.")
  private boolean inline;

  @Mixin private RemovedRowsOption removedRows = new RemovedRowsOption();

  @Mixin private ForgetOption forget = new ForgetOption();

  @Override
  int run(ReplicationFile file) {
    ConnectCluster cluster = connect.require(terminal());
    AppliedReplication applied = AppliedReplication.of(file, cluster);
    List<ConnectorConfig> wanted = wanted(applied);
    ApplyChecks checks = ApplyChecks.of(cluster, wanted, applied.connectors());
    ReplicationFile checked = file.skipping(name -> !checks.passed().contains(name));
    checked.requireValid(
        reworded(checks.ofFile(), checked),
        source -> cluster.client().validate(forWorkers(file, source).settings()));
    reached(checked).ifPresent(SelfMirroringCheck::refuse);
    List<String> undone = new ArrayList<>(checks.ofSources());
    RemovedShards removed = removedShards(file, undone::add);
    boolean deletesRows = !removed.isEmpty() && removedRows.deletes(terminal(), removed);

    List<String> unremoved = removeStale(applied, wanted, checks);
    undone.addAll(unremoved);
    wanted.forEach(config -> put(config, applied, checks));
    stopWatchingUnchosen(checked, applied);
    if (!removed.isEmpty() && unremoved.isEmpty()) {
      releaseOnceUnread(removed, deletesRows, AppliedReplication.of(file, cluster));
    }
    undone.forEach(terminal().err()::println);
    return undone.isEmpty() ? OK : NOT_EQUAL;
  }

  private List<ConnectorConfig> wanted(AppliedReplication applied) {
    List<DeployedConnector> present = applied.connectors();
    return applied.file().configsAfter(present).stream()
        .map(config -> SourceRequest.carryOver(forWorkers(applied.file(), config), present))
        .map(applied.cluster()::withoutLapsedRequests)
        .toList();
  }

  /** Returns why some of the connectors that the file no longer has are still there. */
  private List<String> removeStale(
      AppliedReplication applied, List<ConnectorConfig> wanted, ApplyChecks checks) {
    AppliedReplication stale =
        applied
            .only(old -> wanted.stream().noneMatch(config -> config.name().equals(old.name())))
            // A refused source keeps what it has, until its replacement can be made.
            .only(
                old ->
                    !checks.refuses(old.config())
                        && !(old.isSink() && !checks.refused().isEmpty()));
    if (stale.connectors().isEmpty()) {
      return List.of();
    }
    confirmation.require(
        terminal(),
        "The file no longer has %s. This removes them, with their slots and triggers."
            .formatted(stale.names()));
    return stale.remove(forget.isGiven(), out());
  }

  private void put(ConnectorConfig config, AppliedReplication applied, ApplyChecks checks) {
    ConnectCluster cluster = applied.cluster();
    List<DeployedConnector> present = applied.connectors();
    Optional<ConnectorConfig> old = DeployedConnector.configOf(config.name(), present);
    boolean hidesOtherwise = old.isPresent() && !ConnectorNotes.mirrorsAlike(config, old.get());
    if (old.equals(Optional.of(config))) {
      out().println(config.name() + ": unchanged");
    } else if (checks.refuses(config)) {
      out().println(config.name() + ": not applied");
      if (hidesOtherwise) {
        cluster.stop(List.of(config.name()));
        out().println(config.name() + ": stopped, until it has the file's tables and masks");
      }
    } else {
      cluster.put(config);
      if (hidesOtherwise && !FileSources.nameOf(config).isEmpty() && isStopped(config, present)) {
        cluster.client().resume(config.name());
      }
      out().println(config.name() + (old.isEmpty() ? ": created" : ": updated"));
    }
  }

  private void stopWatchingUnchosen(ReplicationFile checked, AppliedReplication before) {
    for (ConnectorPair pair : checked.pairs()) {
      if (DeployedConnector.configOf(pair.source().name(), before.connectors())
          .filter(old -> !choosesAlike(old, pair.source()))
          .isPresent()) {
        LedgerAccess.stopWatchingUnchosen(pair, before.file()).ifPresent(out()::println);
      }
    }
  }

  private static boolean isStopped(ConnectorConfig config, List<DeployedConnector> present) {
    return present.stream()
        .anyMatch(
            each ->
                each.name().equals(config.name())
                    && each.status().is(ConnectorStatus.State.STOPPED));
  }

  /** Only the ledger shows them, and the connectors can be applied without it. */
  private static RemovedShards removedShards(ReplicationFile file, Consumer<String> undone) {
    try {
      return RemovedShards.of(file);
    } catch (UserException | KafkaException unreadable) {
      undone.accept(
          "Cannot tell whether a removed source has left rows, so none were deleted or released. %s%nRun apply again, or rowtide release, once the target can be read from here."
              .formatted(unreadable.getMessage()));
      return RemovedShards.NONE;
    }
  }

  /** A task with the old config could else write their rows again. */
  private void releaseOnceUnread(
      RemovedShards removed, boolean deletesRows, AppliedReplication applied) {
    List<String> sinks =
        applied.only(each -> each.isSink() && !each.isHalted()).connectors().stream()
            .map(DeployedConnector::name)
            .toList();
    try {
      applied.cluster().stop(sinks);
      removed.release(deletesRows, out());
    } finally {
      sinks.forEach(applied.cluster().client()::resume);
    }
  }

  /**
   * The workers answer in Connect's words. The same checks, made here, give the faults behind
   * those.
   */
  private List<String> reworded(List<String> problems, ReplicationFile file) {
    if (problems.isEmpty()) {
      return problems;
    }
    List<Fault> faults =
        reached(file).orElse(List.of()).stream()
            .flatMap(pair -> pair.both().stream())
            .flatMap(config -> LocalValidation.of(config).faults().stream())
            .toList();
    FileWording wording = new FileWording(file, path, connect.typed(), FileWording.Stage.CHECK);
    return problems.stream().map(problem -> wording.reword(problem, faults)).toList();
  }

  private static boolean choosesAlike(ConnectorConfig one, ConnectorConfig other) {
    return Stream.of(ConnectorConfig.TABLES, ConnectorConfig.EXCLUDE)
        .allMatch(key -> one.get(key).equals(other.get(key)));
  }

  /** Empty if only the workers have the passwords. */
  private static Optional<List<ConnectorPair>> reached(ReplicationFile file) {
    try {
      return Optional.of(file.resolvedPairs());
    } catch (UserException unknownSecret) {
      return Optional.empty();
    }
  }

  private ConnectorConfig forWorkers(ReplicationFile file, ConnectorConfig config) {
    List<String> hidden = file.secrets().hiddenIn(config);
    if (!hidden.isEmpty() && !inline) {
      throw new UserException(
          "%s of %s holds a secret, which Connect would store and show. Refer to one that the workers have, as in %s. Or add --inline-secrets."
              .formatted(
                  hidden.get(0),
                  config.name(),
                  config.isLake()
                      ? "target: {..., secret_access_key: \"${env:LAKE_SECRET}\"}"
                      : "source: {url: ..., user: ..., password: \"${env:SHOP_PASSWORD}\"}"));
    }
    return file.secrets().inline(config);
  }
}
