package io.rowtide.console.connection;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.console.access.AccessControl;
import io.rowtide.console.access.JsonMessages;
import io.rowtide.console.change.ClusterChanges;
import io.rowtide.console.watch.ClusterWatcher;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Edits a connection, and hands the change on to the connectors that use it. */
public record ConnectionEditRoutes(
    ConnectionRegistry connections, ClusterChanges changes, ClusterWatcher watcher) {
  /** The connection {@code name} as it is to be. */
  record DatabaseForm(
      String name, RegisteredConnection edited, boolean hasNoPassword, boolean changesConnectors) {}

  record LakeForm(String name, RegisteredLake edited, boolean changesConnectors) {}

  public void addTo(RoutesConfig routes) {
    routes.get(
        "/api/connections/users",
        context -> {
          ConsoleConnection connection =
              connections.named(String.valueOf(context.queryParam("name")));
          context.json(
              users(connection, watcher.view()).stream().map(DeployedConnector::name).toList());
        });
    routes.post("/api/connections/edit", this::editDatabase);
    routes.post("/api/lakes/edit", this::editLake);
  }

  private void editDatabase(Context context) throws IOException {
    DatabaseForm form = JsonMessages.body(context, DatabaseForm.class);
    AccessControl.auditAs(context, "edit connection", form.name());
    ConnectionEdit edit =
        DatabaseEdit.typed(connections.get(form.name()), form.edited(), form.hasNoPassword());
    JsonMessages.answer(context, save(edit, form.changesConnectors()));
  }

  private void editLake(Context context) throws IOException {
    LakeForm form = JsonMessages.body(context, LakeForm.class);
    AccessControl.auditAs(context, "edit connection", form.name());
    if (!(connections.named(form.name()) instanceof RegisteredLake lake)) {
      throw new UserException("%s is a database, and no lake.".formatted(form.name()));
    }
    JsonMessages.answer(
        context, save(LakeEdit.typed(lake, form.edited()), form.changesConnectors()));
  }

  /** A login that does not work replaces none that may. */
  private String save(ConnectionEdit edit, boolean changesConnectors) {
    if (!edit.before().name().equalsIgnoreCase(edit.after().name())) {
      connections.requireFree(edit.after().name());
    }
    if (!edit.after().forConsole().equals(edit.before().forConsole())) {
      edit.after().test();
    }
    if (!changesConnectors) {
      connections.replace(edit.before(), edit.after());
      return "Saved.";
    }
    return changes.alone(view -> saveAndHandOn(edit, users(edit.before(), view)));
  }

  private String saveAndHandOn(ConnectionEdit edit, List<DeployedConnector> users) {
    Map<DeployedConnector, ConnectorConfig> changed = new LinkedHashMap<>();
    List<String> restarted = new ArrayList<>();
    List<String> untouched = new ArrayList<>();
    for (DeployedConnector user : users) {
      ConnectorConfig next = edit.applyTo(user.config());
      if (!next.equals(user.config())) {
        changed.put(user, next);
      } else {
        (edit.changesProvidedSecretOf(user.config()) ? restarted : untouched).add(user.name());
      }
    }
    changes.put(changed);
    connections.replace(edit.before(), edit.after());
    // A connector looks its references up when it starts.
    restarted.forEach(changes.cluster().client()::restart);
    return "Saved."
        + sentence(" Changed %s.", changed.keySet().stream().map(DeployedConnector::name).toList())
        + sentence(
            " Restarted %s, whose secret comes from a config provider. Change it there too, if you have not.",
            restarted)
        + sentence(" Left %s unchanged, as already right or with a login of its own.", untouched);
  }

  private static String sentence(String pattern, List<String> names) {
    return names.isEmpty() ? "" : pattern.replace("%s", String.join(", ", names));
  }

  private List<DeployedConnector> users(ConsoleConnection connection, ClusterWatcher.View view) {
    return view.connectors().stream()
        .filter(
            each ->
                connections.of(each.config()).filter(connection::equals).isPresent()
                    || (connection instanceof RegisteredLake lake && lake.isReadBy(each.config())))
        .toList();
  }
}
