package io.rowtide.core.batch;

import static java.math.RoundingMode.UNNECESSARY;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.type.ColumnSchemas;
import io.rowtide.core.type.ColumnType;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.jspecify.annotations.Nullable;

/** Writes and reads one shape's cells, as its {@link BatchSchema} lays them out. */
final class RowCodec {
  private final ColumnType[] types;
  private final String[] labels;

  RowCodec(Shape shape) {
    types = shape.columns().stream().map(Column::type).toArray(ColumnType[]::new);
    labels =
        shape.columns().stream()
            .map(column -> shape.table() + "." + column.name())
            .toArray(String[]::new);
  }

  void write(Row row, BinaryEncoder out) throws IOException {
    for (int i = 0; i < types.length; i++) {
      Object cell = row.cell(i);
      if (cell == null) {
        out.writeIndex(BatchSchema.NULL);
      } else if (cell instanceof Literal literal) {
        out.writeIndex(BatchSchema.LITERAL);
        out.writeString(literal.text());
      } else if (cell == Unchanged.CELL) {
        out.writeIndex(BatchSchema.UNCHANGED);
        out.writeEnum(0);
      } else {
        out.writeIndex(BatchSchema.VALUE);
        writeValue(cell, types[i], out);
      }
    }
  }

  private static void writeValue(Object value, ColumnType type, BinaryEncoder out)
      throws IOException {
    switch (type.kind()) {
      case BOOLEAN -> out.writeBoolean((Boolean) value);
      case INT16 -> out.writeInt((Short) value);
      case INT32, DATE -> out.writeInt((Integer) value);
      case INT64, TIME, TIMESTAMP, NANO_TIME, NANO_TIMESTAMP -> out.writeLong((Long) value);
      case FLOAT32 -> out.writeFloat((Float) value);
      case FLOAT64 -> out.writeDouble((Double) value);
      case STRING, JSON, UUID, XML, ZONED_TIMESTAMP, ZONED_TIME, INTERVAL ->
          out.writeString((String) value);
      case BYTES -> out.writeBytes((byte[]) value);
      case DECIMAL -> writeUnscaled(((BigDecimal) value).setScale(type.scale(), UNNECESSARY), out);
      case VARIABLE_DECIMAL -> {
        out.writeInt(((BigDecimal) value).scale());
        writeUnscaled((BigDecimal) value, out);
      }
      case ARRAY -> writeArray((List<?>) value, type.requireElement(), out);
    }
  }

  private static void writeUnscaled(BigDecimal value, BinaryEncoder out) throws IOException {
    out.writeBytes(value.unscaledValue().toByteArray());
  }

  private static void writeArray(List<?> elements, ColumnType type, BinaryEncoder out)
      throws IOException {
    out.writeArrayStart();
    out.setItemCount(elements.size());
    for (Object element : elements) {
      out.startItem();
      out.writeIndex(element == null ? BatchSchema.NULL : BatchSchema.VALUE);
      if (element != null) {
        writeValue(element, type, out);
      }
    }
    out.writeArrayEnd();
  }

  /** Throws {@link IllegalArgumentException} for what the schema does not allow. */
  Row read(BoundedDecoder in) throws IOException {
    in.spend((long) BatchLimits.CELL_BYTES * types.length);
    @Nullable Object[] cells = new Object[types.length];
    for (int i = 0; i < cells.length; i++) {
      int branch = in.avro().readIndex();
      if (branch == BatchSchema.VALUE) {
        cells[i] = readValue(types[i], labels[i], in);
      } else if (branch != BatchSchema.NULL) {
        cells[i] = readSpecial(branch, in);
      }
    }
    return new Row(cells);
  }

  private static Object readSpecial(int branch, BoundedDecoder in) throws IOException {
    if (branch == BatchSchema.LITERAL) {
      return new Literal(in.readString());
    } else if (branch == BatchSchema.UNCHANGED && in.avro().readEnum() == 0) {
      return Unchanged.CELL;
    }
    throw new IllegalArgumentException("no such branch");
  }

  private static Object readValue(ColumnType type, String label, BoundedDecoder in)
      throws IOException {
    BinaryDecoder avro = in.avro();
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.valueOf(avro.readBoolean());
      case INT16 -> Short.valueOf(exactShort(avro.readInt()));
      case INT32, DATE -> Integer.valueOf(avro.readInt());
      case INT64, TIME, TIMESTAMP, NANO_TIME, NANO_TIMESTAMP -> Long.valueOf(avro.readLong());
      case FLOAT32 -> Float.valueOf(avro.readFloat());
      case FLOAT64 -> Double.valueOf(avro.readDouble());
      case STRING, JSON, UUID, XML, ZONED_TIMESTAMP, ZONED_TIME, INTERVAL -> in.readString();
      case BYTES -> in.readBytes();
      case DECIMAL -> in.readDecimal(type.scale(), label);
      case VARIABLE_DECIMAL -> in.readDecimal(ColumnSchemas.digits(avro.readInt(), label), label);
      case ARRAY -> readArray(type.requireElement(), label, in);
    };
  }

  private static short exactShort(int value) {
    if (value != (short) value) {
      throw new IllegalArgumentException("not a smallint");
    }
    return (short) value;
  }

  private static List<@Nullable Object> readArray(ColumnType type, String label, BoundedDecoder in)
      throws IOException {
    List<@Nullable Object> elements = new ArrayList<>();
    for (long left = in.avro().readArrayStart(); left > 0; left = in.avro().arrayNext()) {
      in.spend(BatchLimits.CELL_BYTES * left);
      for (; left > 0; left--) {
        elements.add(isPresent(in) ? readValue(type, label, in) : null);
      }
    }
    return elements;
  }

  /** Reads the branch of a union of null and one other type. */
  static boolean isPresent(BoundedDecoder in) throws IOException {
    int branch = in.avro().readIndex();
    if (branch != BatchSchema.NULL && branch != BatchSchema.VALUE) {
      throw new IllegalArgumentException("no such branch");
    }
    return branch == BatchSchema.VALUE;
  }
}
