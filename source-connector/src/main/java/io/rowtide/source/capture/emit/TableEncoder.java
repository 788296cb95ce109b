package io.rowtide.source.capture.emit;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.EnvelopeWriter;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.OffsetFormat;
import io.rowtide.source.capture.table.ColumnIds;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Turns one table's batches into records for its topic: an envelope for each change. */
final class TableEncoder {
  private final SourceInfo origin;
  private final Map<String, String> sourcePartition;
  private final String topic;
  private final @Nullable Integer keyedPartition;
  private final boolean tombstones;

  /** The schema of the null that is a row's key if its table has none. */
  private final @Nullable Schema absentKey;

  private final List<String> exclusions;

  /** The text of each event's {@link MaskHeader}. */
  private String header = "";

  private @Nullable List<String> lastExcluded;

  private @Nullable Shape lastShape;
  private @Nullable EnvelopeWriter writer;

  TableEncoder(Settings settings, SourceInfo origin, TableId table, @Nullable Schema absentKey) {
    this.origin = origin;
    this.absentKey = absentKey;
    sourcePartition = OffsetFormat.partition(origin.prefix());
    topic = new Topics(settings).of(table);
    keyedPartition = SourceSettings.isSinglePartition(settings, table) ? 0 : null;
    tombstones = settings.get(SourceSettings.TOMBSTONES, table);
    exclusions =
        Stream.concat(
                settings.get(SourceSettings.COLUMNS_EXCLUDE).stream(),
                settings.get(SourceSettings.COLUMNS_EXCLUDE, table).stream())
            .toList();
  }

  /** Adds the records of a linked batch to a list. Returns the one that holds its last change. */
  EventRecord encode(
      TableBatch batch,
      ColumnIds ids,
      long nowMs,
      Map<String, Object> offset,
      List<SourceRecord> records) {
    EnvelopeWriter envelope = writerFor(ids.identify(batch));
    String hidden = headerFor(ids.excluded());
    boolean keyless = batch.shape().key().isEmpty();
    Integer partition = keyless ? Integer.valueOf(0) : keyedPartition;
    EventRecord last = null;
    for (Change change : batch.changes()) {
      Struct key = envelope.key(change);
      Schema keySchema = key != null ? envelope.keySchema() : keyless ? absentKey : null;
      Struct value = envelope.value(change, nowMs);
      last =
          new EventRecord(
              sourcePartition, offset, topic, partition, keySchema, key, value.schema(), value);
      MaskHeader.add(last, hidden);
      records.add(last);
      if (change.op() == Op.DELETE && tombstones) {
        records.add(
            new EventRecord(sourcePartition, offset, topic, partition, keySchema, key, null, null));
      }
    }
    return Objects.requireNonNull(last);
  }

  /** Takes the ids of the columns that are left out. */
  private String headerFor(List<String> excluded) {
    if (!exclusions.isEmpty() && !excluded.equals(lastExcluded)) {
      header =
          MaskHeader.format(
              Stream.concat(exclusions.stream(), excluded.stream().map(MaskHeader::keyOf))
                  .distinct()
                  .collect(Collectors.toMap(key -> key, key -> MaskHeader.EXCLUDED)));
      lastExcluded = excluded;
    }
    return header;
  }

  /** The same writer, and so the same schemas, for as long as the shape is equal. */
  @SuppressWarnings("ReferenceEquality") // Spares most batches a deep comparison.
  private EnvelopeWriter writerFor(Shape shape) {
    if (writer == null || (shape != lastShape && !shape.equals(lastShape))) {
      writer = new EnvelopeWriter(origin, shape, topic);
    }
    lastShape = shape;
    return writer;
  }
}
