package io.rowtide.console.setup;

import static io.rowtide.console.access.JsonMessages.answer;
import static io.rowtide.console.access.JsonMessages.body;
import static io.rowtide.console.access.JsonMessages.nameIn;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.console.access.AccessControl;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.connection.ConsoleConnection;
import io.rowtide.console.connection.RegisteredConnection;
import io.rowtide.console.connection.RegisteredLake;
import java.io.IOException;

/** Connections, and the wizard. */
public final class SetupRoutes {

  private final ConnectionRegistry connections;
  private final WizardRoutes wizard;

  public SetupRoutes(ConnectCluster cluster, ConnectionRegistry connections) {
    this.connections = connections;
    wizard = new WizardRoutes(cluster, connections);
  }

  public void addTo(RoutesConfig routes) {
    routes.get(
        "/api/connections",
        context ->
            context.json(connections.all().stream().map(RegisteredConnection::shown).toList()));
    routes.post(
        "/api/connections/try",
        context -> answer(context, body(context, RegisteredConnection.class).checked().test()));
    routes.post(
        "/api/connections/test",
        context -> answer(context, connections.named(nameIn(context)).test()));
    routes.post(
        "/api/connections/save",
        context -> save(context, body(context, RegisteredConnection.class).checked()));
    routes.get(
        "/api/lakes",
        context -> context.json(connections.lakes().stream().map(RegisteredLake::shown).toList()));
    routes.post(
        "/api/lakes/try",
        context -> answer(context, body(context, RegisteredLake.class).checked().test()));
    routes.post(
        "/api/lakes/save", context -> save(context, body(context, RegisteredLake.class).checked()));
    routes.post("/api/connections/remove", this::remove);
    wizard.addTo(routes);
  }

  private void save(Context context, ConsoleConnection connection) {
    AccessControl.auditAs(context, "save connection", connection.name());
    connections.put(connection);
    answer(context, "Saved.");
  }

  private void remove(Context context) throws IOException {
    AccessControl.auditAs(context, "remove connection", nameIn(context));
    connections.remove(nameIn(context));
    answer(context, "Removed. The mirrors go on.");
  }
}
