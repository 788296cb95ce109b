package io.rowtide.core.envelope;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;

/**
 * A Connect schema as registries' converters map it: an optional field is a union with null as its
 * default, parameters are a property, and a struct is a record, of which each name has only one.
 */
final class AvroSchemas {
  private final Map<String, Schema> records = new HashMap<>();

  private AvroSchemas() {}

  /** Printed and parsed again, under the specification's rules for names and defaults. */
  static Schema of(org.apache.kafka.connect.data.Schema connect) {
    return new Schema.Parser(NameValidator.STRICT_VALIDATOR)
        .setValidateDefaults(true)
        .parse(new AvroSchemas().convert(connect).toString());
  }

  private Schema convert(org.apache.kafka.connect.data.Schema connect) {
    Schema avro =
        switch (connect.type()) {
          case INT8, INT16, INT32 -> Schema.create(Schema.Type.INT);
          case INT64 -> Schema.create(Schema.Type.LONG);
          case FLOAT32 -> Schema.create(Schema.Type.FLOAT);
          case FLOAT64 -> Schema.create(Schema.Type.DOUBLE);
          case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
          case STRING -> Schema.create(Schema.Type.STRING);
          case BYTES -> bytes(connect);
          case ARRAY -> Schema.createArray(convert(connect.valueSchema()));
          case MAP -> Schema.createMap(convert(connect.valueSchema()));
          case STRUCT -> record(connect);
        };
    if (connect.parameters() != null) {
      avro.addProp("connect.parameters", connect.parameters());
    }
    if (avro.getType() == Schema.Type.RECORD) {
      Schema first = records.putIfAbsent(avro.getFullName(), avro);
      if (first != null && !first.equals(avro)) {
        throw new AssertionError(avro.getFullName() + " has two definitions");
      }
    }
    return connect.isOptional() ? Schema.createUnion(Schema.create(Schema.Type.NULL), avro) : avro;
  }

  private static Schema bytes(org.apache.kafka.connect.data.Schema connect) {
    Schema bytes = Schema.create(Schema.Type.BYTES);
    if (!Decimal.LOGICAL_NAME.equals(connect.name())) {
      return bytes;
    }
    Map<String, String> parameters = connect.parameters();
    return LogicalTypes.decimal(
            Integer.parseInt(parameters.getOrDefault("connect.decimal.precision", "64")),
            Integer.parseInt(parameters.get(Decimal.SCALE_FIELD)))
        .addToSchema(bytes);
  }

  private Schema record(org.apache.kafka.connect.data.Schema connect) {
    List<Schema.Field> fields = new ArrayList<>();
    for (Field field : connect.fields()) {
      Object fallback = field.schema().isOptional() ? JsonProperties.NULL_VALUE : null;
      fields.add(new Schema.Field(field.name(), convert(field.schema()), null, fallback));
    }
    return Schema.createRecord(connect.name(), null, null, false, fields);
  }
}
