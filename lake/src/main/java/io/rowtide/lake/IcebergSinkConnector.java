package io.rowtide.lake;

import io.rowtide.lake.iceberg.IcebergSinkType;
import io.rowtide.sink.MirrorSinkConnector;

/** Keeps Iceberg tables equal to those whose changes are in the topics. */
public final class IcebergSinkConnector extends MirrorSinkConnector {
  public IcebergSinkConnector() {
    super(new IcebergSinkType(), IcebergSinkTask.class);
  }
}
