package io.rowtide.core.batch;

import org.jspecify.annotations.Nullable;

/**
 * The value of a sink's record whose batch is yet to go through some transforms. It is opaque, so
 * that any sink which would not apply them fails.
 */
public final class TransformedBatch {
  private final Object value;
  private final BatchTransform transform;
  private final String topic;

  /** Takes a record's value, which may be another of these. */
  public TransformedBatch(Object value, BatchTransform transform, String topic) {
    this.value = value;
    this.transform = transform;
    this.topic = topic;
  }

  Object value() {
    return value;
  }

  /** Takes a batch through the transforms that its record's value has, if any. */
  public static BatchEnvelope apply(@Nullable Object value, BatchEnvelope batch) {
    return value instanceof TransformedBatch last
        ? last.transform.transform(apply(last.value, batch), last.topic, false)
        : batch;
  }

  @Override
  public String toString() {
    return "a batch that only Rowtide's sinks can transform; put the transform on the source";
  }
}
