package io.rowtide.core.envelope;

import io.rowtide.core.Version;
import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.type.ColumnSchemas;
import io.rowtide.core.type.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Turns the changes of one shape into record keys and values. For one thread. */
public final class EnvelopeWriter {
  private static final Schema SOURCE =
      SchemaBuilder.struct()
          .name("io.rowtide.Source")
          .field(Fields.VERSION, Schema.STRING_SCHEMA)
          .field(Fields.CONNECTOR, Schema.STRING_SCHEMA)
          .field(Fields.NAME, Schema.STRING_SCHEMA)
          .field(Fields.TS_MS, Schema.INT64_SCHEMA)
          .field(Fields.SNAPSHOT, Schema.OPTIONAL_STRING_SCHEMA)
          .field(Fields.DB, Schema.STRING_SCHEMA)
          .field(Fields.SCHEMA, Schema.STRING_SCHEMA)
          .field(Fields.TABLE, Schema.STRING_SCHEMA)
          .field(Fields.POSITION, Schema.STRING_SCHEMA)
          .field(Fields.PREV, Schema.OPTIONAL_STRING_SCHEMA)
          .field(Fields.SEQ, Schema.INT64_SCHEMA)
          .field(Fields.GENERATION, Schema.INT64_SCHEMA)
          .field(Fields.SCOPE, Schema.OPTIONAL_STRING_SCHEMA)
          .build();

  private final Origin origin;
  private final Shape shape;
  private final Schema keySchema;
  private final Schema rowSchema;
  private final Schema valueSchema;

  // An event's prev is nearly always the position written just before it.
  private Position lastPosition = Position.START;
  private String lastPositionText = lastPosition.toString();

  public EnvelopeWriter(Origin origin, Shape shape, String topic) {
    this.origin = origin;
    this.shape = shape;
    // Schema registries need each part of a name to be an identifier.
    String namespace = topic.replaceAll("[^\\w.]", "_").replaceAll("(^|\\.)(?=[\\d.]|$)", "$1_");
    SchemaBuilder key = SchemaBuilder.struct().name(namespace + ".Key");
    for (int index : shape.key()) {
      Column column = shape.columns().get(index);
      key.field(column.name(), schemaOf(column.type(), true));
    }
    keySchema = key.build();
    SchemaBuilder row = SchemaBuilder.struct().name(namespace + ".Value").optional();
    for (int i = 0; i < shape.columns().size(); i++) {
      Column column = shape.columns().get(i);
      row.field(column.name(), schemaOf(column.type(), shape.key().contains(i)));
    }
    rowSchema = row.build();
    valueSchema =
        SchemaBuilder.struct()
            .name(namespace + ".Envelope")
            .field(Fields.BEFORE, rowSchema)
            .field(Fields.AFTER, rowSchema)
            .field(Fields.SOURCE, SOURCE)
            .field(Fields.OP, Schema.STRING_SCHEMA)
            .field(Fields.TS_MS, Schema.OPTIONAL_INT64_SCHEMA)
            .field(Fields.UNCHANGED, SchemaBuilder.array(Schema.STRING_SCHEMA).optional().build())
            .field(
                Fields.LITERALS,
                SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.STRING_SCHEMA).optional().build())
            .build();
  }

  private static Schema schemaOf(ColumnType type, boolean inKey) {
    return ColumnSchemas.toSchema(type, !inKey);
  }

  public Shape shape() {
    return shape;
  }

  public Schema keySchema() {
    return keySchema;
  }

  public Schema valueSchema() {
    return valueSchema;
  }

  /** The record's key. A truncate has none, nor has a row of a table with no key. */
  public @Nullable Struct key(Change change) {
    if (change.op() == Op.TRUNCATE || shape.key().isEmpty()) {
      return null;
    }
    Struct key = new CheckedStruct(keySchema);
    List<Field> fields = keySchema.fields();
    for (int i = 0; i < fields.size(); i++) {
      put(key, fields.get(i), change.row(), shape.key().get(i));
    }
    return key;
  }

  /** The record's value. The change must have a link. */
  public Struct value(Change change, long nowMs) {
    List<Field> fields = valueSchema.fields();
    Struct value = new CheckedStruct(valueSchema);
    Row before = change.before();
    Row after = change.after();
    boolean plain = true;
    if (before != null) {
      plain &= putRow(value, fields.get(0), before);
    }
    if (after != null) {
      plain &= putRow(value, fields.get(1), after);
    }
    value.put(fields.get(2), source(change));
    value.put(fields.get(3), change.op().code());
    value.put(fields.get(4), nowMs);
    if (!plain) {
      listSpecialCells(value, before, after);
    }
    return value;
  }

  /** Returns whether every cell was a value. */
  private boolean putRow(Struct value, Field image, Row row) {
    Struct struct = new CheckedStruct(rowSchema);
    List<Field> fields = rowSchema.fields();
    boolean plain = true;
    for (int i = 0; i < fields.size(); i++) {
      plain &= put(struct, fields.get(i), row, i);
    }
    value.put(image, struct);
    return plain;
  }

  private boolean put(Struct struct, Field field, Row row, int index) {
    Object cell = row.cell(index);
    ColumnType type = shape.columns().get(index).type();
    Object value = cell;
    if (cell instanceof Literal literal) {
      value = WireValues.nearest(literal, type);
      if (value == null && !field.schema().isOptional()) {
        value = KeyStandIns.of(literal, shape, index);
      }
    } else if (cell == Unchanged.CELL) {
      value = WireValues.placeholder(type);
    }
    struct.put(field, WireValues.toWire(value, type, field.schema()));
    return !(cell instanceof Literal) && cell != Unchanged.CELL;
  }

  private void listSpecialCells(Struct value, @Nullable Row before, @Nullable Row after) {
    List<String> unchanged = new ArrayList<>();
    Map<String, String> literals = new TreeMap<>();
    for (int i = 0; i < shape.columns().size(); i++) {
      String name = shape.columns().get(i).name();
      if (before != null && before.cell(i) instanceof Literal literal) {
        literals.put(Fields.BEFORE + "." + name, literal.text());
      }
      if (after != null && after.cell(i) instanceof Literal literal) {
        literals.put(Fields.AFTER + "." + name, literal.text());
      } else if (after != null && after.cell(i) == Unchanged.CELL) {
        unchanged.add(name);
      }
    }
    value.put(Fields.UNCHANGED, unchanged.isEmpty() ? null : unchanged);
    value.put(Fields.LITERALS, literals.isEmpty() ? null : literals);
  }

  private Struct source(Change change) {
    Link link = Objects.requireNonNull(change.link(), "an event has a link");
    Position prev = link.prev();
    String prevText =
        prev == null ? null : prev.equals(lastPosition) ? lastPositionText : prev.toString();
    lastPosition = link.position();
    lastPositionText = lastPosition.toString();
    String snapshot =
        change.endsSnapshot() ? Fields.LAST : change.op() == Op.SNAPSHOT ? "true" : "false";
    List<Field> fields = SOURCE.fields();
    return new CheckedStruct(SOURCE)
        .put(fields.get(0), Version.CURRENT)
        .put(fields.get(1), origin.engine())
        .put(fields.get(2), origin.prefix())
        .put(fields.get(3), change.sourceTimeMs())
        .put(fields.get(4), snapshot)
        .put(fields.get(5), Objects.requireNonNullElse(origin.database(), shape.table().schema()))
        .put(fields.get(6), shape.table().schema())
        .put(fields.get(7), shape.table().name())
        .put(fields.get(8), lastPositionText)
        .put(fields.get(9), prevText)
        .put(fields.get(10), link.seq())
        .put(fields.get(11), link.generation())
        .put(fields.get(12), link.scope().text());
  }
}
