package io.rowtide.console.setup;

import io.rowtide.cluster.config.SinkConnectorType;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.connection.RegisteredConnection;
import io.rowtide.sink.SinkInspector;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the wizard's pages offer. It names connections, and has nothing else of them.
 *
 * @param databases those that can be a source
 */
record WizardChoices(
    List<String> databases,
    List<Destination> destinations,
    List<ExtractField.Shown> fileFields,
    List<ExtractField.Shown> apiFields) {

  /** A connection that a sink can write to. One for files can be a source too. */
  record Destination(String name, SinkConnectorType kind) {}

  static WizardChoices of(ConnectionRegistry connections) {
    Stream<RegisteredConnection> writable =
        connections.all().stream().filter(each -> SinkInspector.hasEngineFor(each.url()));
    return new WizardChoices(
        connections.all().stream().map(RegisteredConnection::name).toList(),
        Stream.concat(writable, connections.lakes().stream())
            .map(each -> new Destination(each.name(), DestinationForm.sinkOf(each)))
            .toList(),
        ExtractField.of(SourceConnectorType.FILE),
        ExtractField.of(SourceConnectorType.HTTP));
  }
}
