package io.rowtide.core.envelope;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows of one topic and one pair of schemas. The columns are those of the key that the value
 * lacks, and then the value's.
 */
final class PlainReader {
  /** The column of a key that is a single value, with no name. */
  private static final String KEY_COLUMN = "_key";

  private final String topic;
  private final @Nullable Schema recordKeySchema;
  private final Schema valueSchema;
  private final Schema keySchema;
  private final StructReader keys;
  private final StructReader values;
  private final Shape shape;

  PlainReader(ConnectRecord<?> record, Schema valueSchema) {
    topic = record.topic();
    recordKeySchema = RecordReader.keySchema(record);
    this.valueSchema = valueSchema;
    keySchema = asStruct(recordKeySchema);
    TableId table = RecordFormat.Plain.tableOf(topic);
    keys = new StructReader(table, "", keySchema, keySchema.fields(), false);
    values = new StructReader(table, "", valueSchema, valueSchema.fields(), false);
    List<String> inValue = values.columns().stream().map(Column::name).toList();
    List<Column> columns = new ArrayList<>(keys.columns());
    columns.removeIf(column -> inValue.contains(column.name()));
    columns.addAll(values.columns());
    shape = Shape.keyedBy(table, columns, keys.columns().stream().map(Column::name).toList());
  }

  boolean fits(ConnectRecord<?> record, Schema schema) {
    return topic.equals(record.topic())
        && valueSchema.equals(schema)
        && Objects.equals(recordKeySchema, RecordReader.keySchema(record));
  }

  Schema valueSchema() {
    return valueSchema;
  }

  /** A row is an update, since nothing says whether its key is new. A tombstone is a delete. */
  Change read(ConnectRecord<?> record) {
    @Nullable Object[] cells = new Object[shape.columns().size()];
    int firstOfValue = cells.length - values.columns().size();
    Struct value = (Struct) record.value();
    if (value != null) {
      Row row = values.readForeign(value, shape.key().isEmpty());
      for (int i = 0; i < row.size(); i++) {
        cells[firstOfValue + i] = row.cell(i);
      }
    }
    Row key = keys.readForeign(keyOf(record), true);
    for (int i = 0; i < key.size(); i++) {
      int index = shape.key().get(i);
      if (value == null || index < firstOfValue) {
        cells[index] = key.cell(i);
      } else if (!new Row(new Object[] {cells[index]})
          .equals(new Row(new Object[] {key.cell(i)}))) {
        throw new DataException(
            "The field %s of %s differs between the record's key and its value, in type or content. Make the producer write them alike, or rename one with a transform."
                .formatted(shape.columns().get(index).name(), shape.table()));
      }
    }
    Row row = new Row(cells);
    long timeMs = Objects.requireNonNullElse(record.timestamp(), 0L);
    if (value == null) {
      return Change.of(shape, Op.DELETE, row, null, timeMs);
    } else if (record.headers().lastWithName(UnavailableValues.OLD_KEY) != null) {
      UnavailableValues.refuseLostValues(Change.of(shape, Op.INSERT, null, row, timeMs), "");
    }
    return Change.of(shape, shape.key().isEmpty() ? Op.INSERT : Op.UPDATE, null, row, timeMs);
  }

  private Struct keyOf(ConnectRecord<?> record) {
    if (record.key() instanceof Struct struct) {
      return struct;
    }
    Struct key = new Struct(keySchema);
    return record.key() == null ? key : key.put(KEY_COLUMN, record.key());
  }

  private static Schema asStruct(@Nullable Schema key) {
    if (key == null) {
      return SchemaBuilder.struct().build();
    }
    return key.type() == Schema.Type.STRUCT
        ? key
        : SchemaBuilder.struct().field(KEY_COLUMN, key).build();
  }
}
