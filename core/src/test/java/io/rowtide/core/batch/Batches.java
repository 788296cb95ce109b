package io.rowtide.core.batch;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.kafka.connect.sink.SinkRecord;

/** Makes chains of changes, and the records that a sink would be given for them. */
final class Batches {
  static final SourceInfo ORIGIN = new SourceInfo("postgresql", "shop", "shop");
  static final Shape NOTES =
      new Shape(
          new TableId("public", "notes"),
          List.of(
              new Column("id", ColumnType.of(Kind.INT32)),
              new Column("body", ColumnType.of(Kind.BYTES))),
          List.of(0));

  private Batches() {}

  /** Inserts whose log positions count from one. */
  static BatchEnvelope inserts(Shape shape, List<Row> rows) {
    List<Change> changes = new ArrayList<>();
    Position prev = Position.START;
    for (Row row : rows) {
      Position position = new Position(7, changes.size() + 1L, 0, 0);
      Link link = new Link(position, prev, 100L + changes.size(), 0, Scope.SWEEP);
      changes.add(Change.of(shape, Op.INSERT, null, row, 5).linked(link));
      prev = position;
    }
    return new BatchEnvelope(ORIGIN, new TableBatch(shape, changes), "", null);
  }

  static byte[] noise(int length, long seed) {
    byte[] bytes = new byte[length];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  static List<SinkRecord> recordsOf(BatchEnvelope batch) {
    List<SinkRecord> records = new ArrayList<>();
    for (BatchRecord made : new BatchWriter().write(batch, 9)) {
      SinkRecord record =
          new SinkRecord(
              "t", 0, BatchRecord.KEY_SCHEMA, made.key(), BatchRecord.SCHEMA, made.value(), 0);
      made.addTo(record.headers());
      records.add(record);
    }
    return records;
  }

  static List<Change> changesIn(List<SinkRecord> records) {
    BatchAssembler assembler = new BatchAssembler();
    BatchReader reader = new BatchReader();
    return records.stream()
        .flatMap(record -> assembler.add(record, 0).stream())
        .flatMap(container -> reader.read(container, "").changes().stream())
        .toList();
  }
}
