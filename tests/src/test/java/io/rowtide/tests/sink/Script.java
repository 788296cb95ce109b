package io.rowtide.tests.sink;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.ColumnId;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.EnvelopeWriter;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.envelope.TableRemovalNotice;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.tests.TypeTable;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.json.JsonConverter;

/** Stands in for a source, so that a test can lose, repeat and spoil one table's events. */
final class Script {
  private final Producer<byte[], byte[]> producer;
  private final String topic;
  private final TableId table;
  private final JsonConverter converter = new JsonConverter();
  private final List<ProducerRecord<byte[], byte[]>> history = new ArrayList<>();
  private String engine = TypeTable.POSTGRES;
  private EnvelopeWriter writer;
  private long seq = System.currentTimeMillis() * 1000;
  private long lineage = seq;
  private long generation;
  private Position last = Position.START;
  private Integer spreadTo;
  private boolean losing;
  private String hidden = "";
  private Scope scope = Scope.SWEEP;
  private boolean reading;
  private long timeMs = 1_700_000_000_000L;

  Script(Producer<byte[], byte[]> producer, String topic, TableId table) {
    this.producer = producer;
    this.topic = topic;
    this.table = table;
    converter.configure(Map.of(), false);
    columns("id integer", "note text");
  }

  static Row row(Object... cells) {
    return new Row(cells);
  }

  String topic() {
    return topic;
  }

  /** Whose words the next columns' types are in. */
  Script from(String sourceEngine) {
    engine = sourceEngine;
    return this;
  }

  /** Each is a name, a space and a type. The first is the key. */
  Script columns(String... definitions) {
    List<Column> columns =
        Arrays.stream(definitions)
            .map(definition -> definition.split(" ", 2))
            .map(parts -> new Column(parts[0], type(parts[1])))
            .toList();
    return shape(new Shape(table, columns, List.of(0)));
  }

  Script key(String... names) {
    return shape(Shape.keyedBy(table, writer.shape().columns(), List.of(names)));
  }

  /** Gives a column the id by which its source proves that it once had another name. */
  Script renamed(String first, String name) {
    return id(name, ColumnId.renamedFrom(ColumnId.hashOf(first)));
  }

  /** Gives a column the id by which its source proves that it is new. */
  Script added(String name) {
    return id(name, ColumnId.added(name));
  }

  private Script id(String name, String id) {
    Shape old = writer.shape();
    List<Column> columns =
        old.columns().stream()
            .map(
                column -> column.name().equals(name) ? new Column(name, column.type(), id) : column)
            .toList();
    return shape(new Shape(table, columns, old.key()));
  }

  /** The labels of the next events' hidden columns. */
  Script hiding(Map<String, String> labels) {
    hidden = MaskHeader.format(labels);
    return this;
  }

  /** Sends the next events to a partition, without a chain. */
  Script spreadTo(int partition) {
    spreadTo = partition;
    return this;
  }

  /** Begins again, as a source does that has no offset, with its clock moved by so much. */
  Script newLineage(long micros) {
    lineage += micros;
    last = Position.START;
    return this;
  }

  /** The next event takes its place in the chain, and never reaches the topic. */
  Script losingNext() {
    losing = true;
    return this;
  }

  /** The scope of the next events, all of which are read, as a query's are. */
  Script reading(Scope next) {
    scope = next;
    reading = true;
    return this;
  }

  /** The next events were committed in this year. */
  Script in(int year) {
    timeMs = Instant.parse(year + "-07-01T00:00:00Z").toEpochMilli();
    return this;
  }

  /** The first rows of a snapshot. */
  Script begin(Row... rows) {
    generation = seq + 1;
    Arrays.stream(rows).forEach(row -> emit(Op.SNAPSHOT, row, false));
    return this;
  }

  Script snapshot(Row... rows) {
    return begin().finish(rows);
  }

  /** The last rows of a snapshot. */
  Script finish(Row... rows) {
    if (rows.length == 0) {
      emit(Op.TRUNCATE, null, true);
    }
    for (int i = 0; i < rows.length; i++) {
      emit(Op.SNAPSHOT, rows[i], i == rows.length - 1);
    }
    return this;
  }

  /** Reads the rows of a range again, and sweeps it with an event that repeats another row. */
  Script sweep(Scope.Range range, Row repeated, Row... rows) {
    long floor = seq + 1;
    Arrays.stream(rows).forEach(row -> emit(Op.SNAPSHOT, row, false));
    scope = Scope.sweeping(floor, range);
    emit(Op.SNAPSHOT, repeated, false);
    scope = Scope.SWEEP;
    return this;
  }

  Script insert(Object... cells) {
    return emit(Op.INSERT, row(cells), false);
  }

  Script update(Object... cells) {
    return emit(Op.UPDATE, row(cells), false);
  }

  /** A delete and its tombstone. */
  Script delete(Object... key) {
    emit(Op.DELETE, row(Arrays.copyOf(key, writer.shape().columns().size())), false);
    send(new ProducerRecord<>(topic, partition(), history.get(history.size() - 1).key(), null));
    return this;
  }

  Script truncate() {
    return emit(Op.TRUNCATE, null, false);
  }

  /** The notice that the table was dropped or renamed. A later event begins a new chain. */
  Script depart() {
    ConnectHeaders headers = new ConnectHeaders();
    new TableRemovalNotice(table, last, ++seq).addTo(headers);
    ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, partition(), null, null);
    headers.forEach(
        header ->
            record
                .headers()
                .add(header.key(), ((String) header.value()).getBytes(StandardCharsets.UTF_8)));
    history.add(record);
    send(record);
    last = Position.START;
    return this;
  }

  /** Sends the events again from the one with this index, lost ones included. */
  Script replayFrom(int index) {
    history.subList(index, history.size()).forEach(this::send);
    return this;
  }

  /** Returns once the broker has everything. */
  Script flush() {
    producer.flush();
    return this;
  }

  Shape shape() {
    return writer.shape();
  }

  Script shape(Shape shape) {
    writer = new EnvelopeWriter(new SourceInfo(engine, "script", "shop"), shape, topic);
    return this;
  }

  private Script emit(Op op, Row row, boolean endsSnapshot) {
    Position position = new Position(lineage, ++seq, 0, reading || op == Op.SNAPSHOT ? seq : 0);
    Link link = new Link(position, spreadTo == null ? last : null, seq, generation, scope);
    last = position;
    boolean deletes = op == Op.DELETE;
    Change change =
        new Change(
            writer.shape(),
            op,
            deletes ? row : null,
            deletes ? null : row,
            timeMs,
            link,
            endsSnapshot);
    Struct key = writer.key(change);
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(
            topic,
            partition(),
            key == null ? null : converter.fromConnectData(topic, key.schema(), key),
            converter.fromConnectData(topic, writer.valueSchema(), writer.value(change, 0)));
    if (!hidden.isEmpty()) {
      record.headers().add("rowtide.hidden", hidden.getBytes(StandardCharsets.UTF_8));
    }
    history.add(record);
    if (!losing) {
      send(record);
    }
    losing = false;
    return this;
  }

  private int partition() {
    return spreadTo == null ? 0 : spreadTo;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A record that is not sent fails the test's wait.
  private void send(ProducerRecord<byte[], byte[]> record) {
    producer.send(record);
  }

  /** The type table's entry of that name, whatever its limits; a string if there is none. */
  private ColumnType type(String declaration) {
    Matcher digits = Pattern.compile("(?:numeric|decimal)\\((\\d+),(\\d+)\\)").matcher(declaration);
    ColumnType type =
        digits.matches()
            ? ColumnType.decimal(
                Integer.parseInt(digits.group(1)), Integer.parseInt(digits.group(2)))
            : TypeTable.ALL.stream()
                .filter(entry -> entry.engine().equals(engine))
                .filter(entry -> bare(entry.declaration()).equals(bare(declaration)))
                .min(Comparator.comparing(entry -> !entry.declaration().equals(declaration)))
                .map(TypeTable.Entry::type)
                .orElse(ColumnType.of(Kind.STRING));
    return type.declaredAs(new SourceType(engine, declaration));
  }

  private static String bare(String declaration) {
    return declaration.replaceFirst("\\(\\d+\\)", "");
  }
}
