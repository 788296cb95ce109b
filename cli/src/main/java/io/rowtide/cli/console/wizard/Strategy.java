package io.rowtide.cli.console.wizard;

import io.rowtide.cli.pipeline.Capture;

/** The ways to capture, as the wizard offers them. */
public enum Strategy {
  CHANGE_CAPTURE(Capture.LOG),
  TRIGGER(Capture.TRIGGER),
  INCREMENTAL(Capture.QUERY),
  COMPARE(Capture.QUERY),
  FULL_REFRESH(Capture.QUERY);

  final Capture capture;

  Strategy(Capture capture) {
    this.capture = capture;
  }
}
