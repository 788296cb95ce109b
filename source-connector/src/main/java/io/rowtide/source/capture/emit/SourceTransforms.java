package io.rowtide.source.capture.emit;

import io.rowtide.core.batch.BatchEnvelope;
import io.rowtide.core.batch.BatchTransform;
import io.rowtide.core.rule.BatchTransforms;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.read.TableFaultException;
import java.util.List;
import org.apache.kafka.connect.errors.DataException;

/** Those of Rowtide's transforms that a source's config has for one topic. */
final class SourceTransforms {
  private final String topic;
  private final List<BatchTransform> chain;

  SourceTransforms(Settings settings, String topic) {
    this.topic = topic;
    chain =
        new BatchTransforms(settings, topic)
            .own().stream().map(transform -> (BatchTransform) transform.create()).toList();
  }

  /** Throws {@link TableFaultException} if one of them refuses. */
  BatchEnvelope apply(BatchEnvelope changes) {
    BatchEnvelope result = changes;
    try {
      for (BatchTransform transform : chain) {
        result = transform.transform(result, topic, true);
      }
      return result;
    } catch (DataException refusal) {
      throw TableFaultException.of(
          changes.shape().table(), "a transform refuses it. " + refusal.getMessage());
    }
  }
}
