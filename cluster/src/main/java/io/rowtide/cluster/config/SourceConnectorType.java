package io.rowtide.cluster.config;

import io.rowtide.source.CaptureConnector;
import io.rowtide.source.LogSourceConnector;
import io.rowtide.source.QuerySourceConnector;
import io.rowtide.source.TriggerSourceConnector;
import java.util.Locale;

/** The source connectors. */
public enum SourceConnectorType {
  LOG,
  TRIGGER,
  QUERY;

  public CaptureConnector connector() {
    return switch (this) {
      case LOG -> new LogSourceConnector();
      case TRIGGER -> new TriggerSourceConnector();
      case QUERY -> new QuerySourceConnector();
    };
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
