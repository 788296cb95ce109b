package io.rowtide.console.mirror;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.remedy.RecordedFault;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.TableSchedule;
import io.rowtide.console.change.SettingLabels;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.connection.ConsoleConnection;
import io.rowtide.console.connection.ExtractLogin;
import io.rowtide.console.watch.ClusterWatcher;
import io.rowtide.console.watch.MirrorHistory;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A mirror's page.
 *
 * @param reason its trouble, if no fault tells of that
 * @param formerSinks those that have stopped reading its topic, if none reads it
 * @param schemaVersion null while the ledger cannot be read
 */
record MirrorDetail(
    MirrorListItem item,
    List<ShownFault> faults,
    @Nullable String reason,
    @Nullable String ledgerProblem,
    List<UnregisteredPlace> unregistered,
    List<String> formerSinks,
    TableSchedule schedule,
    Ends ends,
    boolean halted,
    boolean held,
    @Nullable Integer schemaVersion,
    List<String> connectors,
    ActionImpact impact,
    List<MirrorHistory.Sample> samples,
    List<MirrorHistory.Run> runs,
    List<MirrorHistory.Activity> tail,
    BackgroundVerifier.@Nullable Shown verification,
    BackgroundRewriter.@Nullable Rewrite rewrite,
    @Nullable String outage,
    long nowMs) {

  /**
   * What the page's actions need to know of its source and its sink.
   *
   * @param sourceConnection a name, as is the sink's; empty if none is registered
   * @param login the fields of the login of a source of files or of an API
   * @param secrets those of them that must be typed before the console can read that source
   */
  record Ends(
      boolean hasSource,
      boolean hasSink,
      boolean polled,
      String sourceConnection,
      String sinkConnection,
      List<Field> login,
      List<Field> secrets) {}

  /** A setting's key, and its label. */
  record Field(String key, String label) {}

  static MirrorDetail of(
      ClusterWatcher.WatchedMirror watched,
      ClusterWatcher.View view,
      ConnectionRegistry connections,
      BackgroundVerifier verifier,
      BackgroundRewriter rewriter) {
    MirroredTable mirror = watched.mirror();
    MirrorHistory history = watched.history();
    List<RecordedFault> faults = RemedyOffer.faultsOf(mirror);
    return new MirrorDetail(
        MirrorListItem.of(watched, MirrorListItem.places(connections), MirrorShard.among(view)),
        faults.stream().map(ShownFault::of).toList(),
        reason(mirror).orElse(null),
        mirror.ledgerProblem(),
        UnregisteredPlace.among(mirror.connectors(), connections),
        MirrorDeletion.formerSinks(view, mirror).stream().map(DeployedConnector::name).toList(),
        TableSchedule.of(mirror),
        ends(mirror, connections),
        mirror.connectors().anyMatch(each -> each.isHalted() || each.failure().isPresent()),
        mirror.isHeld(),
        schemaVersion(mirror),
        mirror.connectors().map(DeployedConnector::name).toList(),
        ActionImpact.of(mirror, view.besides(mirror)),
        history.samples(),
        history.runs(),
        history.tail(),
        verifier.shown(watched.id(), mirror),
        rewriter.rewrite(watched.id(), mirror),
        view.outage(),
        System.currentTimeMillis());
  }

  /** A task that a fault has failed has that fault's words in its trace. */
  private static Optional<String> reason(MirroredTable mirror) {
    return ConsoleWording.EXPLAINER
        .reason(mirror)
        .filter(
            reason ->
                mirror.faults().stream()
                    .noneMatch(fault -> reason.contains(SettingLabels.reword(fault.cause()))));
  }

  private static @Nullable Integer schemaVersion(MirroredTable mirror) {
    if (mirror.ledgerFailure() != null) {
      return null;
    }
    return mirror.ledger() == null ? 0 : mirror.ledger().schemaVersion();
  }

  private static Ends ends(MirroredTable mirror, ConnectionRegistry connections) {
    Optional<ConnectorConfig> source =
        Optional.ofNullable(mirror.source()).map(DeployedConnector::config);
    Optional<ConnectorConfig> sink =
        Optional.ofNullable(mirror.sink()).map(DeployedConnector::config);
    Function<ConnectorConfig, String> connection =
        config -> connections.of(config).map(ConsoleConnection::name).orElse("");
    return new Ends(
        source.isPresent(),
        sink.isPresent(),
        source.filter(ConnectorConfig::isPolled).isPresent(),
        source.map(connection).orElse(""),
        sink.map(connection).orElse(""),
        fields(source.map(ExtractLogin::keys)),
        fields(source.map(ExtractLogin::references)));
  }

  private static List<Field> fields(Optional<List<String>> keys) {
    return keys.orElse(List.of()).stream()
        .map(key -> new Field(key, SettingLabels.of(key)))
        .toList();
  }
}
