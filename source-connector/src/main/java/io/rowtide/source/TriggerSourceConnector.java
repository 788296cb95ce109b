package io.rowtide.source;

/** Captures tables through triggers, which note each changed key in a shadow table. */
public final class TriggerSourceConnector extends CaptureConnector {
  /** This connector's task. */
  public static final class TriggerSourceTask extends CaptureTask {
    public TriggerSourceTask() {
      super(CaptureMethod.TRIGGER);
    }
  }

  public TriggerSourceConnector() {
    super(CaptureMethod.TRIGGER, TriggerSourceTask.class);
  }
}
