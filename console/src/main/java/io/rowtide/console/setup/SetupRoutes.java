package io.rowtide.console.setup;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.console.access.AccessControl;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.connection.RegisteredConnection;
import java.io.IOException;
import java.util.Map;

/** Connections, and the wizard. */
public final class SetupRoutes {
  record Named(String name) {}

  private final ConnectionRegistry connections;
  private final SetupWizard wizard;

  public SetupRoutes(ConnectCluster cluster, ConnectionRegistry connections) {
    this.connections = connections;
    wizard = new SetupWizard(cluster, connections);
  }

  public void addTo(RoutesConfig routes) {
    routes.get(
        "/api/connections",
        context ->
            context.json(connections.all().stream().map(RegisteredConnection::shown).toList()));
    routes.post(
        "/api/connections/try",
        context ->
            answer(
                context, AccessControl.body(context, RegisteredConnection.class).checked().test()));
    routes.post(
        "/api/connections/test", context -> answer(context, connections.get(name(context)).test()));
    routes.post("/api/connections/save", this::save);
    routes.post("/api/connections/remove", this::remove);
    routes.post("/api/wizard/tables", context -> context.json(wizard.tables(name(context))));
    routes.post(
        "/api/wizard/strategies",
        context -> context.json(wizard.strategies(AccessControl.body(context, WizardForm.class))));
    routes.post(
        "/api/wizard/preview",
        context -> context.json(wizard.preview(AccessControl.body(context, WizardForm.class))));
    routes.post("/api/wizard/create", this::create);
  }

  private void save(Context context) throws IOException {
    RegisteredConnection connection =
        AccessControl.body(context, RegisteredConnection.class).checked();
    AccessControl.name(context, "save connection", connection.name());
    connections.put(connection);
    answer(context, "Saved.");
  }

  private void remove(Context context) throws IOException {
    AccessControl.name(context, "remove connection", name(context));
    connections.remove(name(context));
    answer(context, "Removed. The mirrors go on.");
  }

  private void create(Context context) throws IOException {
    WizardForm form = AccessControl.body(context, WizardForm.class);
    AccessControl.name(context, "create", String.join(", ", form.tables()));
    wizard.create(form);
    answer(context, "Created. Its tables appear here as they start.");
  }

  private static String name(Context context) throws IOException {
    return AccessControl.body(context, Named.class).name();
  }

  private static void answer(Context context, String message) {
    context.json(Map.of("message", message));
  }
}
