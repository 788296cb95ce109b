package io.rowtide.core.batch;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.ColumnId;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.AvroNames;
import io.rowtide.core.envelope.FlatColumnNames;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.type.ColumnSchemas;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.Schema.Type;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * The Avro schema of a batch's changes. Its properties hold the table, the key and the columns'
 * types, so that it gives its shape back.
 */
record BatchSchema(SourceInfo origin, Shape shape, @Nullable FlatColumnNames flat) {
  // The branches of a cell's union. An array's element has the first two.
  static final int NULL = 0;
  static final int VALUE = 1;
  static final int LITERAL = 2;
  static final int UNCHANGED = 3;

  /** In the order of the symbols of the field {@code op}. */
  static final List<Op> OPS = List.of(Op.SNAPSHOT, Op.INSERT, Op.UPDATE, Op.DELETE, Op.TRUNCATE);

  private static final String NAMESPACE = "io.rowtide";
  private static final String SOURCE = "rowtide.source";
  private static final String KEY = "rowtide.key";
  private static final String FLAT = "rowtide.flat";
  private static final String COLUMN = "rowtide.column";

  private static final Schema LITERAL_CELL = record("Literal", field("text", Type.STRING));
  private static final Schema UNCHANGED_CELL =
      Schema.createEnum("Unchanged", null, NAMESPACE, List.of("unchanged"));
  private static final Schema VARIABLE_DECIMAL =
      record("VariableScaleDecimal", field("scale", Type.INT), field("value", Type.BYTES));

  static BatchSchema of(BatchEnvelope envelope) {
    return new BatchSchema(envelope.origin(), envelope.shape(), envelope.flat());
  }

  /** Takes only a schema that {@link #toAvro} gives, and so needs no resolving against another. */
  static BatchSchema parse(String text) {
    try {
      Schema avro = new Schema.Parser().parse(text);
      BatchSchema described = describedBy(avro);
      if (described.toAvro().equals(avro)) {
        return described;
      }
    } catch (AvroRuntimeException
        | IllegalArgumentException
        | IndexOutOfBoundsException
        | ClassCastException
        | NullPointerException foreign) {
      // Avro's parser throws each of these, and its messages quote the text.
      throw notOurs();
    }
    throw notOurs();
  }

  Schema toAvro() {
    Schema row = Schema.createUnion(Schema.create(Type.NULL), row());
    Schema change =
        record(
            "Change",
            new Field("op", Schema.createEnum("Op", null, NAMESPACE, codes())),
            new Field("before", row),
            new Field("after", row),
            field("ts_ms", Type.LONG),
            field("seq", Type.LONG),
            field("log_delta", Type.LONG),
            field("ordinal", Type.LONG),
            field("read_delta", Type.LONG));
    Map<String, Object> source = new LinkedHashMap<>();
    source.put("connector", origin.engine());
    source.put("name", origin.prefix());
    Optional.ofNullable(origin.database()).ifPresent(name -> source.put("db", name));
    source.put("schema", shape.table().schema());
    source.put("table", shape.table().name());
    change.addProp(SOURCE, source);
    change.addProp(KEY, shape.keyNames());
    if (flat != null) {
      change.addProp(FLAT, flat.all());
    }
    return change;
  }

  private static List<String> codes() {
    return OPS.stream().map(Op::code).toList();
  }

  private Schema row() {
    List<Field> fields = new ArrayList<>();
    for (Column column : shape.columns()) {
      Schema cell =
          Schema.createUnion(
              Schema.create(Type.NULL), valueOf(column.type()), LITERAL_CELL, UNCHANGED_CELL);
      Field field = new Field(AvroNames.of(column.name()), cell);
      Map<String, Object> facts = describe(column.type());
      facts.put("name", column.name());
      if (!column.id().isEmpty()) {
        facts.put("id", column.id());
      }
      field.addProp(COLUMN, facts);
      fields.add(field);
    }
    if (flat != null) {
      Schema instant = LogicalTypes.timestampMillis().addToSchema(Schema.create(Type.LONG));
      fields.add(field(AvroNames.of(flat.op()), Type.STRING));
      fields.add(field(AvroNames.of(flat.seq()), Type.LONG));
      fields.add(new Field(AvroNames.of(flat.syncedAt()), instant));
    }
    return record("Row", fields.toArray(Field[]::new));
  }

  private static Schema valueOf(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Schema.create(Type.BOOLEAN);
      case INT16, INT32 -> Schema.create(Type.INT);
      case INT64, TIME, NANO_TIME, NANO_TIMESTAMP -> Schema.create(Type.LONG);
      case FLOAT32 -> Schema.create(Type.FLOAT);
      case FLOAT64 -> Schema.create(Type.DOUBLE);
      case STRING, JSON, UUID, XML, ZONED_TIMESTAMP, ZONED_TIME, INTERVAL ->
          Schema.create(Type.STRING);
      case BYTES -> Schema.create(Type.BYTES);
      case DATE -> LogicalTypes.date().addToSchema(Schema.create(Type.INT));
      case TIMESTAMP -> LogicalTypes.localTimestampMicros().addToSchema(Schema.create(Type.LONG));
      // Avro's decimal has no scale that is negative, or above its precision.
      case DECIMAL ->
          type.scale() >= 0 && type.scale() <= type.precision() && type.precision() > 0
              ? LogicalTypes.decimal(type.precision(), type.scale())
                  .addToSchema(Schema.create(Type.BYTES))
              : Schema.create(Type.BYTES);
      case VARIABLE_DECIMAL -> VARIABLE_DECIMAL;
      case ARRAY ->
          Schema.createArray(
              Schema.createUnion(Schema.create(Type.NULL), valueOf(type.requireElement())));
    };
  }

  private static Map<String, Object> describe(ColumnType type) {
    Map<String, Object> facts = new TreeMap<>();
    facts.put("kind", type.kind().name());
    if (type.kind() == Kind.DECIMAL) {
      facts.put("precision", type.precision());
      facts.put("scale", type.scale());
    } else if (type.kind() == Kind.ARRAY) {
      facts.put("element", describe(type.requireElement()));
    }
    if (type.sourceType() != null) {
      facts.put("type", type.sourceType().declaration());
    }
    if (!type.detail().isEmpty()) {
      facts.put("detail", type.detail());
    }
    return facts;
  }

  private static BatchSchema describedBy(Schema change) {
    Map<?, ?> source = (Map<?, ?>) change.getObjectProp(SOURCE);
    SourceInfo origin =
        new SourceInfo(text(source, "connector"), text(source, "name"), (String) source.get("db"));
    TableId table = new TableId(text(source, "schema"), text(source, "table"));
    List<Column> columns = new ArrayList<>();
    for (Field field : change.getField("after").schema().getTypes().get(VALUE).getFields()) {
      if (field.getObjectProp(COLUMN) instanceof Map<?, ?> facts) {
        String name = text(facts, "name");
        ColumnType type = typeOf(facts, origin.engine(), table + "." + name, 0);
        columns.add(new Column(name, type, Objects.toString(facts.get("id"), ColumnId.NONE)));
      }
    }
    List<String> added = change.getObjectProp(FLAT) == null ? null : names(change, FLAT);
    return new BatchSchema(
        origin,
        Shape.keyedBy(table, columns, names(change, KEY).stream().distinct().toList()),
        added == null ? null : new FlatColumnNames(added.get(0), added.get(1), added.get(2)));
  }

  private static ColumnType typeOf(Map<?, ?> facts, String engine, String label, int depth) {
    Kind kind = Kind.valueOf(text(facts, "kind"));
    ColumnType type = ColumnType.of(kind);
    if (kind == Kind.DECIMAL) {
      type =
          ColumnType.decimal(
              ColumnSchemas.digits((Integer) required(facts, "precision"), label),
              ColumnSchemas.digits((Integer) required(facts, "scale"), label));
    } else if (kind == Kind.ARRAY) {
      ColumnSchemas.checkNesting(depth + 1, label);
      Map<?, ?> element = (Map<?, ?>) required(facts, "element");
      type = ColumnType.arrayOf(typeOf(element, engine, label, depth + 1));
    }
    return facts.get("type") instanceof String declared
        ? type.declaredAs(
            new SourceType(engine, declared, Objects.toString(facts.get("detail"), "")))
        : type;
  }

  private static List<String> names(Schema change, String property) {
    return ((List<?>) change.getObjectProp(property)).stream().map(String.class::cast).toList();
  }

  private static String text(Map<?, ?> facts, String name) {
    return (String) required(facts, name);
  }

  private static Object required(Map<?, ?> facts, String name) {
    return Optional.ofNullable(facts.get(name)).orElseThrow(BatchSchema::notOurs);
  }

  private static Schema record(String name, Field... fields) {
    return Schema.createRecord(name, null, NAMESPACE, false, List.of(fields));
  }

  private static Field field(String name, Type type) {
    return new Field(name, Schema.create(type));
  }

  private static DataException notOurs() {
    return new DataException(
        "The batch's schema is not one that Rowtide writes. Give its producer another topic.");
  }
}
