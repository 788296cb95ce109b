package io.rowtide.lake;

import io.rowtide.lake.export.FileSinkType;
import io.rowtide.sink.MirrorSinkConnector;

/** Exports the tables whose changes are in the topics as files, to a local folder or to S3. */
public final class FileSinkConnector extends MirrorSinkConnector {
  public FileSinkConnector() {
    super(new FileSinkType(), FileSinkTask.class);
  }
}
