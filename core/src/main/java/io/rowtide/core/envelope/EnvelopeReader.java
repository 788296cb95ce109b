package io.rowtide.core.envelope;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.type.ColumnSchemas;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Turns one topic's records back into changes. It keeps what it derived from the last schemas, so
 * consecutive changes share one {@link Shape}. For one thread.
 */
public final class EnvelopeReader {
  private static final Op[] OPS = Op.values();

  private @Nullable Layout layout;
  private @Nullable Shape shape;
  private @Nullable Schema keySchema;
  private Position lastPosition = Position.START;
  private String lastPositionText = lastPosition.toString();

  /**
   * Reads a record that is not a tombstone. A truncate has no key, so its shape has the key of the
   * record before it if that was of the same table, else the row's required fields.
   *
   * @throws DataException if it is not an event, with a message that holds none of its values
   */
  public Change read(@Nullable Schema recordKeySchema, Object recordValue) {
    if (!(recordValue instanceof Struct value)) {
      throw new DataException(
          "The record's value has no schema, so its types are unknown. Set value.converter.schemas.enable=true on the source and the sink, or use a converter with a schema registry.");
    }
    Layout fields = layout;
    if (fields == null || !Objects.equals(fields.schema, value.schema())) {
      fields = new Layout(value.schema());
      layout = fields;
      shape = null;
    }
    Struct source = (Struct) required(value, fields.source);
    Op op = op(required(value, fields.op));
    Link link = link(fields, source);
    boolean keyless =
        op == Op.TRUNCATE || (recordKeySchema == null && link != null && hasNoKey(fields));
    Shape current = shape(fields, source, keyless ? null : keyed(recordKeySchema));
    Map<?, ?> literals = (Map<?, ?>) optional(value, fields.literals);
    List<?> unchanged = (List<?>) optional(value, fields.unchanged);
    Row before = row(value, fields.before, current, literals, null);
    Row after = row(value, fields.after, current, literals, unchanged);
    if (op != Op.TRUNCATE && (op == Op.DELETE ? before : after) == null) {
      throw new DataException(
          "An event of %s with op '%s' has no row. Check the transforms that it passed through."
              .formatted(current.table(), op.code()));
    }
    return new Change(
        current,
        op,
        before,
        op == Op.DELETE ? null : after,
        (Long) required(source, fields.sourceTime),
        link,
        Fields.LAST.equals(optional(source, fields.snapshot)));
  }

  private static Schema keyed(@Nullable Schema schema) {
    if (schema == null || schema.type() != Schema.Type.STRUCT || schema.fields().isEmpty()) {
      throw new DataException(
          "The record's key is missing or has no schema, so its key columns are unknown. Set key.converter to the value's converter, with key.converter.schemas.enable=true, on the source and the sink.");
    }
    return schema;
  }

  private Shape shape(Layout fields, Struct source, @Nullable Schema key) {
    Object schemaName = optional(source, fields.schemaName);
    String namespace = (String) (schemaName != null ? schemaName : required(source, fields.db));
    String name = (String) required(source, fields.table);
    Shape known = shape;
    if (known != null
        && known.table().name().equals(name)
        && known.table().schema().equals(namespace)
        && (key == null || Objects.equals(key, keySchema))) {
      return known;
    }
    TableId table = new TableId(namespace, name);
    String engine = (String) required(source, fields.connector);
    List<Field> rowFields = fields.after.schema().fields();
    List<Column> columns = new ArrayList<>();
    for (Field field : rowFields) {
      String label = table + "." + field.name();
      columns.add(
          new Column(field.name(), ColumnSchemas.fromSchema(field.schema(), engine, label)));
    }
    List<String> keyNames =
        (key != null ? key.fields().stream() : rowFields.stream().filter(EnvelopeReader::isKey))
            .map(Field::name)
            .toList();
    if (!rowFields.stream().map(Field::name).toList().containsAll(keyNames)) {
      throw new DataException(
          "The key of %s has the fields %s, which are not all columns of its row. Remove the transform that changes one without the other."
              .formatted(table, keyNames));
    }
    keySchema = key;
    shape = Shape.keyedBy(table, columns, keyNames);
    return shape;
  }

  private static boolean hasNoKey(Layout fields) {
    return fields.after.schema().fields().stream().noneMatch(EnvelopeReader::isKey);
  }

  private static boolean isKey(Field field) {
    return !field.schema().isOptional();
  }

  private static @Nullable Row row(
      Struct value,
      Field image,
      Shape shape,
      @Nullable Map<?, ?> literals,
      @Nullable List<?> unchanged) {
    Struct struct = (Struct) optional(value, image);
    if (struct == null) {
      return null;
    }
    List<Field> fields = image.schema().fields();
    @Nullable Object[] cells = new Object[fields.size()];
    for (int i = 0; i < cells.length; i++) {
      Field field = fields.get(i);
      Object literal = literals == null ? null : literals.get(image.name() + "." + field.name());
      if (literal != null) {
        cells[i] = new Literal((String) literal);
      } else if (unchanged != null && unchanged.contains(field.name())) {
        cells[i] = Unchanged.CELL;
      } else {
        cells[i] = WireValues.fromWire(optional(struct, field), shape.columns().get(i).type());
      }
    }
    return new Row(cells);
  }

  private @Nullable Link link(Layout fields, Struct source) {
    String positionText = (String) optional(source, fields.position);
    if (positionText == null || fields.seq == null || fields.generation == null) {
      return null;
    }
    String prevText = (String) optional(source, fields.prev);
    Position prev =
        prevText == null
            ? null
            : prevText.equals(lastPositionText) ? lastPosition : parse(prevText);
    lastPosition = parse(positionText);
    lastPositionText = positionText;
    return new Link(
        lastPosition,
        prev,
        (Long) required(source, fields.seq),
        (Long) required(source, fields.generation),
        scope((String) optional(source, fields.scope)));
  }

  private static Scope scope(@Nullable String text) {
    try {
      return Scope.parse(text);
    } catch (IllegalArgumentException malformed) {
      throw new DataException(
          "The event's source.scope is not one that this Rowtide knows. Upgrade the plugin.");
    }
  }

  private static Position parse(String text) {
    try {
      return Position.parse(text);
    } catch (IllegalArgumentException malformed) {
      throw new DataException(
          "The event's source.position or source.prev is not one that Rowtide wrote. Remove the transform that changes it.");
    }
  }

  private static Op op(Object code) {
    for (Op op : OPS) {
      if (op.code().equals(code)) {
        return op;
      }
    }
    throw new DataException(
        "The event's op is none of r, c, u, d and t. Subscribe the sink to table topics only.");
  }

  /** {@code Struct.get} would turn a NULL into the field's default. */
  private static @Nullable Object optional(Struct struct, @Nullable Field field) {
    if (field == null) {
      return null;
    }
    return field.schema().defaultValue() == null
        ? struct.get(field)
        : struct.getWithoutDefault(field.name());
  }

  private static Object required(Struct struct, Field field) {
    Object value = optional(struct, field);
    if (value == null) {
      throw Layout.notAnEvent(field.name());
    }
    return value;
  }
}
