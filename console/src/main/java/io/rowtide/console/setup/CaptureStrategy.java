package io.rowtide.console.setup;

import io.rowtide.cluster.config.SourceConnectorType;

/** The ways to capture, as the wizard offers them. */
enum CaptureStrategy {
  CHANGE_CAPTURE(SourceConnectorType.LOG),
  TRIGGER(SourceConnectorType.TRIGGER),
  INCREMENTAL(SourceConnectorType.QUERY),
  COMPARE(SourceConnectorType.QUERY),
  FULL_REFRESH(SourceConnectorType.QUERY);

  final SourceConnectorType capture;

  CaptureStrategy(SourceConnectorType capture) {
    this.capture = capture;
  }
}
