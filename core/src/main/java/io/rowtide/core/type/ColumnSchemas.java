package io.rowtide.core.type;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.ColumnId;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.errors.DataException;

/** Column types to Connect schemas, and back. No schema has a default: Connect puts it for NULL. */
public final class ColumnSchemas {
  /** Bounds a decimal's precision and scale. PostgreSQL, which allows most, has 147,455 in all. */
  public static final int MOST_DIGITS = 200_000;

  /** PostgreSQL's arrays have up to six dimensions. */
  private static final int MOST_NESTING = 8;

  private static final String SOURCE_TYPE = "rowtide.type";
  private static final String ID = "rowtide.id.";
  private static final String DETAIL = "rowtide.detail";
  private static final String PRECISION = "connect.decimal.precision";

  /** Debezium's JDBC sink names a column by this, where the field's name is not the column's. */
  private static final String COLUMN_NAME = "__debezium.source.column.name";

  private ColumnSchemas() {}

  /**
   * Adds a column to a struct. Avro defines a named record once, so every variable decimal has the
   * same schema, and its source type is a parameter of the struct around it.
   */
  public static void addField(SchemaBuilder struct, String field, Column column, boolean optional) {
    SourceType declared = column.type().sourceType();
    SchemaBuilder builder = builder(column.type());
    if (builder.type() == Schema.Type.STRUCT && declared != null) {
      struct.parameter(SOURCE_TYPE + "." + field, declared.declaration());
    } else if (builder.type() != Schema.Type.STRUCT && !field.equals(column.name())) {
      builder.parameter(COLUMN_NAME, column.name());
    }
    struct.field(field, (optional ? builder.optional() : builder).build());
  }

  /** Gives a row's schema the id of one of its columns, if that has one. */
  public static void addId(SchemaBuilder row, String field, Column column) {
    if (!column.id().isEmpty()) {
      row.parameter(ID + field, column.id());
    }
  }

  public static String idOf(Schema row, Field field) {
    return parameters(row).getOrDefault(ID + field.name(), ColumnId.NONE);
  }

  /** The type of a struct's field, which {@code label} names in the error if no kind fits. */
  public static ColumnType fromField(Schema struct, Field field, String engine, String label) {
    ColumnType type = fromSchema(field.schema(), engine, label);
    String declared = parameters(struct).get(SOURCE_TYPE + "." + field.name());
    return declared == null ? type : type.declaredAs(new SourceType(engine, declared));
  }

  public static Schema toSchema(ColumnType type, boolean optional) {
    SchemaBuilder builder = builder(type);
    return (optional ? builder.optional() : builder).build();
  }

  private static SchemaBuilder builder(ColumnType type) {
    SchemaBuilder builder =
        switch (type.kind()) {
          case DECIMAL -> Decimal.builder(type.scale());
          case VARIABLE_DECIMAL ->
              SchemaBuilder.struct()
                  .field("scale", Schema.INT32_SCHEMA)
                  .field("value", Schema.BYTES_SCHEMA);
          case ARRAY -> SchemaBuilder.array(toSchema(type.requireElement(), true));
          default -> SchemaBuilder.type(type.kind().connectType());
        };
    // Avro refuses a precision of zero.
    if (type.precision() > 0) {
      builder.parameter(PRECISION, String.valueOf(type.precision()));
    }
    if (type.kind().logicalName() != null) {
      builder.name(type.kind().logicalName()).version(1);
    }
    if (type.sourceType() != null && type.kind() != Kind.VARIABLE_DECIMAL) {
      builder.parameter(SOURCE_TYPE, type.sourceType().declaration());
    }
    if (!type.detail().isEmpty()) {
      builder.parameter(DETAIL, type.detail());
    }
    return builder;
  }

  /** The type of a column, which {@code label} names in the error if no kind fits. */
  public static ColumnType fromSchema(Schema schema, String engine, String label) {
    Kind kind = kindOf(schema).orElseThrow(() -> unknownType(schema, label));
    ColumnType type =
        switch (kind) {
          case DECIMAL ->
              ColumnType.decimal(
                  digits(number(schema, PRECISION, label), label),
                  digits(number(schema, Decimal.SCALE_FIELD, label), label));
          case ARRAY -> ColumnType.arrayOf(fromSchema(schema.valueSchema(), engine, label));
          default -> ColumnType.of(kind);
        };
    String declared = parameters(schema).get(SOURCE_TYPE);
    String detail = parameters(schema).getOrDefault(DETAIL, "");
    return declared == null ? type : type.declaredAs(new SourceType(engine, declared, detail));
  }

  /** Returns a precision or scale, unless its number would take too long to write out. */
  public static int digits(int count, String label) {
    if (count < -MOST_DIGITS || count > MOST_DIGITS) {
      throw new DataException(
          "Column %s has a decimal past the limit of %s digits. Correct its producer, or drop it with a transform."
              .formatted(label, MOST_DIGITS));
    }
    return count;
  }

  /** To be called on a schema from a topic, before anything that follows its arrays down. */
  public static void checkNesting(Schema schema, String label) {
    Schema inner = schema;
    for (int depth = 1; inner.type() == Schema.Type.ARRAY; depth++, inner = inner.valueSchema()) {
      checkNesting(depth, label);
    }
  }

  /** The same, for how many arrays deep a type is. */
  public static void checkNesting(int depth, String label) {
    if (depth > MOST_NESTING) {
      throw new DataException(
          "Column %s nests arrays past the limit of %s levels. Drop it with a transform."
              .formatted(label, MOST_NESTING));
    }
  }

  public static Map<String, String> parameters(Schema schema) {
    return Objects.requireNonNullElse(schema.parameters(), Map.of());
  }

  /** A parameter that is a whole number; zero if it is missing. */
  public static int number(Schema schema, String parameter, String label) {
    try {
      return Integer.parseInt(parameters(schema).getOrDefault(parameter, "0"));
    } catch (NumberFormatException malformed) {
      throw new DataException(
          "The schema parameter %s of column %s is not a whole number. Correct it in the producer."
              .formatted(parameter, label));
    }
  }

  /** Whether it is a schema that some column type has. */
  public static boolean knows(Schema schema) {
    return kindOf(schema).isPresent()
        && (schema.type() != Schema.Type.ARRAY || knows(schema.valueSchema()));
  }

  private static Optional<Kind> kindOf(Schema schema) {
    return Arrays.stream(Kind.values())
        .filter(kind -> kind.connectType() == schema.type())
        .filter(kind -> Objects.equals(kind.logicalName(), schema.name()))
        .findAny();
  }

  private static DataException unknownType(Schema schema, String label) {
    return new DataException(
        "Column %s has the Connect type %s%s, which Rowtide does not know. Cast it to a string or drop it with a transform."
            .formatted(label, schema.type(), schema.name() == null ? "" : " " + schema.name()));
  }
}
