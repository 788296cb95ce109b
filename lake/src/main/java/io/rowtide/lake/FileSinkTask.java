package io.rowtide.lake;

import io.rowtide.lake.export.FileSinkType;
import io.rowtide.sink.MirrorSinkTask;

/** A task of {@link FileSinkConnector}. */
public final class FileSinkTask extends MirrorSinkTask {
  public FileSinkTask() {
    super(new FileSinkType());
  }
}
