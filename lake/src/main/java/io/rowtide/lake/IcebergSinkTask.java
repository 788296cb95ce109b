package io.rowtide.lake;

import io.rowtide.lake.iceberg.IcebergSinkType;
import io.rowtide.sink.MirrorSinkTask;

/** A task of {@link IcebergSinkConnector}. */
public final class IcebergSinkTask extends MirrorSinkTask {
  public IcebergSinkTask() {
    super(new IcebergSinkType());
  }
}
