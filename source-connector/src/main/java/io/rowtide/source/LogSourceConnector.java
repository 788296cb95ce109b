package io.rowtide.source;

/** Captures tables from a database's log. */
public final class LogSourceConnector extends CaptureConnector {
  /** This connector's task. */
  public static final class LogSourceTask extends CaptureTask {
    public LogSourceTask() {
      super(CaptureMethod.LOG);
    }
  }

  public LogSourceConnector() {
    super(CaptureMethod.LOG, LogSourceTask.class);
  }
}
