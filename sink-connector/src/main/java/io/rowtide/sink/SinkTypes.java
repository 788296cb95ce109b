package io.rowtide.sink;

import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.apache.kafka.connect.sink.SinkConnector;

/** Finds the sinks that are on the class path, for the command and the console. */
public final class SinkTypes {
  private SinkTypes() {}

  /** A new instance of the sink that a value of {@code connector.class} names, if it is ours. */
  public static Optional<MirrorSinkConnector> connector(String connectorClass) {
    String name = connectorClass.strip();
    return ServiceLoader.load(SinkConnector.class, SinkTypes.class.getClassLoader()).stream()
        .filter(provider -> MirrorSinkConnector.class.isAssignableFrom(provider.type()))
        .filter(provider -> isNamed(provider.type(), name))
        .findAny()
        .map(provider -> (MirrorSinkConnector) provider.get());
  }

  /** That of a sink's config. One that names no other sink is taken for the JDBC sink's. */
  public static SinkType of(Map<String, String> config) {
    return connector(config.getOrDefault("connector.class", ""))
        .map(MirrorSinkConnector::type)
        .orElseGet(JdbcSinkType::new);
  }

  /** Connect also takes a class's simple name, with or without its last word. */
  private static boolean isNamed(Class<?> type, String name) {
    return name.equals(type.getName())
        || name.equals(type.getSimpleName())
        || type.getSimpleName().equals(name + "Connector");
  }
}
