package io.rowtide.console.mirror;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.sse.SseClient;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.console.access.AccessControl;
import io.rowtide.console.access.JsonMessages;
import io.rowtide.console.change.ClusterChanges;
import io.rowtide.console.change.SettingLabels;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.watch.ClusterWatcher;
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
import org.jspecify.annotations.Nullable;

/** The list, a mirror's page, and its actions. */
public final class MirrorRoutes implements AutoCloseable {
  record Listing(
      List<MirrorListItem> mirrors,
      List<UnregisteredPlace> unregistered,
      List<String> problems,
      @Nullable String outage,
      long readMs,
      long nowMs) {}

  /** What the user has typed, and whether they were told that it is its connector's last table. */
  record Confirmation(String typed, boolean isLast) {}

  /** Values by the keys of their settings. They are used once, and never kept. */
  record Secrets(Map<String, String> secrets) {
    @Override
    public String toString() {
      return secrets.keySet().toString();
    }
  }

  private final ClusterChanges changes;
  private final ClusterWatcher watcher;
  private final ConnectionRegistry connections;
  private final AccessControl access;
  private final MirrorActions actions;
  private final MirrorDeletion deletion;
  private final MirrorSettingsEditor editor;
  private final RemedyActions remedies;
  private final BackgroundVerifier verifier;
  private final BackgroundRewriter rewriter;

  public MirrorRoutes(
      ClusterChanges changes,
      ClusterWatcher watcher,
      ConnectionRegistry connections,
      AccessControl access) {
    this.changes = changes;
    this.watcher = watcher;
    this.connections = connections;
    this.access = access;
    actions = new MirrorActions(changes.cluster(), connections);
    deletion = new MirrorDeletion(changes, connections);
    editor = new MirrorSettingsEditor(changes, connections);
    verifier = new BackgroundVerifier(watcher);
    rewriter = new BackgroundRewriter(changes.cluster(), connections);
    remedies = new RemedyActions(changes, connections, deletion, rewriter);
  }

  public void addTo(RoutesConfig routes) {
    routes.get("/api/mirrors", context -> context.json(listing()));
    routes.get("/api/mirrors/{id}", context -> context.json(detail(watched(context))));
    routes.sse("/api/mirrors/{id}/tail", this::tail);
    routes.get(
        "/api/mirrors/{id}/versions", context -> context.json(versions(watched(context).mirror())));
    routes.get(
        "/api/mirrors/{id}/settings",
        context -> context.json(MirrorSettingsEditor.Form.of(watched(context).mirror())));
    routes.post("/api/mirrors/{id}/{action}", this::act);
  }

  private Listing listing() {
    ClusterWatcher.View view = watcher.view();
    Function<ConnectorConfig, String> places = MirrorListItem.places(connections);
    Function<MirroredTable, Optional<MirrorShard>> shards = MirrorShard.among(view);
    List<UnregisteredPlace> unregistered =
        UnregisteredPlace.among(
            view.connectors().stream().filter(DeployedConnector::isSink), connections);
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
        problems.stream().map(SettingLabels::reword).toList(),
        view.outage(),
        view.readMs(),
        System.currentTimeMillis());
  }

  private MirrorDetail detail(ClusterWatcher.WatchedMirror watched) {
    return MirrorDetail.of(watched, watcher.view(), connections, verifier, rewriter);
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
    if (mirror.ledgerProblem() != null) {
      throw new UserException("They are not known while the target cannot be read.");
    } else if (mirror.sink() == null || mirror.ledger() == null) {
      return List.of();
    }
    try (SinkInspector target =
        new SinkInspector(connections.resolve(mirror.sink().config()).settings())) {
      return target.versions(mirror.ledger());
    }
  }

  private void act(Context context) throws IOException {
    String id = context.pathParam("id");
    MirroredTable mirror = watched(context).mirror();
    String action = context.pathParam("action");
    AccessControl.auditAs(context, action, MirrorShard.nameOf(mirror));
    String outcome =
        switch (action) {
          case "pause" -> actions.pause(mirror);
          case "resume" -> actions.resume(mirror);
          case "drift" -> actions.checkDrift(mirror, secrets(context));
          case "verify" -> {
            verifier.start(id, actions.pair(mirror, secrets(context)), mirror.table());
            // The page shows how far it has come.
            yield "";
          }
          case "sync" -> change(id, actions::sync);
          case "release" -> change(id, actions::release);
          case "reread" -> changes.alone(view -> deletion.readAgain(view, id));
          case "remedy" -> remedy(context, id, mirror);
          case "login" -> {
            Map<String, String> login = secrets(context);
            yield change(id, now -> editor.saveLogin(now, login));
          }
          case "settings" -> {
            MirrorSettingsEditor.Edit edit =
                JsonMessages.body(context, MirrorSettingsEditor.Edit.class);
            yield change(id, now -> editor.save(now, edit));
          }
          case "resnapshot" -> {
            confirmation(context, mirror);
            boolean isWhole = "true".equals(context.queryParam("whole"));
            yield change(id, now -> actions.resnapshot(now, isWhole));
          }
          case "delete" -> {
            boolean isLast = confirmation(context, mirror).isLast();
            yield changes.alone(view -> deletion.delete(view, id, isLast));
          }
          default -> throw new NotFoundResponse("There is no such action.");
        };
    JsonMessages.answer(context, outcome);
  }

  private String change(String id, Function<MirroredTable, String> action) {
    return changes.alone(view -> action.apply(MirrorActions.mirror(view, id)));
  }

  private String remedy(Context context, String id, MirroredTable mirror) throws IOException {
    RemedyActions.Request request = JsonMessages.body(context, RemedyActions.Request.class);
    RemedyOffer offer = remedies.find(id, request);
    AccessControl.auditAs(context, "remedy: " + offer.summary(), MirrorShard.nameOf(mirror));
    return remedies.run(id, offer, request);
  }

  private static Confirmation confirmation(Context context, MirroredTable mirror)
      throws IOException {
    Confirmation confirmation = JsonMessages.body(context, Confirmation.class);
    MirrorActions.requireName(mirror, confirmation.typed());
    return confirmation;
  }

  private static Map<String, String> secrets(Context context) throws IOException {
    return JsonMessages.body(context, Secrets.class).secrets();
  }

  private ClusterWatcher.WatchedMirror watched(Context context) {
    return Optional.ofNullable(watcher.view().mirrors().get(context.pathParam("id")))
        .orElseThrow(() -> new NotFoundResponse("The cluster has no such mirror."));
  }

  @Override
  public void close() {
    verifier.close();
    rewriter.close();
  }
}
