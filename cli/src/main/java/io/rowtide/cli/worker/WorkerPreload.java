package io.rowtide.cli.worker;

import io.rowtide.cluster.rest.ConnectEndpoint;
import io.rowtide.cluster.rest.ConnectorStatus;
import java.lang.management.ManagementFactory;
import java.util.List;

/** Loads the libraries that a worker is slowest to start, while the run checks its databases. */
public final class WorkerPreload {
  private WorkerPreload() {}

  public static void start() {
    Thread thread = new Thread(WorkerPreload::load, "rowtide-preload");
    thread.setDaemon(true);
    thread.start();
  }

  private static void load() {
    ConnectorStatus status =
        new ConnectorStatus(TaskRunner.of(ConnectorStatus.State.STOPPED), List.of());
    for (Object sample : List.of(WorkerState.EMPTY, status)) {
      ConnectEndpoint.JSON.convertValue(sample, sample.getClass());
    }
    ManagementFactory.getPlatformMBeanServer();
  }
}
