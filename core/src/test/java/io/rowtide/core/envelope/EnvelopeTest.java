package io.rowtide.core.envelope;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.debezium.data.Envelope;
import io.debezium.data.Json;
import io.debezium.data.Uuid;
import io.debezium.data.VariableScaleDecimal;
import io.debezium.data.Xml;
import io.debezium.relational.RelationalDatabaseConnectorConfig;
import io.debezium.time.Date;
import io.debezium.time.Interval;
import io.debezium.time.MicroTime;
import io.debezium.time.MicroTimestamp;
import io.debezium.time.ZonedTime;
import io.debezium.time.ZonedTimestamp;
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
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EnvelopeTest {
  private static final Link LINK =
      new Link(new Position(1, 2, 3, 0), Position.START, 7, 5, Scope.SWEEP);
  private static final Shape SHAPE =
      Shape.keyedBy(
          new TableId("my schema", "1st"),
          List.of(
              new Column("f", ColumnType.of(Kind.FLOAT64)),
              new Column(
                  "id", ColumnType.decimal(4, 2).declaredAs(new SourceType("e", "numeric(4,2)"))),
              new Column("big", ColumnType.of(Kind.BYTES)),
              new Column("list", ColumnType.arrayOf(ColumnType.of(Kind.VARIABLE_DECIMAL)))),
          List.of("id"));

  private final EnvelopeWriter writer =
      new EnvelopeWriter(new SourceInfo("e", "p", "db"), SHAPE, "p.my-schema.1st");

  static Stream<Change> changes() {
    BigDecimal id = new BigDecimal("1.50");
    Row plain = new Row(0.5, id, new byte[] {0, -1}, Arrays.asList(new BigDecimal("1.000"), null));
    Row special =
        new Row(new Literal("NaN"), new Literal("NaN"), Unchanged.CELL, new Literal("{{1}}"));
    return Stream.of(
        new Change(SHAPE, Op.SNAPSHOT, null, plain, 9, LINK, true),
        new Change(SHAPE, Op.INSERT, null, new Row(null, id, null, null), 9, LINK, false),
        new Change(SHAPE, Op.UPDATE, plain, special, 9, LINK, false),
        new Change(
            SHAPE, Op.DELETE, new Row(null, new Literal("NaN"), null, null), null, 9, LINK, false),
        new Change(
            SHAPE,
            Op.TRUNCATE,
            null,
            null,
            9,
            new Link(LINK.position(), null, 7, 5, Scope.SWEEP),
            false));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void changeComesBackWholeThroughTheStockConverter(Change change) {
    try (JsonConverter converter = new JsonConverter()) {
      converter.configure(Map.of(), false);
      Schema keySchema = writer.key(change) == null ? null : writer.keySchema();
      byte[] key = converter.fromConnectData("t", keySchema, writer.key(change));
      byte[] value = converter.fromConnectData("t", writer.valueSchema(), writer.value(change, 10));

      Change read =
          new EnvelopeReader()
              .read(
                  converter.toConnectData("t", key).schema(),
                  converter.toConnectData("t", value).value());

      assertThat(read).isEqualTo(change);
    }
  }

  @Test
  void literalInAKeyIsNoRealKey() {
    Change change =
        Change.of(SHAPE, Op.DELETE, new Row(null, new Literal("NaN"), null, null), null, 0);
    assertThat((BigDecimal) writer.key(change).get("id")).isGreaterThan(new BigDecimal("99.99"));
  }

  @Test
  void namesAreDebeziums() {
    assertThat(
            Stream.of(
                    Kind.VARIABLE_DECIMAL,
                    Kind.JSON,
                    Kind.UUID,
                    Kind.XML,
                    Kind.DATE,
                    Kind.TIME,
                    Kind.TIMESTAMP,
                    Kind.ZONED_TIMESTAMP,
                    Kind.ZONED_TIME,
                    Kind.INTERVAL)
                .map(Kind::logicalName))
        .containsExactly(
            VariableScaleDecimal.LOGICAL_NAME,
            Json.LOGICAL_NAME,
            Uuid.LOGICAL_NAME,
            Xml.LOGICAL_NAME,
            Date.SCHEMA_NAME,
            MicroTime.SCHEMA_NAME,
            MicroTimestamp.SCHEMA_NAME,
            ZonedTimestamp.SCHEMA_NAME,
            ZonedTime.SCHEMA_NAME,
            Interval.SCHEMA_NAME);
    assertThat(Stream.of(Op.values()).map(op -> Envelope.Operation.forCode(op.code()).name()))
        .containsExactly("READ", "CREATE", "UPDATE", "DELETE", "TRUNCATE");
    assertThat(writer.valueSchema().fields())
        .map(field -> field.name())
        .startsWith(
            Envelope.FieldName.BEFORE,
            Envelope.FieldName.AFTER,
            Envelope.FieldName.SOURCE,
            Envelope.FieldName.OPERATION,
            Envelope.FieldName.TIMESTAMP);
    assertThat(writer.valueSchema().name())
        .isEqualTo("p.my_schema._1st" + Envelope.SCHEMA_NAME_SUFFIX);
    assertThat(UnavailableValues.TEXT)
        .isEqualTo(RelationalDatabaseConnectorConfig.DEFAULT_UNAVAILABLE_VALUE_PLACEHOLDER);
  }

  @Test
  void recordThatIsNotAnEventIsRefusedWithoutItsValues() {
    Struct row =
        new Struct(SchemaBuilder.struct().field("email", Schema.STRING_SCHEMA).build())
            .put("email", "marker");
    assertThatThrownBy(() -> new EnvelopeReader().read(null, row))
        .hasMessageContaining("not a change event")
        .hasMessageNotContaining("marker");
    assertThatThrownBy(() -> new EnvelopeReader().read(null, Map.of("op", "marker")))
        .hasMessageContaining("schemas.enable=true")
        .hasMessageNotContaining("marker");
  }

  @Test
  void listsOfColumnsThatAreNotTextAreRefused() {
    Schema number = Schema.INT32_SCHEMA;
    assertRefused(EnvelopeFields.LITERALS, SchemaBuilder.map(Schema.STRING_SCHEMA, number));
    assertRefused(EnvelopeFields.LITERALS, SchemaBuilder.map(number, Schema.STRING_SCHEMA));
    assertRefused(EnvelopeFields.UNCHANGED, SchemaBuilder.array(number));
  }

  private void assertRefused(String name, SchemaBuilder retyped) {
    SchemaBuilder envelope = SchemaBuilder.struct();
    writer
        .valueSchema()
        .fields()
        .forEach(
            field ->
                envelope.field(field.name(), field.name().equals(name) ? retyped : field.schema()));
    assertThatThrownBy(() -> new EnvelopeReader().read(null, new Struct(envelope.build())))
        .hasMessageContainingAll("not a change event", name);
  }
}
