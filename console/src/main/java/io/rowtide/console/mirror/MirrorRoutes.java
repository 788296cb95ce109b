package io.rowtide.console.mirror;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.sse.SseClient;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.TableSchedule;
import io.rowtide.console.access.AccessControl;
import io.rowtide.console.access.JsonMessages;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.connection.RegisteredLake;
import io.rowtide.console.watch.ClusterWatcher;
import io.rowtide.console.watch.MirrorHistory;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.SchemaColumn;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The list, a mirror's page, and its actions. */
public final class MirrorRoutes implements AutoCloseable {
  /** A database that some connector has, and the console has not. A lake has settings instead. */
  record Unregistered(String place, String url, String user, String settings) {}

  record Listing(
      List<MirrorListItem> mirrors,
      List<Unregistered> unregistered,
      List<String> problems,
      @Nullable String outage,
      long readMs,
      long nowMs) {}

  record Detail(
      MirrorListItem item,
      @Nullable String reason,
      @Nullable String warning,
      @Nullable String ledgerProblem,
      List<Unregistered> unregistered,
      TableSchedule schedule,
      boolean polled,
      boolean halted,
      boolean held,
      int schemaVersion,
      List<String> connectors,
      ActionImpact impact,
      List<MirrorHistory.Sample> samples,
      List<MirrorHistory.Run> runs,
      List<MirrorHistory.Activity> tail,
      BackgroundVerifier.@Nullable Verification verification,
      @Nullable String outage,
      long nowMs) {}

  /** What the user has typed, and whether they were told that it is its connector's last table. */
  record Confirmation(String typed, boolean isLast) {}

  private final ClusterWatcher watcher;
  private final MirrorActions actions;

  private final BackgroundVerifier verifier;
  private final ConnectionRegistry connections;
  private final AccessControl access;

  public MirrorRoutes(
      ConnectCluster cluster,
      ClusterWatcher watcher,
      ConnectionRegistry connections,
      AccessControl access) {
    this.watcher = watcher;

    this.connections = connections;
    this.access = access;
    actions = new MirrorActions(cluster, connections, watcher);
    verifier = new BackgroundVerifier(watcher);
  }

  public void addTo(RoutesConfig routes) {
    routes.get("/api/mirrors", context -> context.json(listing()));
    routes.get("/api/mirrors/{id}", context -> context.json(detail(watched(context))));
    routes.sse("/api/mirrors/{id}/tail", this::tail);
    routes.get(
        "/api/mirrors/{id}/versions", context -> context.json(versions(watched(context).mirror())));
    routes.post("/api/mirrors/{id}/{action}", this::act);
  }

  private Listing listing() {
    ClusterWatcher.View view = watcher.view();
    Function<ConnectorConfig, String> places = MirrorListItem.places(connections);
    Function<MirroredTable, Optional<MirrorShard>> shards = shards(view);
    List<Unregistered> unregistered =
        unregistered(view.connectors().stream().filter(DeployedConnector::isSink));
    Set<String> problems = new LinkedHashSet<>(view.problems());
    Set<String> shown = new HashSet<>();
    for (ClusterWatcher.WatchedMirror each : view.mirrors().values()) {
      MirroredTable mirror = each.mirror();
      if (mirror.sink() != null
          && shown.add(mirror.sink().name())
          && mirror.ledgerProblem() != null
          && connections.of(mirror.sink().config()).isPresent()) {
        problems.add(places.apply(mirror.sink().config()) + ": " + mirror.ledgerProblem());
      }
    }
    return new Listing(
        view.mirrors().values().stream()
            .map(each -> MirrorListItem.of(each, places, shards))
            .toList(),
        unregistered,
        List.copyOf(problems),
        view.outage(),
        view.readMs(),
        System.currentTimeMillis());
  }

  private static Function<MirroredTable, Optional<MirrorShard>> shards(ClusterWatcher.View view) {
    return MirrorShard.among(
        view.mirrors().values().stream().map(ClusterWatcher.WatchedMirror::mirror).toList());
  }

  private Detail detail(ClusterWatcher.WatchedMirror watched) {
    MirroredTable mirror = watched.mirror();
    MirrorHistory history = watched.history();
    return new Detail(
        MirrorListItem.of(watched, MirrorListItem.places(connections), shards(watcher.view())),
        ConsoleWording.EXPLAINER.reason(mirror).orElse(null),
        ConsoleWording.EXPLAINER.warning(mirror).orElse(null),
        mirror.ledgerProblem(),
        unregistered(mirror.connectors()),
        TableSchedule.of(mirror),
        mirror.source() != null && mirror.source().config().isPolled(),
        mirror.connectors().anyMatch(each -> each.isHalted() || each.failure().isPresent()),
        mirror.isHeld(),
        mirror.ledger() == null ? 0 : mirror.ledger().schemaVersion(),
        mirror.connectors().map(DeployedConnector::name).toList(),
        ActionImpact.of(mirror, watcher.view().besides(mirror)),
        history.samples(),
        history.runs(),
        history.tail(),
        verifier.verification(watched.id()),
        watcher.view().outage(),
        System.currentTimeMillis());
  }

  /** Each client has its own thread, so that one which stops reading holds up nobody else. */
  private void tail(SseClient client) {
    Semaphore news = new Semaphore(1);
    Runnable listener = news::release;
    watcher.listeners().add(listener);
    try {
      while (!client.terminated() && access.userOf(client.ctx()).isPresent()) {
        news.tryAcquire(5, TimeUnit.SECONDS);
        news.drainPermits();
        ClusterWatcher.WatchedMirror watched =
            watcher.view().mirrors().get(client.ctx().pathParam("id"));
        client.sendEvent(
            watched == null ? "gone" : "detail", watched == null ? Map.of() : detail(watched));
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    } finally {
      watcher.listeners().remove(listener);
    }
  }

  private List<List<SchemaColumn>> versions(MirroredTable mirror) {
    if (mirror.sink() == null || mirror.ledger() == null) {
      return List.of();
    }
    try (SinkInspector target =
        new SinkInspector(connections.resolve(mirror.sink().config()).settings())) {
      return target.versions(mirror.ledger());
    }
  }

  private void act(Context context) throws IOException {
    ClusterWatcher.WatchedMirror watched = watched(context);
    MirroredTable mirror = watched.mirror();
    String action = context.pathParam("action");
    AccessControl.auditAs(context, action, MirrorShard.nameOf(mirror));
    if (Set.of("resnapshot", "delete").contains(action)) {
      requireName(mirror, JsonMessages.body(context, Confirmation.class).typed().strip());
    }
    String outcome =
        switch (action) {
          case "sync" -> actions.sync(mirror);
          case "pause" -> actions.pause(mirror);
          case "resume" -> actions.resume(mirror);
          case "release" -> actions.release(mirror);
          case "drift" -> actions.checkDrift(mirror);
          case "verify" -> verifier.start(watched.id(), actions.pair(mirror), mirror.table());
          case "resnapshot" ->
              actions.resnapshot(mirror, "true".equals(context.queryParam("whole")));
          case "delete" ->
              actions.delete(mirror, JsonMessages.body(context, Confirmation.class).isLast());
          default -> throw new NotFoundResponse("There is no such action.");
        };
    JsonMessages.answer(context, outcome);
  }

  /** The shards of a mirror may all have one table's name. */
  private static void requireName(MirroredTable mirror, String typed) {
    Optional<String> shard = MirrorShard.valueOf(mirror);
    if (shard.isPresent() && !typed.equals(shard.get().strip())) {
      throw new UserException("Type the shard's name, %s, to go on.".formatted(shard.get()));
    } else if (shard.isEmpty()
        && !typed.equals(mirror.table().name().strip())
        && !typed.equals(mirror.table().toString().strip())) {
      throw new UserException("Type the table's name, %s, to go on.".formatted(mirror.table()));
    }
  }

  private List<Unregistered> unregistered(Stream<DeployedConnector> connectors) {
    return connectors
        .map(DeployedConnector::config)
        .filter(config -> connections.of(config).isEmpty())
        .map(
            config ->
                new Unregistered(
                    config.place(),
                    config.bareUrl(),
                    config.get(ConnectorConfig.USER),
                    RegisteredLake.lines(config.settings())))
        .distinct()
        .toList();
  }

  private ClusterWatcher.WatchedMirror watched(Context context) {
    return Optional.ofNullable(watcher.view().mirrors().get(context.pathParam("id")))
        .orElseThrow(() -> new NotFoundResponse("The cluster has no such mirror."));
  }

  @Override
  public void close() {
    verifier.close();
  }
}
