package io.rowtide.source.capture.emit;

import io.rowtide.core.batch.BatchEnvelope;
import io.rowtide.core.batch.BatchTransform;
import io.rowtide.core.rule.BatchTransforms;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.read.TableFaultException;
import java.util.List;
import org.apache.kafka.connect.errors.DataException;

/** Those of Rowtide's transforms that a source's config has for one topic. */
final class SourceTransforms {
  private final String topic;
  private final List<BatchTransform> chain;

  SourceTransforms(Settings settings, String topic) {
    this(topic, new BatchTransforms(settings, topic).own());
  }

  private SourceTransforms(String topic, List<TransformConfig> configs) {
    this.topic = topic;
    chain = configs.stream().map(transform -> (BatchTransform) transform.create()).toList();
  }

  /** The chain, as far as its input can be told. */
  static SourceTransforms leading(Settings settings, String topic) {
    return new SourceTransforms(topic, new BatchTransforms(settings, topic).leading());
  }

  /** The same, up to its last transform that judges values. */
  static SourceTransforms thatJudgeValues(Settings settings, String topic) {
    List<TransformConfig> known = new BatchTransforms(settings, topic).leading();
    int end = known.size();
    while (end > 0 && !known.get(end - 1).type().judgesValues()) {
      end--;
    }
    return new SourceTransforms(topic, known.subList(0, end));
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
