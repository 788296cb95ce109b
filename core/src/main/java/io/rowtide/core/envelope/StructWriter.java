package io.rowtide.core.envelope;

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
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Writes one shape's keys and rows as structs, which are the same in every format of record. */
final class StructWriter {
  private final Shape shape;
  private final String namespace;
  private final List<String> fieldNames;
  private final Schema keySchema;

  StructWriter(Shape shape, String topic) {
    this.shape = shape;
    namespace = AvroNames.namespaceOf(topic);
    fieldNames = shape.columns().stream().map(column -> AvroNames.of(column.name())).toList();
    keySchema = struct("Key", shape.key()).build();
  }

  Schema keySchema() {
    return keySchema;
  }

  SchemaBuilder named(String name) {
    return SchemaBuilder.struct().name(namespace + "." + name);
  }

  /** A struct that begins with the columns. Their ids stay out of the key, whose bytes matter. */
  SchemaBuilder rowSchema() {
    SchemaBuilder row = struct("Value", IntStream.range(0, fieldNames.size()).boxed().toList());
    for (int i = 0; i < fieldNames.size(); i++) {
      ColumnSchemas.addId(row, fieldNames.get(i), shape.columns().get(i));
    }
    return row;
  }

  private SchemaBuilder struct(String name, List<Integer> indexes) {
    SchemaBuilder struct = named(name);
    for (int index : indexes) {
      Column column = shape.columns().get(index);
      String field = fieldNames.get(index);
      ColumnSchemas.addField(struct, field, column, !shape.key().contains(index));
      if (!field.equals(column.name())) {
        struct.parameter(AvroNames.ESCAPED, "true");
      }
    }
    return struct;
  }

  /** A truncate has no key, nor has a row of a table with none. */
  @Nullable Struct key(Change change) {
    if (change.op() == Op.TRUNCATE || shape.key().isEmpty()) {
      return null;
    }
    @Nullable Object[] values = new Object[shape.key().size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = wire(keySchema.fields().get(i), change.row(), shape.key().get(i));
    }
    return Structs.ofValid(keySchema, values);
  }

  /** A struct of a schema that {@link #rowSchema} began. Any further fields are yet to be put. */
  Struct row(Schema schema, Row row) {
    List<Field> fields = schema.fields();
    @Nullable Object[] values = new Object[fieldNames.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = wire(fields.get(i), row, i);
    }
    return Structs.ofValid(schema, values);
  }

  /** Whether every cell is a value. */
  static boolean isPlain(@Nullable Row row) {
    for (int i = 0; row != null && i < row.size(); i++) {
      if (row.cell(i) instanceof Literal || row.cell(i) == Unchanged.CELL) {
        return false;
      }
    }
    return true;
  }

  private @Nullable Object wire(Field field, Row row, int index) {
    Object cell = row.cell(index);
    ColumnType type = shape.columns().get(index).type();
    Object value = cell;
    if (cell instanceof Literal literal) {
      value = WireValues.nearest(literal, type);
      if (value == null && !field.schema().isOptional()) {
        value = WireValues.keyPlaceholder(literal, shape, index);
      }
    } else if (cell == Unchanged.CELL) {
      value = UnavailableValues.of(type);
    }
    if (value == null && !field.schema().isOptional()) {
      throw new DataException(
          "A row of %s has no value in its key column %s. Choose a key that is never NULL."
              .formatted(shape.table(), shape.columns().get(index).name()));
    }
    return WireValues.toWire(value, type, field.schema());
  }

  /** The fields whose cells are unchanged. */
  List<String> unchanged(Row row) {
    List<String> unchanged = new ArrayList<>();
    for (int i = 0; i < fieldNames.size(); i++) {
      if (row.cell(i) == Unchanged.CELL) {
        unchanged.add(fieldNames.get(i));
      }
    }
    return unchanged;
  }

  /** Adds each literal's text, under a prefix and its field's name. */
  void listLiterals(Row row, String prefix, Map<String, String> literals) {
    for (int i = 0; i < fieldNames.size(); i++) {
      if (row.cell(i) instanceof Literal literal) {
        literals.put(prefix + fieldNames.get(i), literal.text());
      }
    }
  }
}
