package io.rowtide.lake;

import io.rowtide.lake.filesource.FileSourceType;
import io.rowtide.source.ExtractSourceConnector;

/** Mirrors tables whose rows are in files, in a folder or on S3. */
public final class FileSourceConnector extends ExtractSourceConnector {
  /** This connector's task. */
  public static final class FileSourceTask extends ExtractSourceTask {
    public FileSourceTask() {
      super(new FileSourceType());
    }
  }

  public FileSourceConnector() {
    super(new FileSourceType(), FileSourceTask.class);
  }
}
