package io.rowtide.console.setup;

import io.rowtide.cluster.config.SourceConnectorType;
import java.util.Locale;

/** The ways to capture, as the wizard offers them. */
enum CaptureStrategy {
  CHANGE_CAPTURE(SourceConnectorType.LOG),
  TRIGGER(SourceConnectorType.TRIGGER),
  INCREMENTAL(SourceConnectorType.QUERY),
  COMPARE(SourceConnectorType.QUERY),
  FULL_REFRESH(SourceConnectorType.QUERY);

  /** The connector that follows it in a database. */
  final SourceConnectorType capture;

  CaptureStrategy(SourceConnectorType capture) {
    this.capture = capture;
  }

  boolean polls() {
    return capture.isPolled();
  }

  /** The mode of a connector that polls. */
  String mode() {
    return name().toLowerCase(Locale.ROOT);
  }
}
