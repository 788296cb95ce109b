package io.rowtide.source.capture.emit;

import io.rowtide.core.batch.SourceRecordFormat;
import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.BatchTransforms;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.settings.SourceSettings;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What a table's settings must be, for its changes to be sent in batches. */
public final class BatchRequirements {
  private BatchRequirements() {}

  /** Empty if they are, or if the table is sent as events. */
  public static Optional<TableRefusal> refusal(Settings settings, TableId table) {
    if (!SourceSettings.sendsBatches(settings, table)) {
      return Optional.empty();
    }
    BatchTransforms transforms = new BatchTransforms(settings, new Topics(settings).of(table));
    return transforms
        .blind()
        .map(BatchRequirements::blind)
        .or(() -> transforms.undecided().map(BatchRequirements::undecided))
        .or(() -> Optional.ofNullable(spread(settings, table)))
        .map(refusal -> refusal.or(SourceRecordFormat.SETTING, "event"));
  }

  private static TableRefusal blind(TransformConfig transform) {
    return TableRefusal.of(
        StringUtils.uncapitalize(BatchTransforms.explain(transform)), BatchTransforms.REMEDY);
  }

  private static TableRefusal undecided(TransformConfig transform) {
    return TableRefusal.manual(
        "the source cannot tell whether the transform %s applies to its batches."
            .formatted(transform.alias()),
        "give that transform no other predicate than TopicNameMatches, and put it before any transform that is not Rowtide's");
  }

  private static @Nullable TableRefusal spread(Settings settings, TableId table) {
    return SourceSettings.isSinglePartition(settings, table)
        ? null
        : TableRefusal.of("a batch has many keys, so it cannot be spread over partitions by key.")
            .or(SourceSettings.PARTITIONING, "single");
  }
}
