package io.rowtide.console.setup;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.NamedSources;
import io.rowtide.cluster.config.PipelineName;
import io.rowtide.cluster.config.SinkConnectorType;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.connection.ConsoleConnection;
import io.rowtide.core.batch.SourceRecordFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The wizard's form, whole at every step. The connectors judge its values. */
record WizardForm(
    String name,
    SourceForm source,
    DestinationForm destination,
    CaptureForm capture,
    MirrorForm mirror) {

  /** With one way to capture, and nothing of the last step. */
  WizardForm capturing(CaptureForm other) {
    return new WizardForm(name, source, destination, other, MirrorForm.DEFAULT);
  }

  PipelineName pipelineName() {
    PipelineName word = new PipelineName(name.strip().toLowerCase(Locale.ROOT));
    if (!word.isValid()) {
      throw new UserException(
          "Give the mirror a name of up to 40 letters, digits and underscores.");
    }
    return word;
  }

  SourceConnectorType connector() {
    return source.connector(capture.strategy());
  }

  /** The source connectors, by their names among {@link NamedSources}. */
  Map<String, ConnectorConfig> sources(ConnectionRegistry connections, LoginHolder holder) {
    Map<String, ConnectorConfig> sources = new LinkedHashMap<>();
    source
        .logins(connections, holder)
        .forEach(
            (shard, login) ->
                sources.put(
                    shard,
                    blank(NamedSources.prefix(prefix(), shard))
                        .source()
                        .with(login)
                        .with(TypedSettings.literal(source.tableSettings()))
                        .with(TypedSettings.literal(capture.settings(connector())))
                        .with(mirror.sourceSettings())));
    return sources;
  }

  /** The one sink, which reads them all. */
  ConnectorConfig sink(ConnectionRegistry connections, LoginHolder holder) {
    ConsoleConnection target = connections.named(destination.connection());
    SinkConnectorType type = DestinationForm.sinkOf(target);
    Set<String> shards = source.logins(connections, holder).keySet();
    boolean several = shards.size() > 1;
    ConnectorConfig sink =
        blank(prefix())
            .sink()
            .with(ConnectorConfig.CLASS, type.className())
            .with(holder.loginTo(target))
            .with(TypedSettings.literal(destination.settings(type, several)))
            .with(mirror.sinkSettings(type));
    return several
        ? sink.with("topics.regex", NamedSources.prefixes(prefix(), shards) + "\\..*")
        : sink;
  }

  private String prefix() {
    return pipelineName().prefix(connector());
  }

  private ConnectorPair blank(String prefix) {
    return ConnectorPair.of(prefix, connector(), SourceRecordFormat.BATCH);
  }

  @Override
  public String toString() {
    return name;
  }
}
