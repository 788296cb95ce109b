package io.rowtide.console.setup;

import static io.rowtide.console.access.JsonMessages.answer;
import static io.rowtide.console.access.JsonMessages.body;
import static io.rowtide.console.access.JsonMessages.nameIn;
import static io.rowtide.console.setup.LoginHolder.WORKERS;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.rest.ConnectRestException;
import io.rowtide.console.access.AccessControl;
import io.rowtide.console.connection.ConnectionRegistry;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;

/** Answers the wizard's steps, and creates the connectors of its form. */
final class WizardRoutes {
  private final ConnectCluster cluster;
  private final ConnectionRegistry connections;
  private final StepChecks checks;

  WizardRoutes(ConnectCluster cluster, ConnectionRegistry connections) {
    this.cluster = cluster;
    this.connections = connections;
    checks = new StepChecks(cluster, connections);
  }

  void addTo(RoutesConfig routes) {
    routes.get("/api/wizard/choices", context -> context.json(WizardChoices.of(connections)));
    post(routes, "tables", context -> context.json(checks.tables(nameIn(context))));
    post(routes, "source", answering(checks::source));
    post(routes, "destination", answering(checks::destination));
    post(routes, "strategies", answering(checks::strategies));
    post(routes, "preview", answering(form -> WizardPreview.of(form, connections)));
    post(routes, "create", this::create);
  }

  /** A connector that fails while it is asked names its settings, as one that refuses does. */
  private static void post(RoutesConfig routes, String name, Handler handler) {
    routes.post(
        "/api/wizard/" + name,
        context -> {
          try {
            handler.handle(context);
          } catch (KafkaException failure) {
            throw new UserException(WizardWording.plain(UserException.describe(failure)));
          }
        });
  }

  private static Handler answering(Function<WizardForm, ?> check) {
    return context -> context.json(check.apply(body(context, WizardForm.class)));
  }

  private void create(Context context) throws IOException {
    WizardForm form = body(context, WizardForm.class);
    AccessControl.auditAs(
        context, "create", form.source().tableSettings().getOrDefault(ConnectorConfig.TABLES, ""));
    Map<String, ConnectorConfig> sources = form.sources(connections, WORKERS);
    ConnectorConfig sink = form.sink(connections, WORKERS);
    checks.requireFreeName(form);
    UserException.throwIfAny(WizardPreview.of(form, connections).problems());
    UserException.throwIfAny(Findings.ofEach(sources, checks::onWorkers).problems());
    UserException.throwIfAny(checks.onWorkers(sink).problems());
    createAll(sink, sources.values());
    answer(context, "Created. Its tables appear here as they start.");
  }

  /** The sink comes first: by itself it holds nothing in any database. */
  private void createAll(ConnectorConfig sink, Iterable<ConnectorConfig> sources) {
    cluster.client().create(sink.name(), sink.settings());
    Deque<ConnectorConfig> started = new ArrayDeque<>();
    try {
      for (ConnectorConfig source : sources) {
        cluster.client().create(source.name(), source.settings());
        started.push(source);
      }
    } catch (ConnectRestException refused) {
      cluster.client().delete(sink.name());
      started.forEach(source -> cluster.remove(source, connections));
      throw refused;
    }
  }
}
