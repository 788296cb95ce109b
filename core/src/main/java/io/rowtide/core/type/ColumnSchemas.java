package io.rowtide.core.type;

import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.errors.DataException;

/** Column types to Connect schemas, and back. No schema has a default: Connect puts it for NULL. */
public final class ColumnSchemas {
  private static final String SOURCE_TYPE = "rowtide.type";
  private static final String PRECISION = "connect.decimal.precision";

  private ColumnSchemas() {}

  public static Schema toSchema(ColumnType type, boolean optional) {
    SchemaBuilder builder =
        switch (type.kind()) {
          case DECIMAL ->
              Decimal.builder(type.scale()).parameter(PRECISION, String.valueOf(type.precision()));
          case VARIABLE_DECIMAL ->
              SchemaBuilder.struct()
                  .field("scale", Schema.INT32_SCHEMA)
                  .field("value", Schema.BYTES_SCHEMA);
          case ARRAY -> SchemaBuilder.array(toSchema(type.requireElement(), true));
          default -> SchemaBuilder.type(type.kind().connectType());
        };
    if (type.kind().logicalName() != null) {
      builder.name(type.kind().logicalName()).version(1);
    }
    if (type.sourceType() != null) {
      builder.parameter(SOURCE_TYPE, type.sourceType().declaration());
    }
    return (optional ? builder.optional() : builder).build();
  }

  /** The type of a column, which {@code label} names in the error if no kind fits. */
  public static ColumnType fromSchema(Schema schema, String engine, String label) {
    Map<String, String> parameters = Objects.requireNonNullElse(schema.parameters(), Map.of());
    Kind kind = kindOf(schema, label);
    ColumnType type =
        switch (kind) {
          case DECIMAL ->
              ColumnType.decimal(
                  Integer.parseInt(parameters.getOrDefault(PRECISION, "0")),
                  Integer.parseInt(parameters.getOrDefault(Decimal.SCALE_FIELD, "0")));
          case ARRAY -> ColumnType.arrayOf(fromSchema(schema.valueSchema(), engine, label));
          default -> ColumnType.of(kind);
        };
    String declared = parameters.get(SOURCE_TYPE);
    return declared == null ? type : type.declaredAs(new SourceType(engine, declared));
  }

  private static Kind kindOf(Schema schema, String label) {
    for (Kind kind : Kind.values()) {
      if (kind.connectType() == schema.type()
          && Objects.equals(kind.logicalName(), schema.name())) {
        return kind;
      }
    }
    throw new DataException(
        "Column %s has the Connect type %s%s, which Rowtide does not know. Cast it to a string or drop it with a transform."
            .formatted(label, schema.type(), schema.name() == null ? "" : " " + schema.name()));
  }
}
