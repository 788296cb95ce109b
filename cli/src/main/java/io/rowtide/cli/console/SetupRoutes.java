package io.rowtide.cli.console;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.rowtide.cli.console.access.Guard;
import io.rowtide.cli.console.connection.Connections;
import io.rowtide.cli.console.connection.Registered;
import io.rowtide.cli.console.wizard.Draft;
import io.rowtide.cli.console.wizard.Wizard;
import java.io.IOException;
import java.util.Map;

/** Connections, and the wizard. */
final class SetupRoutes {
  record Named(String name) {}

  private final Connections connections;
  private final Wizard wizard;

  SetupRoutes(Connections connections, Wizard wizard) {
    this.connections = connections;
    this.wizard = wizard;
  }

  void addTo(RoutesConfig routes) {
    routes.get(
        "/api/connections",
        context -> context.json(connections.all().stream().map(Registered::shown).toList()));
    routes.post(
        "/api/connections/try",
        context -> answer(context, Guard.body(context, Registered.class).checked().test()));
    routes.post(
        "/api/connections/test", context -> answer(context, connections.get(name(context)).test()));
    routes.post("/api/connections/save", this::save);
    routes.post("/api/connections/remove", this::remove);
    routes.post("/api/wizard/tables", context -> context.json(wizard.tables(name(context))));
    routes.post(
        "/api/wizard/strategies",
        context -> context.json(wizard.strategies(Guard.body(context, Draft.class))));
    routes.post(
        "/api/wizard/preview",
        context -> context.json(wizard.preview(Guard.body(context, Draft.class))));
    routes.post("/api/wizard/create", this::create);
  }

  private void save(Context context) throws IOException {
    Registered connection = Guard.body(context, Registered.class).checked();
    Guard.name(context, "save connection", connection.name());
    connections.put(connection);
    answer(context, "Saved.");
  }

  private void remove(Context context) throws IOException {
    Guard.name(context, "remove connection", name(context));
    connections.remove(name(context));
    answer(context, "Removed. The mirrors go on.");
  }

  private void create(Context context) throws IOException {
    Draft draft = Guard.body(context, Draft.class);
    Guard.name(context, "create", String.join(", ", draft.tables()));
    wizard.create(draft);
    answer(context, "Created. Its tables appear here as they start.");
  }

  private static String name(Context context) throws IOException {
    return Guard.body(context, Named.class).name();
  }

  private static void answer(Context context, String message) {
    context.json(Map.of("message", message));
  }
}
