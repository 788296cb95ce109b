package io.rowtide.core.batch;

import static io.rowtide.core.batch.Batches.NOTES;
import static io.rowtide.core.batch.Batches.changesIn;
import static io.rowtide.core.batch.Batches.inserts;
import static io.rowtide.core.batch.Batches.noise;
import static io.rowtide.core.batch.Batches.recordsOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.ColumnId;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.TableId;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.envelope.EnvelopeReader;
import io.rowtide.core.envelope.EnvelopeWriter;
import io.rowtide.core.envelope.FlatColumnNames;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

class BatchRecordTest {
  @Test
  void anyChainReadsBackAndIsAnAvroFile() throws IOException {
    for (int seed = 0; seed < 300; seed++) {
      BatchEnvelope batch = randomBatch(new Random(seed));
      List<SinkRecord> records = recordsOf(batch);

      assertThat(changesIn(records)).as("seed %d", seed).isEqualTo(batch.changes());
      List<GenericRecord> byAvro = new ArrayList<>();
      for (SinkRecord record : records) {
        byAvro.addAll(readWithAvro((byte[]) record.value()));
      }
      assertThat(byAvro)
          .map(change -> change.get("op") + " " + change.get("seq"))
          .isEqualTo(
              batch.changes().stream().map(c -> c.op().code() + " " + c.link().seq()).toList());
    }
  }

  /** Else a topic that has both formats would look to a sink as if its table had changed. */
  @Test
  void aBatchHasTheShapeThatItsEventsWouldHave() {
    for (int seed = 0; seed < 100; seed++) {
      Shape shape = randomShape(new Random(seed));
      BatchEnvelope batch = inserts(shape, List.of(randomRow(shape, new Random(seed), false)));
      EnvelopeWriter events = new EnvelopeWriter(batch.origin(), shape, "t");
      Change event =
          new EnvelopeReader().read(events.keySchema(), events.value(batch.changes().get(0), 0));

      assertThat(changesIn(recordsOf(batch))).containsExactly(event);
    }
  }

  @Test
  void flatRowsShowOtherReadersTheirThreeColumns() throws IOException {
    BatchEnvelope plain = inserts(NOTES, List.of(new Row(1, null)));
    FlatColumnNames names = new FlatColumnNames("action", "_seq", "_at");
    List<SinkRecord> records =
        recordsOf(new BatchEnvelope(plain.origin(), plain.batch(), "", names));

    assertThat(readWithAvro((byte[]) records.get(0).value()).get(0).get("after"))
        .hasToString("{\"id\": 1, \"body\": null, \"action\": \"I\", \"_seq\": 100, \"_at\": 9}");
    assertThat(changesIn(records)).isEqualTo(plain.changes());
  }

  @Test
  void everyRecordFitsKafkasDefaultInBase64AndHasItsOwnKey() {
    List<Row> rows = new ArrayList<>();
    for (int id = 0; id < 40; id++) {
      rows.add(new Row(id, noise(id == 20 ? 5_000_000 : 90_000, id)));
    }
    BatchEnvelope batch = inserts(NOTES, rows);
    List<SinkRecord> records = recordsOf(batch);

    assertThat(records).allMatch(record -> ((byte[]) record.value()).length * 4 / 3 < 1_000_000);
    assertThat(records).allMatch(BatchRecord::isBatch);
    assertThat(records)
        .map(record -> Arrays.toString((byte[]) record.key()))
        .doesNotHaveDuplicates();
    assertThat(changesIn(records)).isEqualTo(batch.changes());
  }

  @Test
  void partsOfTwoTasksAreToldApart() {
    BatchEnvelope stale = inserts(NOTES, List.of(new Row(1, noise(2_000_000, 1))));
    BatchEnvelope live = inserts(NOTES, List.of(new Row(1, noise(2_000_000, 2))));
    List<SinkRecord> a = recordsOf(stale);
    List<SinkRecord> b = recordsOf(live);

    assertThat(changesIn(List.of(a.get(0), b.get(0), b.get(1), a.get(1), b.get(1), b.get(2))))
        .isEqualTo(live.changes());
    assertThat(changesIn(List.of(b.get(0), b.get(2), a.get(1), a.get(2)))).isEmpty();
  }

  @Test
  void anUnfinishedRowKeepsItsOffsetUntilTheChainHasPassedIt() {
    BatchEnvelope batch = inserts(NOTES, List.of(new Row(1, noise(2_000_000, 1))));
    BatchAssembler assembler = new BatchAssembler();
    assembler.add(recordsOf(batch).get(0), 41);

    assembler.pass(Position.START);
    assertThat(assembler.firstOffset()).isEqualTo(41);
    assembler.pass(batch.changes().get(0).link().position());
    assertThat(assembler.firstOffset()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void bytesAreTakenAsAnyConverterGivesThem() {
    BatchEnvelope batch = inserts(NOTES, List.of(new Row(1, null)));
    byte[] bytes = (byte[]) recordsOf(batch).get(0).value();
    for (Object value :
        List.of(ByteBuffer.wrap(bytes), Base64.getEncoder().encodeToString(bytes))) {
      SinkRecord record = new SinkRecord("t", 0, null, null, null, value, 0);
      assertThat(BatchRecord.isBatch(record)).isTrue();
      assertThat(changesIn(List.of(record))).isEqualTo(batch.changes());
    }
    assertThat(BatchRecord.isBatch(new SinkRecord("t", 0, null, null, null, "Object", 0)))
        .isFalse();
  }

  @Test
  void aDamagedOrLaterBatchIsRefused() {
    byte[] bytes =
        (byte[]) recordsOf(inserts(NOTES, List.of(new Row(1, noise(500, 1))))).get(0).value();
    byte[] flipped = bytes.clone();
    flipped[bytes.length - 100] ^= 1;
    byte[] later =
        new String(bytes, ISO_8859_1)
            .replace("rowtide.version\2" + "1", "rowtide.version\2" + "2")
            .getBytes(ISO_8859_1);

    for (byte[] damaged : List.of(flipped, Arrays.copyOf(bytes, bytes.length - 1))) {
      assertThatThrownBy(() -> new BatchReader().read(damaged, "")).hasMessageContaining("damaged");
    }
    assertThatThrownBy(() -> new BatchReader().read(later, "")).hasMessageContaining("Upgrade");
  }

  private static List<GenericRecord> readWithAvro(byte[] container) throws IOException {
    List<GenericRecord> changes = new ArrayList<>();
    try (DataFileStream<GenericRecord> file =
        new DataFileStream<>(new ByteArrayInputStream(container), new GenericDatumReader<>())) {
      file.forEach(changes::add);
    }
    return changes;
  }

  private static BatchEnvelope randomBatch(Random random) {
    Shape shape = randomShape(random);
    List<Change> changes = new ArrayList<>();
    Position prev = Position.START;
    Scope scope = Scope.SWEEP;
    long generation = 0;
    for (int i = random.nextInt(30); i >= 0; i--) {
      if (random.nextInt(8) == 0) {
        generation = random.nextInt(99);
        scope = List.of(Scope.SWEEP, Scope.KEEP, Scope.parse("swap 1 2 id")).get(random.nextInt(3));
      }
      Position position =
          new Position(
              random.nextInt(12) / 11,
              random.nextLong(),
              random.nextInt(9),
              random.nextInt(2) * 1_700_000_000_000_000L);
      Position resumes = random.nextInt(10) == 0 ? prev : null;
      Link link = new Link(position, prev, random.nextLong(), generation, scope, resumes);
      Op op = BatchSchema.OPS.get(random.nextInt(5));
      boolean old = op == Op.DELETE || (op == Op.UPDATE && random.nextBoolean());
      Row before = old ? randomRow(shape, random, true) : null;
      Row after = op == Op.DELETE || op == Op.TRUNCATE ? null : randomRow(shape, random, true);
      changes.add(
          new Change(shape, op, before, after, random.nextLong(), link, random.nextInt(9) == 0));
      prev = position;
    }
    return new BatchEnvelope(Batches.ORIGIN, new TableBatch(shape, changes), "", null);
  }

  private static Shape randomShape(Random random) {
    List<Column> columns = new ArrayList<>(NOTES.columns());
    for (int i = random.nextInt(12); i > 0; i--) {
      String name = List.of("c", "1 é", "a_u0041").get(random.nextInt(3)) + i;
      ColumnType type = randomType(random).declaredAs(new SourceType("postgresql", "some(1)"));
      columns.add(new Column(name, type, random.nextBoolean() ? "" : ColumnId.added(i)));
    }
    return new Shape(new TableId("a b", "t\""), columns, List.of(0));
  }

  private static ColumnType randomType(Random random) {
    Kind kind = List.of(Kind.values()).get(random.nextInt(Kind.values().length));
    return switch (kind) {
      case ARRAY -> ColumnType.arrayOf(randomType(random));
      case DECIMAL -> ColumnType.decimal(random.nextInt(40), random.nextInt(12) - 3);
      default -> ColumnType.of(kind);
    };
  }

  private static Row randomRow(Shape shape, Random random, boolean special) {
    Object[] cells = new Object[shape.columns().size()];
    cells[0] = random.nextInt();
    for (int i = 1; i < cells.length; i++) {
      cells[i] =
          switch (random.nextInt(special ? 8 : 6)) {
            case 0 -> null;
            case 6 -> new Literal("NaN");
            case 7 -> Unchanged.CELL;
            default -> randomValue(shape.columns().get(i).type(), random);
          };
    }
    return new Row(cells);
  }

  private static Object randomValue(ColumnType type, Random random) {
    BigInteger digits = new BigInteger(noise(1 + random.nextInt(12), random.nextLong()));
    return switch (type.kind().connectType()) {
      case BOOLEAN -> random.nextBoolean();
      case INT8, INT16 -> (short) random.nextInt();
      case INT32 -> random.nextInt();
      case INT64 -> random.nextLong();
      case FLOAT32 -> random.nextFloat();
      case FLOAT64 -> random.nextDouble();
      case STRING -> "é😀\0".repeat(random.nextInt(4) * random.nextInt(400));
      case BYTES ->
          type.kind() == Kind.BYTES ? digits.toByteArray() : new BigDecimal(digits, type.scale());
      case STRUCT, MAP -> new BigDecimal(digits, random.nextInt(9) - 2);
      case ARRAY ->
          Stream.generate(() -> random.nextBoolean() ? null : randomValue(type.element(), random))
              .limit(random.nextInt(4))
              .toList();
    };
  }
}
