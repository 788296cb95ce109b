package io.rowtide.console.setup;

import static io.rowtide.console.setup.LoginHolder.CONSOLE;
import static io.rowtide.console.setup.LoginHolder.WORKERS;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.PipelineName;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.cluster.preview.PairPreview;
import io.rowtide.cluster.preview.ScratchTarget;
import io.rowtide.cluster.preview.SelfMirroringCheck;
import io.rowtide.console.connection.ConnectionRegistry;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Checks the early steps against the live sources and targets, by the connectors' own checks. Each
 * reports only what its own step's fields can mend.
 */
record StepChecks(ConnectCluster cluster, ConnectionRegistry connections) {
  /** The tables are those that were chosen, of the first source if there are several. */
  record CheckedSource(Findings findings, List<TableSuggestion> tables) {}

  /** A strategy, which can be chosen if nothing was found. */
  record Offer(CaptureStrategy strategy, Findings findings) {}

  /** All that a database has. */
  List<TableSuggestion> tables(String database) {
    return TableSuggestion.of(
        new ConnectorConfig("", connections.get(database).forConsole())
            .with(ConnectorConfig.CLASS, SourceConnectorType.LOG.className())
            .with(ConnectorConfig.PREFIX, "console")
            .with(ConnectorConfig.TABLES, "*.*"));
  }

  CheckedSource source(WizardForm whole) {
    WizardForm form = whole.capturing(CaptureForm.ANY);
    Map<String, ConnectorConfig> sources = form.sources(connections, CONSOLE);
    requireFreeName(form);
    Findings findings = Findings.ofEach(sources, Findings::validating);
    if (findings.passed()) {
      findings = Findings.ofEach(form.sources(connections, WORKERS), this::onWorkers);
    }
    return new CheckedSource(
        findings,
        findings.passed() ? TableSuggestion.of(sources.values().iterator().next()) : List.of());
  }

  Findings destination(WizardForm whole) {
    WizardForm form = whole.capturing(CaptureForm.ANY);
    ConnectorConfig sink = form.sink(connections, CONSOLE);
    Findings findings = ScratchTarget.ask(sink, Findings::validating);
    if (findings.passed() && !ScratchTarget.isNeededFor(sink)) {
      findings = onWorkers(form.sink(connections, WORKERS));
    }
    return findings.passed()
        ? Findings.ofEach(
            form.sources(connections, CONSOLE), source -> places(new ConnectorPair(source, sink)))
        : findings;
  }

  /** One after another, since two that take a lock in the source could refuse each other. */
  List<Offer> strategies(WizardForm form) {
    return form.source().strategies().stream()
        .map(each -> new Offer(each, capture(form.capturing(form.capture().trying(each)))))
        .toList();
  }

  /** What the workers find, which have their own folders, secrets and ways to a server. */
  Findings onWorkers(ConnectorConfig config) {
    if (config.capture().equals(Optional.of(SourceConnectorType.FILE))
        && !cluster.client().plugins().contains(SourceConnectorType.FILE.className())) {
      return Findings.of(
          List.of(
              "The workers lack the source for files. On each, unzip the lake's zip where you unzipped the plugin, and restart it."));
    }
    return Findings.of(
        cluster.problems(List.of(config)).stream()
            .map(problem -> "On the workers" + problem.substring(config.name().length()))
            .toList());
  }

  /** A replication file of the same name would take the new connectors for its own. */
  void requireFreeName(WizardForm form) {
    PipelineName name = form.pipelineName();
    if (cluster.connectors().stream()
        .anyMatch(
            old ->
                name.owns(old.name())
                    || name.owns(
                        old.config().get(ConnectorConfig.PREFIX) + ConnectorPair.SOURCE_ENDING))) {
      throw new UserException(
          "The cluster already has a mirror named %s. Give this one another “Name”, in the first step."
              .formatted(name.word()));
    }
  }

  private Findings capture(WizardForm form) {
    return form.source()
        .lack(form.capture().strategy())
        .or(() -> form.capture().lack(form.connector()))
        .map(lack -> Findings.of(List.of(lack)))
        .orElseGet(() -> Findings.ofEach(form.sources(connections, CONSOLE), Findings::validating));
  }

  private static Findings places(ConnectorPair pair) {
    List<String> ownMirrors = SelfMirroringCheck.problems(List.of(pair));
    return Findings.of(
        ownMirrors.isEmpty()
            ? PairPreview.places(pair, new WizardWording()).stream()
                .map(PairPreview.Table::problem)
                .filter(Objects::nonNull)
                .toList()
            : ownMirrors);
  }
}
