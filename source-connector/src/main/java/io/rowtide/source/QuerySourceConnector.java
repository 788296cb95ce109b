package io.rowtide.source;

/** Captures tables by querying them, which needs only SELECT. */
public final class QuerySourceConnector extends CaptureConnector {
  /** This connector's task. */
  public static final class QuerySourceTask extends CaptureTask {
    public QuerySourceTask() {
      super(CaptureMethod.QUERY);
    }
  }

  public QuerySourceConnector() {
    super(CaptureMethod.QUERY, QuerySourceTask.class);
  }
}
