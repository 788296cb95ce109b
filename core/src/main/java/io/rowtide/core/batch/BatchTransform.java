package io.rowtide.core.batch;

/**
 * What one of Rowtide's transforms does to a batch. The connector's task calls it, and not Connect,
 * whose transforms must each make one record of one record: a batch can outgrow its record, and a
 * large row spans several.
 */
public interface BatchTransform {
  /**
   * Returns a change for each change.
   *
   * @param checked whether a source has held the transform's rules to its catalog
   * @throws DataException if it refuses the batch, with a message that holds no value
   */
  BatchEnvelope transform(BatchEnvelope batch, String topic, boolean checked);
}
