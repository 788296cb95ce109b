package io.rowtide.smt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.FlatColumnNames;
import io.rowtide.core.envelope.RecordFormat;
import io.rowtide.core.envelope.RecordReader;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.smt.event.FatalTransformError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.Transformation;

/** Makes one table's records as a source would, and reads them back as a sink would. */
final class Events {
  static final ColumnType TEXT = ColumnType.of(Kind.STRING);
  static final ColumnType INT = ColumnType.of(Kind.INT32);
  static final SourceInfo ORIGIN = new SourceInfo("postgresql", "shop", "shop");
  static final Link LINK =
      new Link(new Position(1, 8, 2, 0), new Position(1, 7, 2, 0), 50, 40, Scope.SWEEP);

  static final String SECRET = "a long secret of the tests";

  final Shape shape;
  final String topic;
  private RecordFormat form = new RecordFormat.Envelope(ORIGIN);
  private Link link = LINK;
  private boolean last;

  /** Takes each column's name and then its type. The first {@code keySize} are the key. */
  Events(String table, int keySize, Object... namesAndTypes) {
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < namesAndTypes.length; i += 2) {
      columns.add(new Column((String) namesAndTypes[i], (ColumnType) namesAndTypes[i + 1]));
    }
    shape =
        new Shape(
            new TableId("public", table), columns, IntStream.range(0, keySize).boxed().toList());
    topic = "shop.public." + table;
  }

  Events as(RecordFormat other) {
    form = other;
    return this;
  }

  Events flat() {
    return as(new RecordFormat.Flat(ORIGIN, new FlatColumnNames("_op", "_seq", "_synced_at")));
  }

  Events unchained() {
    link = null;
    return this;
  }

  Events linked(Link other) {
    link = other;
    return this;
  }

  /** Makes each event the last of a generation. */
  Events ending(Scope scope) {
    link = new Link(LINK.position(), LINK.prev(), LINK.seq(), LINK.generation(), scope);
    last = true;
    return this;
  }

  SourceRecord insert(Object... cells) {
    return record(Op.INSERT, null, new Row(cells));
  }

  SourceRecord delete(Object... cells) {
    return record(Op.DELETE, new Row(cells), null);
  }

  SourceRecord update(Row before, Row after) {
    return record(Op.UPDATE, before, after);
  }

  SourceRecord truncate() {
    return record(Op.TRUNCATE, null, null);
  }

  SourceRecord record(Op op, Row before, Row after) {
    return form.writer(shape, topic)
        .write(raw(topic, null, null), new Change(shape, op, before, after, 1, link, last));
  }

  static SourceRecord tombstoneOf(SourceRecord delete) {
    return raw(delete.topic(), (Struct) delete.key(), null);
  }

  static SourceRecord raw(String topic, Struct key, Struct value) {
    return new SourceRecord(
        Map.of(),
        Map.of(),
        topic,
        0,
        key == null ? null : key.schema(),
        key,
        value == null ? null : value.schema(),
        value);
  }

  static <T extends Transformation<SourceRecord>> T configured(T transform, String... settings) {
    Map<String, String> config = new HashMap<>(Map.of("type", transform.getClass().getName()));
    for (int i = 0; i < settings.length; i += 2) {
      config.put(settings[i], settings[i + 1]);
    }
    transform.configure(config);
    return transform;
  }

  /** Passes through the stock converter, which is what would put a default for a NULL. */
  static Change read(SourceRecord record) {
    try (JsonConverter json = converter()) {
      SchemaAndValue value =
          json.toConnectData("", json.fromConnectData("", record.valueSchema(), record.value()));
      return new RecordReader()
          .read(
              record.newRecord(
                  record.topic(),
                  0,
                  record.keySchema(),
                  record.key(),
                  value.schema(),
                  value.value(),
                  0L));
    }
  }

  /** Everything of the record that would reach Kafka. */
  static String wire(SourceRecord record) {
    try (JsonConverter json = converter()) {
      return Stream.of(
                  json.fromConnectData("", record.keySchema(), record.key()),
                  json.fromConnectData("", record.valueSchema(), record.value()))
              .filter(Objects::nonNull)
              .map(bytes -> new String(bytes, UTF_8))
              .collect(joining())
          + record.headers();
    }
  }

  static List<Object> cells(Row row) {
    return IntStream.range(0, row.size()).mapToObj(row::cell).toList();
  }

  /** The cells of the record's new row, or of the one that it deletes. */
  static List<Object> cells(SourceRecord record) {
    return cells(read(record).row());
  }

  static List<String> names(SourceRecord record) {
    return read(record).shape().columns().stream().map(Column::name).toList();
  }

  static void assertStops(Runnable action, String... words) {
    assertThatThrownBy(action::run)
        .isInstanceOf(FatalTransformError.class)
        .hasNoCause()
        .hasMessageContainingAll(words)
        .hasMessageNotContaining("MARKER");
  }

  private static JsonConverter converter() {
    JsonConverter json = new JsonConverter();
    json.configure(Map.of(), false);
    return json;
  }
}
