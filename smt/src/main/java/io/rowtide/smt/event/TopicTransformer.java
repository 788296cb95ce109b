package io.rowtide.smt.event;

import io.rowtide.core.batch.BatchEnvelope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.RecordFormat;
import io.rowtide.core.envelope.RecordReader;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.TransformRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.common.cache.Cache;
import org.apache.kafka.common.cache.LRUCache;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Takes each of one topic's records to the rewriter of its table. For one thread. */
final class TopicTransformer {
  /** A topic has one table, unless a router has merged several. */
  private static final int MOST_VERSIONS = 16;

  private record Version(Shape shape, RecordFormat format, @Nullable Schema plainRow) {}

  /** A delete's key, as its record has it and as cells, which may be literals. */
  private record Deleted(Object key, List<@Nullable Object> cells) {}

  private final String topic;
  private final TransformRules rules;
  private final TransformPlanner planner;
  private final RecordReader reader = new RecordReader();
  private final Cache<Version, RecordRewriter> rewriters = new LRUCache<>(MOST_VERSIONS);

  // Of the latest row. A tombstone names no table, and is taken for that of the row before it.
  private @Nullable Version version;
  private @Nullable RecordRewriter rewriter;
  private @Nullable Schema keySchema;
  private @Nullable Deleted deleted;

  private @Nullable ChangeRewriter batchRewriter;

  TopicTransformer(String topic, TransformRules rules, TransformPlanner planner) {
    this.topic = topic;
    this.rules = rules;
    this.planner = planner;
  }

  <R extends ConnectRecord<R>> @Nullable R apply(R record) {
    Object key = record.key();
    if ((key == null && RecordReader.isTombstone(record)) || reader.isNotice(record)) {
      return record;
    } else if (key != null && !(key instanceof Struct)) {
      throw new FatalTransformError(
          "The key of a record of topic %s is not a struct with a schema, so it may hold any column. Set key.converter.schemas.enable=true, and put this transform before any that reshapes the key."
              .formatted(topic));
    } else if (RecordReader.isTombstone(record)) {
      return tombstone(record);
    }
    Change change = reader.read(record);
    RecordRewriter current = rewriterOf(record, change);
    keySchema = record.keySchema();
    deleted = key != null && change.op() == Op.DELETE ? new Deleted(key, keyOf(change)) : null;
    return current.rewrite(record, change);
  }

  /** Takes whether a source has held the rules to its catalog. */
  BatchEnvelope transform(BatchEnvelope batch, boolean checked) {
    if (batchRewriter == null || !batchRewriter.takes(batch.shape())) {
      InputTable table = InputTable.of(batch.shape().table(), batch.shape(), false);
      ChangeRewriter created = plan(table, batch.shape());
      if (!checked) {
        RuleChecks.refuseNearMisses(rules, table);
      }
      batchRewriter = created;
    }
    return batchRewriter.rewrite(batch);
  }

  private RecordRewriter rewriterOf(ConnectRecord<?> record, Change change) {
    RecordFormat format = reader.format();
    Version next =
        new Version(
            change.shape(),
            format,
            format instanceof RecordFormat.Plain ? record.valueSchema() : null);
    if (rewriter == null || !next.equals(version)) {
      rewriter =
          Objects.requireNonNullElseGet(rewriters.get(next), () -> create(record, change, next));
      rewriters.put(next, rewriter);
    }
    // Equal shapes are compared in full only once.
    version = next;
    return rewriter;
  }

  private RecordRewriter create(ConnectRecord<?> record, Change change, Version of) {
    TableId table = of.shape().table();
    if (of.plainRow() != null) {
      PlainRows.requireColumns(topic, of.plainRow());
      table = guessTable(record).orElseThrow(this::unnamed);
    }
    InputTable columns = InputTable.of(table, of.shape(), false);
    RecordRewriter created = plan(columns, of.shape(), of.format());
    // Rowtide's sources have held all their rules to the catalog.
    if (!(record instanceof SourceRecord) || change.link() == null) {
      RuleChecks.refuseNearMisses(rules, columns);
    }
    return created;
  }

  private RecordRewriter plan(InputTable table, Shape shape, RecordFormat format) {
    return new RecordRewriter(plan(table, shape), format, topic);
  }

  private ChangeRewriter plan(InputTable table, Shape shape) {
    RuleChecks.requireColumns(rules, table);
    return new ChangeRewriter(planner.plan(table), table, shape);
  }

  /** One whose table cannot be told is dropped: it only repeats a delete that has gone by. */
  private <R extends ConnectRecord<R>> @Nullable R tombstone(R record) {
    if (rewriter != null && deleted != null && deleted.key().equals(record.key())) {
      return rewriter.tombstone(record, deleted.cells());
    }
    Change delete = reader.readTombstone(record);
    if (rewriter != null && Objects.equals(keySchema, record.keySchema())) {
      return rewriter.tombstone(record, keyOf(delete));
    }
    Shape shape = delete.shape();
    return guessTable(record)
        .map(id -> plan(InputTable.of(id, shape, true), shape, new RecordFormat.Plain()))
        .map(lone -> lone.tombstone(record, keyOf(delete)))
        .orElse(null);
  }

  private Optional<TableId> guessTable(ConnectRecord<?> record) {
    List<ColumnSelector> selectors = rules.selectors();
    return selectors.stream().allMatch(ColumnSelector::fitsTopicName)
        ? PlainRows.table(record, selectors)
        : Optional.empty();
  }

  private FatalTransformError unnamed() {
    return new FatalTransformError(
        "A plain row of topic %s does not name its table, and a topic's name cannot spell every table's. Put this transform before the one that unwraps the event."
            .formatted(topic));
  }

  private static List<@Nullable Object> keyOf(Change change) {
    List<@Nullable Object> cells = new ArrayList<>();
    change.shape().key().forEach(index -> cells.add(change.row().cell(index)));
    return cells;
  }
}
