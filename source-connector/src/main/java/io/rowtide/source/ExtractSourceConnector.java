package io.rowtide.source;

import io.rowtide.source.method.extract.ExtractorType;

/** What the connectors of sources with no SQL share. */
public abstract class ExtractSourceConnector extends CaptureConnector {
  /** What their tasks share. */
  public abstract static class ExtractSourceTask extends CaptureTask {
    protected ExtractSourceTask(ExtractorType type) {
      super(CaptureMethod.extracting(type));
    }
  }

  private final ExtractorType type;

  protected ExtractSourceConnector(
      ExtractorType type, Class<? extends ExtractSourceTask> taskClass) {
    super(CaptureMethod.extracting(type), taskClass);
    this.type = type;
  }

  ExtractorType type() {
    return type;
  }
}
