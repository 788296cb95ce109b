package io.rowtide.source;

/** Captures tables from a database's log. */
public final class LogSourceConnector extends CaptureConnector {
  /** This connector's task. */
  public static final class LogSourceTask extends CaptureTask {
    public LogSourceTask() {
      super(Method.LOG);
    }
  }

  public LogSourceConnector() {
    super(Method.LOG, LogSourceTask.class);
  }
}
