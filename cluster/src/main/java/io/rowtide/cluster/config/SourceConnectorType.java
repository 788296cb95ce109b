package io.rowtide.cluster.config;

import io.rowtide.lake.FileSourceConnector;
import io.rowtide.source.CaptureConnector;
import io.rowtide.source.HttpSourceConnector;
import io.rowtide.source.LogSourceConnector;
import io.rowtide.source.QuerySourceConnector;
import io.rowtide.source.TriggerSourceConnector;
import java.util.Locale;

/** The source connectors. Naming the file source loads none of a lake's libraries. */
public enum SourceConnectorType {
  LOG("io.rowtide.source.LogSourceConnector"),
  TRIGGER("io.rowtide.source.TriggerSourceConnector"),
  QUERY("io.rowtide.source.QuerySourceConnector"),
  FILE("io.rowtide.lake.FileSourceConnector"),
  HTTP("io.rowtide.source.HttpSourceConnector");

  private final String className;

  SourceConnectorType(String className) {
    this.className = className;
  }

  public String className() {
    return className;
  }

  public CaptureConnector connector() {
    return switch (this) {
      case LOG -> new LogSourceConnector();
      case TRIGGER -> new TriggerSourceConnector();
      case QUERY -> new QuerySourceConnector();
      case FILE -> new FileSourceConnector();
      case HTTP -> new HttpSourceConnector();
    };
  }

  public boolean isPolled() {
    return this == QUERY || !hasDatabase();
  }

  public boolean hasDatabase() {
    return this != FILE && this != HTTP;
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
