package io.rowtide.cli.worker;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.rest.ConnectorStatus;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.connect.connector.Connector;
import org.apache.kafka.connect.sink.SinkConnectorContext;
import org.apache.kafka.connect.source.SourceConnectorContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/** One start of a connector's own class. As in Connect, an error that it raises stops it alone. */
final class ConnectorInstance extends PluginContext
    implements SourceConnectorContext, SinkConnectorContext {
  private final Connector connector;
  private final OffsetStorageReader offsets;
  private final AtomicBoolean stopped = new AtomicBoolean();
  private volatile ConnectorStatus.@Nullable Instance failure;

  /** The config's secrets must be resolved. */
  ConnectorInstance(ConnectorConfig config, SourceOffsets stored) {
    connector = config.connector();
    offsets = stored.reader(config.name(), () -> {});
    connector.initialize(this);
    connector.start(config.settings());
  }

  Connector connector() {
    return connector;
  }

  Optional<ConnectorStatus.Instance> failure() {
    return Optional.ofNullable(failure);
  }

  void stop() {
    if (!stopped.getAndSet(true)) {
      connector.stop();
    }
  }

  @Override
  public OffsetStorageReader offsetStorageReader() {
    return offsets;
  }

  @Override
  public void raiseError(Exception error) {
    if (!stopped.get()) {
      failure = TaskRunner.failed(error);
      stop();
    }
  }

  /** No connector of Rowtide's changes its tasks' configs. */
  @Override
  public void requestTaskReconfiguration() {
    throw new UnsupportedOperationException("A task's config is fixed.");
  }
}
