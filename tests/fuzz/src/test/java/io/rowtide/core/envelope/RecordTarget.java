package io.rowtide.core.envelope;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
import io.rowtide.fuzz.Cells;
import io.rowtide.fuzz.Choices;
import io.rowtide.fuzz.Refusal;
import io.rowtide.fuzz.Target;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * A change reads back from its envelope, and from its flat row and header. With its JSON or its
 * header edited, the record is refused, or gives cells that fit their columns.
 */
public final class RecordTarget implements Target {
  private static final SourceInfo ORIGIN = new SourceInfo("postgresql", "shop", "shop");
  private static final String[] MEMBERS = {
    "\"string\"",
    "\"int32\"",
    "\"int64\"",
    "\"bytes\"",
    "\"struct\"",
    "\"array\"",
    "\"map\"",
    "\"\"",
    "\"c\"",
    "\"d\"",
    "\"t\"",
    "\"k\"",
    "\"2147483647\"",
    "\"-2147483648\"",
    "null",
    "true",
    "7",
    "2147483647",
    "1e99999",
    "[]",
    "{}",
    "{\"type\":\"int32\",\"optional\":true}",
    "[null]",
    "{\"after.text\":null}",
    "{\"after.k\":\"x\"}",
    "\"io.debezium.data.VariableScaleDecimal\"",
    "\"org.apache.kafka.connect.data.Decimal\"",
    "\"io.debezium.time.Date\""
  };

  private final ObjectMapper json = new ObjectMapper();
  private final JsonConverter stock = new JsonConverter();

  public RecordTarget() {
    stock.configure(Map.of("schemas.cache.size", 16, "replace.null.with.default", false), false);
  }

  @Override
  public void accept(byte[] input) throws Exception {
    Choices choices = new Choices(input);
    Change change = change(choices);
    RecordFormat form =
        choices.among(
            new RecordFormat.Envelope(ORIGIN),
            new RecordFormat.Flat(ORIGIN, new FlatColumnNames("_op", "_seq", "_at")));
    SourceRecord record =
        form.writer(change.shape(), "t")
            .write(new SourceRecord(Map.of(), Map.of(), "t", null, null), change);
    JsonNode tree = json.readTree(stock.fromConnectData("t", record.valueSchema(), record.value()));

    Change read = new RecordReader().read(withValue(record, tree));
    assertThat(List.of(read.shape(), read.op(), read.row(), read.link()))
        .isEqualTo(List.of(change.shape(), change.op(), change.row(), change.link()));

    for (int edits = choices.below(4); edits > 0; edits--) {
      edit(tree, choices);
    }
    SourceRecord edited;
    try {
      edited = withValue(record, tree);
    } catch (RuntimeException refusedByTheConverter) {
      return;
    }
    if (edited.headers().lastWithName(ChangeHeader.NAME) != null && choices.flag()) {
      StringBuilder header =
          new StringBuilder((String) edited.headers().lastWithName(ChangeHeader.NAME).value());
      int at = choices.below(header.length());
      header.replace(
          at,
          at + choices.below(20),
          choices.spelled(3, "&", "=", "%", "+", "literal.", "unchanged", "k", choices.text(4)));
      edited.headers().clear().addString(ChangeHeader.NAME, header.toString());
    }
    Refusal.or(() -> new RecordReader().read(edited), DataException.class, ConverterFault.class)
        .ifPresent(Cells::check);
  }

  private SourceRecord withValue(SourceRecord record, JsonNode tree) throws IOException {
    SchemaAndValue value = stock.toConnectData("t", json.writeValueAsBytes(tree));
    return record.newRecord(
        "t",
        0,
        record.keySchema(),
        record.key(),
        value.schema(),
        value.value(),
        0L,
        record.headers().duplicate());
  }

  /** Sets or removes one member; or every member of that name, as a row's schema comes twice. */
  private void edit(JsonNode tree, Choices choices) throws IOException {
    List<ObjectNode> objects = new ArrayList<>();
    collect(tree, objects);
    ObjectNode chosen = objects.get(choices.below(objects.size()));
    List<String> names = new ArrayList<>(List.of("name"));
    chosen.fieldNames().forEachRemaining(names::add);
    String name = names.get(choices.below(names.size()));
    JsonNode member =
        choices.flag() ? json.readTree(choices.among(MEMBERS)) : json.valueToTree(choices.text(8));
    boolean removes = choices.below(5) == 0;
    for (ObjectNode object : objects.stream().filter(chosen::equals).toList()) {
      if (removes) {
        object.remove(name);
      } else {
        object.set(name, member.deepCopy());
      }
    }
  }

  private static void collect(JsonNode node, List<ObjectNode> objects) {
    if (node instanceof ObjectNode object) {
      objects.add(object);
    }
    node.forEach(child -> collect(child, objects));
  }

  public static Change change(Choices choices) {
    Shape shape =
        new Shape(
            new TableId("s" + choices.text(4), "t" + choices.text(4)),
            List.of(
                new Column("k", ColumnType.of(Kind.INT64)),
                new Column("text" + choices.text(4), ColumnType.of(Kind.STRING)),
                new Column("fixed", ColumnType.decimal(20, 2)),
                new Column("free", ColumnType.of(Kind.VARIABLE_DECIMAL)),
                new Column("days", ColumnType.arrayOf(ColumnType.of(Kind.DATE)))),
            List.of(0));
    boolean deletes = choices.below(4) == 0;
    Row row =
        new Row(
            choices.number(),
            choices.among(choices.text(8), null, deletes ? null : Unchanged.CELL),
            choices.among(BigDecimal.valueOf(choices.number(), 2), new Literal(choices.text(6))),
            choices.among(BigDecimal.valueOf(choices.number(), choices.below(40)), null),
            choices.list(2, () -> choices.among(-1, null)));
    Link link =
        new Link(
            new Position(1, choices.number(), 2, 0),
            Position.START,
            choices.number(),
            1,
            Scope.SWEEP);
    return Change.of(
            shape, deletes ? Op.DELETE : Op.UPDATE, deletes ? row : null, deletes ? null : row, 1)
        .linked(link);
  }
}
