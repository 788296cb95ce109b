package io.rowtide.smt;

import io.rowtide.core.Version;
import io.rowtide.core.batch.BatchEnvelope;
import io.rowtide.core.batch.BatchRecord;
import io.rowtide.core.batch.BatchTransform;
import io.rowtide.core.envelope.FlatColumnNames;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.smt.event.DeferredBatches;
import io.rowtide.smt.event.FatalTransformError;
import io.rowtide.smt.event.TransformSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.cache.Cache;
import org.apache.kafka.common.cache.LRUCache;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.jspecify.annotations.Nullable;

/** Flattens each event to its row and three columns, for sinks that know no envelope. */
public final class ChangeColumns<R extends ConnectRecord<R>>
    implements Transformation<R>, BatchTransform, Versioned {
  private static final int MOST_TOPICS = 1024;

  private static final Setting<String> OP =
      Setting.text("op.column")
          .orElse("_op")
          .doc("The column for what happened: S a snapshot, I an insert, U an update, D a delete.");
  private static final Setting<String> SEQ =
      Setting.text("seq.column")
          .orElse("_seq")
          .doc("The column for a number that rises with each change to the table.");
  private static final Setting<String> SYNCED_AT =
      Setting.text("synced.at.column")
          .orElse("_synced_at")
          .doc("The column for when the row was flattened, by the worker's clock.");
  private static final List<Setting<?>> ALL = List.of(OP, SEQ, SYNCED_AT);

  private final Cache<String, Flattener> topics = new LRUCache<>(MOST_TOPICS);
  private @Nullable FlatColumnNames names;

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public ConfigDef config() {
    return Settings.definition(ALL);
  }

  @Override
  public void configure(Map<String, ?> config) {
    Settings settings = TransformSettings.read(this, ALL, config);
    if (Stream.of(OP, SEQ, SYNCED_AT).map(settings::get).distinct().count() < ALL.size()) {
      throw new ConfigException(
          "ChangeColumns: Two of its columns have the same name. Give each a name of its own.");
    }
    names = new FlatColumnNames(settings.get(OP), settings.get(SEQ), settings.get(SYNCED_AT));
  }

  @Override
  public @Nullable R apply(R record) {
    if (BatchRecord.isBatch(record)) {
      return DeferredBatches.defer(record, this);
    }
    Flattener flattener = topics.get(record.topic());
    if (flattener == null) {
      flattener = new Flattener(Objects.requireNonNull(names, "not configured"));
      topics.put(record.topic(), flattener);
    }
    try {
      return flattener.apply(record);
    } catch (FatalTransformError refusal) {
      refusal.reportOrThrow(record);
      return null;
    }
  }

  @Override
  public BatchEnvelope transform(BatchEnvelope batch, String topic, boolean checked) {
    Objects.requireNonNull(names, "not configured").requireAbsentFrom(batch.shape());
    return new BatchEnvelope(batch.origin(), batch.batch(), batch.hidden(), names);
  }

  @Override
  public void close() {}
}
