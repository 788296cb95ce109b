package io.rowtide.lake.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.MICROS;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;
import static org.apache.parquet.schema.Types.optional;

import io.rowtide.lake.type.LakeValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DecimalUtil;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.jspecify.annotations.Nullable;

/**
 * A column's type in Parquet, with the writer and the reader of its {@link LakeValues}. Iceberg's
 * own would spell a name such as "unit price" as Avro must.
 */
record ParquetColumn(
    org.apache.parquet.schema.Type type,
    BiConsumer<RecordConsumer, Object> writer,
    BiFunction<Group, Integer, Object> reader) {
  private static final int LONG_DIGITS = 18;

  static ParquetColumn of(String name, Type type) {
    return switch (type.typeId()) {
      case BOOLEAN ->
          new ParquetColumn(
              optional(BOOLEAN).named(name),
              (out, value) -> out.addBoolean((Boolean) value),
              (row, at) -> row.getBoolean(at, 0));
      case INTEGER, DATE ->
          new ParquetColumn(
              optional(INT32)
                  .as(type instanceof Types.DateType ? LogicalTypeAnnotation.dateType() : null)
                  .named(name),
              (out, value) -> out.addInteger((Integer) value),
              (row, at) -> row.getInteger(at, 0));
      case LONG, TIMESTAMP ->
          new ParquetColumn(
              optional(INT64)
                  .as(
                      type instanceof Types.TimestampType time
                          ? LogicalTypeAnnotation.timestampType(time.shouldAdjustToUTC(), MICROS)
                          : null)
                  .named(name),
              (out, value) -> out.addLong((Long) value),
              (row, at) -> row.getLong(at, 0));
      case FLOAT ->
          new ParquetColumn(
              optional(FLOAT).named(name),
              (out, value) -> out.addFloat((Float) value),
              (row, at) -> row.getFloat(at, 0));
      case DOUBLE ->
          new ParquetColumn(
              optional(DOUBLE).named(name),
              (out, value) -> out.addDouble((Double) value),
              (row, at) -> row.getDouble(at, 0));
      case BINARY ->
          new ParquetColumn(
              optional(BINARY).named(name),
              (out, value) -> out.addBinary(Binary.fromConstantByteBuffer((ByteBuffer) value)),
              (row, at) -> ByteBuffer.wrap(row.getBinary(at, 0).getBytes()));
      case DECIMAL -> decimal(name, (Types.DecimalType) type);
      case LIST -> list(name, of("element", type.asListType().elementType()));
      default ->
          new ParquetColumn(
              optional(BINARY).as(LogicalTypeAnnotation.stringType()).named(name),
              (out, value) ->
                  out.addBinary(Binary.fromConstantByteArray(((String) value).getBytes(UTF_8))),
              (row, at) -> row.getString(at, 0));
    };
  }

  private static ParquetColumn decimal(String name, Types.DecimalType type) {
    int precision = type.precision();
    int scale = type.scale();
    LogicalTypeAnnotation decimal = LogicalTypeAnnotation.decimalType(scale, precision);
    if (precision <= LONG_DIGITS) {
      return new ParquetColumn(
          optional(INT64).as(decimal).named(name),
          (out, value) -> out.addLong(((BigDecimal) value).movePointRight(scale).longValueExact()),
          (row, at) -> BigDecimal.valueOf(row.getLong(at, 0), scale));
    }
    int length = TypeUtil.decimalRequiredBytes(precision);
    return new ParquetColumn(
        optional(FIXED_LEN_BYTE_ARRAY).length(length).as(decimal).named(name),
        (out, value) ->
            out.addBinary(
                Binary.fromConstantByteArray(
                    DecimalUtil.toReusedFixLengthBytes(
                        precision, scale, (BigDecimal) value, new byte[length]))),
        (row, at) -> new BigDecimal(new BigInteger(row.getBinary(at, 0).getBytes()), scale));
  }

  private static ParquetColumn list(String name, ParquetColumn element) {
    return new ParquetColumn(
        org.apache.parquet.schema.Types.optionalList().element(element.type).named(name),
        (out, value) -> {
          List<?> elements = (List<?>) value;
          out.startGroup();
          if (!elements.isEmpty()) {
            out.startField("list", 0);
            for (Object each : elements) {
              out.startGroup();
              element.write(out, 0, each);
              out.endGroup();
            }
            out.endField("list", 0);
          }
          out.endGroup();
        },
        (row, at) -> {
          Group list = row.getGroup(at, 0);
          List<@Nullable Object> elements = new ArrayList<>();
          for (int each = 0; each < list.getFieldRepetitionCount(0); each++) {
            elements.add(element.read(list.getGroup(0, each), 0));
          }
          return elements;
        });
  }

  /** Takes the column's place in its row. */
  void write(RecordConsumer out, int at, @Nullable Object value) {
    if (value != null) {
      out.startField(type.getName(), at);
      writer.accept(out, value);
      out.endField(type.getName(), at);
    }
  }

  @Nullable Object read(Group row, int at) {
    return row.getFieldRepetitionCount(at) == 0 ? null : reader.apply(row, at);
  }
}
