package io.rowtide.source.capture.emit;

import io.rowtide.core.batch.BatchEnvelope;
import io.rowtide.core.batch.BatchRecord;
import io.rowtide.core.batch.SourceRecordFormat;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.envelope.TableRemovalNotice;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.table.AbsentColumnRules;
import io.rowtide.source.capture.table.ColumnIds;
import io.rowtide.source.read.TableFaultException;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Gives one table's batches what all their records say, and has them encoded for its topic. */
final class TableEncoder {
  private final SourceInfo origin;
  private final RecordEncoder records;
  private final AbsentColumnRules rules;

  /** The text of each record's {@link MaskHeader}. */
  private String header = "";

  private @Nullable List<String> lastExcluded;
  private @Nullable Shape lastShape;

  /** Throws {@link TableFaultException} if the table's settings do not suit its format. */
  TableEncoder(Settings settings, SourceInfo origin, TableId table, PendingRecords pending) {
    this.origin = origin;
    String topic = new Topics(settings).of(table);
    records =
        switch (settings.get(SourceRecordFormat.SETTING, table)) {
          case EVENT -> new EventEncoder(settings, table, topic, pending);
          case BATCH -> new BatchEncoder(settings, table, topic, pending);
        };
    rules = new AbsentColumnRules(settings, table);
  }

  /** The schema of a null key, as of a row that has none, or of a table's removal notice. */
  static @Nullable Schema absentKey(Settings settings, TableId table) {
    if (SourceSettings.sendsBatches(settings, table)) {
      return BatchRecord.KEY_SCHEMA;
    }
    // Kafka's transforms of a key take one with no schema, but fail on any that is no struct.
    boolean reshapesKeys =
        TransformConfig.chainOf(settings).stream()
            .anyMatch(transform -> transform.className().endsWith("$Key"));
    return reshapesKeys ? null : TableRemovalNotice.KEY_SCHEMA;
  }

  /** See {@link RecordEncoder#add}. */
  long add(TableBatch linked, ColumnIds ids, long nowMs) {
    TableBatch identified = new TableBatch(ids.identify(linked), linked.changes());
    String hidden = headerFor(identified.shape(), ids.excluded());
    return records.add(new BatchEnvelope(origin, identified, hidden, null), nowMs);
  }

  /** See {@link RecordEncoder#seal}. */
  void seal(long nowMs) {
    records.seal(nowMs);
  }

  /** Takes the ids of the columns that are left out. */
  @SuppressWarnings("ReferenceEquality") // Spares most batches a deep comparison.
  private String headerFor(Shape shape, List<String> excluded) {
    if (shape != lastShape || !excluded.equals(lastExcluded)) {
      List<String> keys = new ArrayList<>(rules.exclusions());
      if (!keys.isEmpty()) {
        excluded.forEach(id -> keys.add(MaskHeader.keyOf(id)));
      }
      rules
          .masksBesides(shape.columns().stream().map(Column::name).toList())
          .forEach(masks -> keys.add(MaskHeader.keyOfMasks(masks)));
      header =
          MaskHeader.format(
              keys.stream()
                  .distinct()
                  .collect(Collectors.toMap(key -> key, key -> MaskHeader.EXCLUDED)));
      lastShape = shape;
      lastExcluded = excluded;
    }
    return header;
  }
}
