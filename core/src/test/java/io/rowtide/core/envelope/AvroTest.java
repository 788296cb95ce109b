package io.rowtide.core.envelope;

import static org.apache.avro.SchemaCompatibility.SchemaCompatibilityType.COMPATIBLE;
import static org.apache.avro.SchemaCompatibility.SchemaCompatibilityType.INCOMPATIBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaCompatibility.SchemaCompatibilityType;
import org.apache.avro.SchemaParseException;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AvroTest {
  private static final SourceInfo ORIGIN = new SourceInfo("e", "p", "db");
  private static final List<String> NAMES =
      List.of(
          "id",
          "a b",
          "a_b",
          "a-b",
          "a.b",
          "a_u0020b",
          "1st",
          "_1st",
          "größe",
          "名前",
          "😀",
          "$",
          "\\",
          "_u",
          "x\n",
          "int",
          "null",
          "Value");
  private static final Column KEY = new Column("the id", ColumnType.of(Kind.INT32));

  static Stream<RecordFormat> forms() {
    return Stream.of(
        new RecordFormat.Envelope(ORIGIN),
        new RecordFormat.Flat(ORIGIN, new FlatColumnNames("the op", "_seq", "_synced_at")),
        new RecordFormat.Plain());
  }

  @ParameterizedTest
  @MethodSource("forms")
  void anyNameIsLegalAndComesBackExactly(RecordFormat form) {
    List<Column> columns =
        NAMES.stream().map(name -> new Column(name, ColumnType.of(Kind.INT32))).toList();
    for (String name : NAMES) {
      Shape shape = Shape.keyedBy(new TableId(name, name), columns, List.of(name));
      Row row = new Row(Collections.nCopies(columns.size(), 1).toArray());
      SourceRecord record = write(form, shape, row, "9-p." + name + ".." + name + ".");

      assertThat(AvroSchemas.of(record.keySchema()).getFields()).hasSize(1);
      assertThat(AvroSchemas.of(record.valueSchema()).getType()).isEqualTo(Schema.Type.RECORD);
      Shape read = new RecordReader().read(record).shape();
      assertThat(read.columns()).isEqualTo(columns);
      assertThat(read.keyNames()).containsExactly(name);
    }
  }

  @Test
  void theCheckRefusesANameThatIsNotEscaped() {
    var struct = SchemaBuilder.struct().name("p.Value").field("größe", SchemaBuilder.int32());
    assertThatThrownBy(() -> AvroSchemas.of(struct)).isInstanceOf(SchemaParseException.class);
  }

  @Test
  void aFieldsNameGivesItsColumnsBackSoNoTwoCollide() {
    List<String> parts = List.of("_", "u", "_u", "00", "5f", "20", " ", "é", "😀", "\ud83d", "$1");
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      StringBuilder name = new StringBuilder();
      random.ints(1 + random.nextInt(7), 0, parts.size()).forEach(p -> name.append(parts.get(p)));
      String field = AvroNames.of(name.toString());
      assertThat(field).matches("[A-Za-z_][A-Za-z0-9_]*");
      assertThat(AvroNames.columnOf(field)).isEqualTo(name.toString());
    }
    assertThat(AvroNames.of("order_id")).isEqualTo("order_id");
  }

  @ParameterizedTest
  @MethodSource("forms")
  void anAddedColumnOfAnyTypeIsCompatibleWithEveryEarlierVersionBothWays(RecordFormat form) {
    List<Column> columns = new ArrayList<>(List.of(KEY));
    List<Schema> versions = new ArrayList<>(List.of(valueSchema(form, columns)));
    for (ColumnType type : everyType()) {
      columns.add(0, new Column("column " + columns.size(), type));
      Schema next = valueSchema(form, columns);
      for (Schema earlier : versions) {
        assertThat(compatibility(next, earlier)).isEqualTo(COMPATIBLE);
        assertThat(compatibility(earlier, next)).isEqualTo(COMPATIBLE);
      }
      versions.add(next);
    }
  }

  @ParameterizedTest
  @MethodSource("forms")
  void aRetypedColumnIsNotCompatible(RecordFormat form) {
    Schema text = valueSchema(form, List.of(KEY, new Column("c", ColumnType.of(Kind.STRING))));
    Schema number = valueSchema(form, List.of(KEY, new Column("c", ColumnType.of(Kind.INT32))));
    assertThat(compatibility(number, text)).isEqualTo(INCOMPATIBLE);
  }

  private static List<ColumnType> everyType() {
    List<ColumnType> types = new ArrayList<>(List.of(ColumnType.decimal(12, 2)));
    for (Kind kind : Kind.values()) {
      if (kind != Kind.ARRAY) {
        types.add(ColumnType.of(kind).declaredAs(new SourceType("e", kind.name())));
        types.add(ColumnType.arrayOf(ColumnType.of(kind)));
      }
    }
    return types;
  }

  private static Schema valueSchema(RecordFormat form, List<Column> columns) {
    Shape shape = Shape.keyedBy(new TableId("s", "t"), columns, List.of(KEY.name()));
    Object[] cells = new Object[columns.size()];
    cells[shape.key().get(0)] = 1;
    return AvroSchemas.of(write(form, shape, new Row(cells), "p.s.t").valueSchema());
  }

  private static SourceRecord write(RecordFormat form, Shape shape, Row row, String topic) {
    return form.writer(shape, topic)
        .write(
            new SourceRecord(null, null, topic, null, null),
            Change.of(shape, Op.INSERT, null, row, 0));
  }

  private static SchemaCompatibilityType compatibility(Schema reader, Schema writer) {
    return SchemaCompatibility.checkReaderWriterCompatibility(reader, writer).getType();
  }
}
