package io.rowtide.core.envelope;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.thirdparty.ForeignType;
import io.rowtide.core.thirdparty.ForeignTypes;
import io.rowtide.core.type.ColumnSchemas;
import io.rowtide.core.type.ColumnType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Reads the structs of one schema as rows. */
final class StructReader {
  private final TableId table;
  private final List<Field> fields;
  private final List<Column> columns = new ArrayList<>();
  private final String[] labels;

  /** Null where the field's value is the cell. */
  private final @Nullable ForeignType[] foreign;

  /**
   * Reads those of a struct's fields that are columns.
   *
   * @param own whether Rowtide wrote the record. Stock transforms may still have added to it.
   */
  StructReader(TableId table, String engine, Schema struct, List<Field> fields, boolean own) {
    this.table = table;
    this.fields = fields;
    foreign = new ForeignType[fields.size()];
    labels = new String[fields.size()];
    boolean escaped = own || ColumnSchemas.parameters(struct).containsKey(AvroNames.ESCAPED);
    for (int i = 0; i < foreign.length; i++) {
      Field field = fields.get(i);
      String name = escaped ? AvroNames.columnOf(field.name()) : field.name();
      String label = table + "." + name;
      labels[i] = label;
      ColumnSchemas.checkNesting(field.schema(), label);
      ForeignType type =
          own && ColumnSchemas.knows(field.schema())
              ? null
              : ForeignTypes.of(field.schema(), engine, label);
      foreign[i] = type;
      columns.add(
          new Column(
              name,
              type == null ? ColumnSchemas.fromField(struct, field, engine, label) : type.type(),
              ColumnSchemas.idOf(struct, field)));
    }
  }

  List<Column> columns() {
    return columns;
  }

  /** The shape whose key is a record key's fields. */
  Shape keyedBy(Schema key) {
    if (key.type() != Schema.Type.STRUCT || key.fields().isEmpty()) {
      throw ConverterFault.key();
    }
    List<String> names = fields.stream().map(Field::name).toList();
    List<String> keyNames = key.fields().stream().map(Field::name).toList();
    if (!names.containsAll(keyNames)) {
      throw new DataException(
          "The key of %s has the fields %s, which are not all columns of its row. Remove the transform that changes one without the other."
              .formatted(table, keyNames));
    }
    return new Shape(table, columns, keyNames.stream().map(names::indexOf).toList());
  }

  /** In Rowtide's own rows, those are the key. */
  Shape keyedByRequiredFields() {
    List<Integer> key = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      if (!fields.get(i).schema().isOptional()) {
        key.add(i);
      }
    }
    return new Shape(table, columns, key);
  }

  /** The shape of one of Rowtide's rows that came with no key. */
  Shape keyless() {
    Shape shape = keyedByRequiredFields();
    if (!shape.key().isEmpty()) {
      throw new DataException(
          "An event of %s has lost its key. Remove the transform that drops it, and set key.converter to the value's converter."
              .formatted(table));
    }
    return shape;
  }

  /** Reads one of Rowtide's rows, whose literals are listed under a prefix and a field's name. */
  Row read(
      Struct struct,
      String prefix,
      @Nullable Map<?, ?> literals,
      @Nullable Collection<?> unchanged) {
    @Nullable Object[] cells = new Object[foreign.length];
    for (int i = 0; i < cells.length; i++) {
      String name = fields.get(i).name();
      Object literal = literals == null ? null : literals.get(prefix + name);
      if (literal != null) {
        cells[i] = new Literal((String) literal);
      } else if (unchanged != null && unchanged.contains(name)) {
        cells[i] = Unchanged.CELL;
      } else {
        cells[i] = value(struct, i);
      }
    }
    return new Row(cells);
  }

  /** Reads another producer's row. A placeholder is a value only in a row that was read whole. */
  Row readForeign(Struct struct, boolean whole) {
    @Nullable Object[] cells = new Object[foreign.length];
    for (int i = 0; i < cells.length; i++) {
      Object cell = value(struct, i);
      cells[i] =
          !whole && UnavailableValues.matches(cell, columns.get(i).type()) ? Unchanged.CELL : cell;
    }
    return new Row(cells);
  }

  private @Nullable Object value(Struct struct, int index) {
    Object wire = get(struct, fields.get(index));
    ForeignType conversion = foreign[index];
    ColumnType type = columns.get(index).type();
    return WireValues.fromWire(
        wire == null || conversion == null ? wire : conversion.toCell().apply(wire),
        type,
        labels[index]);
  }

  /** {@code Struct.get} would turn a NULL into the field's default. */
  static @Nullable Object get(Struct struct, @Nullable Field field) {
    if (field == null) {
      return null;
    }
    return field.schema().defaultValue() == null || !field.schema().isOptional()
        ? struct.get(field)
        : struct.getWithoutDefault(field.name());
  }
}
