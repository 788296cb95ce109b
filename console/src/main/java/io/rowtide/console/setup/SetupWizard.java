package io.rowtide.console.setup;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.preview.LocalValidation;
import io.rowtide.cluster.preview.PairPreview;
import io.rowtide.cluster.preview.SelfMirroringCheck;
import io.rowtide.cluster.rest.ConnectRestException;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.connection.RegisteredConnection;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.source.LogSourceConnector;
import io.rowtide.source.SourceInspector;
import io.rowtide.source.read.CursorType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Answers each step from the live databases, by the connectors' own checks. */
record SetupWizard(ConnectCluster cluster, ConnectionRegistry connections) {
  /**
   * A table to pick.
   *
   * @param name as a config has it
   * @param cursors the columns that could be its cursor, the likeliest first
   */
  record Suggestion(String name, String label, List<String> columns, List<String> cursors) {}

  /** A strategy, which can be chosen if nothing is missing. */
  record Offer(CaptureStrategy strategy, List<String> missing) {}

  /** A mirror's DDL. */
  record Definition(String table, String mirror, List<String> ddl) {}

  /** What creating it would do. */
  record Preview(
      List<Definition> mirrors, List<String> problems, List<String> advice, boolean sendsSecrets) {}

  private static final List<String> SECRET_KEYS =
      List.of(ConnectorConfig.PASSWORD, "transforms.mask.secret");

  List<Suggestion> tables(String source) {
    ConnectorConfig all =
        new ConnectorConfig("", connections.get(source).forConsole())
            .with(ConnectorConfig.PREFIX, "console")
            .with(ConnectorConfig.TABLES, "*.*");
    try (SourceInspector inspector =
        new SourceInspector(new LogSourceConnector(), all.settings(), table -> Map.of())) {
      return inspector.tables(new Problems()).stream()
          .map(table -> suggest(table.shape()))
          .sorted(Comparator.comparing(Suggestion::label))
          .toList();
    }
  }

  List<Offer> strategies(WizardForm form) {
    Map<String, String> login = connections.get(form.source()).forConsole();
    List<Offer> offers = new ArrayList<>();
    for (CaptureStrategy strategy : CaptureStrategy.values()) {
      List<String> missing =
          strategy == CaptureStrategy.INCREMENTAL && form.cursor().isBlank()
              ? List.of("It needs a cursor column that all of these tables have. Name one below.")
              : LocalValidation.of(form.capturing(strategy).source().with(login))
                  .problems(new WizardWording());
      offers.add(new Offer(strategy, missing));
    }
    return offers;
  }

  Preview preview(WizardForm form) {
    ConnectorPair reached = connected(form, RegisteredConnection::forConsole);
    List<String> ownMirrors = SelfMirroringCheck.problems(List.of(reached));
    if (!ownMirrors.isEmpty()) {
      return new Preview(List.of(), ownMirrors, List.of(), false);
    }
    PairPreview preview = PairPreview.of(reached, new WizardWording());
    boolean sendsSecrets =
        connected(form, RegisteredConnection::forWorkers).both().stream()
            .flatMap(config -> SECRET_KEYS.stream().map(config::get))
            .anyMatch(secret -> !secret.isEmpty() && !SecretReferences.isReference(secret));
    List<Definition> mirrors =
        preview.tables().stream()
            .map(
                each ->
                    new Definition(each.source().toString(), each.mirror().toString(), each.ddl()))
            .toList();
    return new Preview(mirrors, preview.allProblems(), preview.advice(), sendsSecrets);
  }

  /** The sink comes first: by itself it holds nothing in any database. */
  void create(WizardForm form) {
    ConnectorPair pair = connected(form, RegisteredConnection::forWorkers);
    UserException.throwIfAny(preview(form).problems());
    String prefix = pair.source().get(ConnectorConfig.PREFIX);
    if (cluster.connectors().stream()
        .anyMatch(
            old ->
                old.name().equals(pair.sink().name())
                    || old.config().get(ConnectorConfig.PREFIX).equals(prefix))) {
      throw new UserException(
          "The cluster already has a mirror named %s. Choose another name in the first step."
              .formatted(form.name()));
    }
    UserException.throwIfAny(cluster.problems(pair.both()));
    cluster.client().create(pair.sink().name(), pair.sink().settings());
    try {
      cluster.client().create(pair.source().name(), pair.source().settings());
    } catch (ConnectRestException refused) {
      cluster.client().delete(pair.sink().name());
      throw refused;
    }
  }

  private ConnectorPair connected(
      WizardForm form, Function<RegisteredConnection, Map<String, String>> login) {
    ConnectorPair pair = form.pair();
    return new ConnectorPair(
        pair.source().with(login.apply(connections.get(form.source()))),
        pair.sink().with(login.apply(connections.get(form.destination()))));
  }

  private static Suggestion suggest(Shape shape) {
    return new Suggestion(
        TablePattern.naming(shape.table()),
        shape.table().toString(),
        shape.columns().stream().map(Column::name).toList(),
        shape.columns().stream().filter(SetupWizard::isLikelyCursor).map(Column::name).toList());
  }

  /** A cursor that misses updates is not suggested, though it may be typed. */
  private static boolean isLikelyCursor(Column column) {
    return CursorType.of(column.type()).isPresent()
        && column.name().matches("(?i).*(updat|modif|chang|version).*");
  }
}
