package io.rowtide.source.engine.mysql.log;

import static io.rowtide.source.engine.mysql.binlog.Binlog.event;
import static io.rowtide.source.engine.mysql.binlog.Binlog.hex;
import static io.rowtide.source.engine.mysql.binlog.Binlog.join;
import static io.rowtide.source.engine.mysql.binlog.Binlog.tableMap;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.fuzz.Cells;
import io.rowtide.fuzz.Choices;
import io.rowtide.fuzz.Target;
import io.rowtide.source.catalog.ColumnEdit;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.engine.mysql.MySqlTable;
import io.rowtide.source.engine.mysql.binlog.Binlog;
import io.rowtide.source.engine.mysql.binlog.BinlogBuffer;
import io.rowtide.source.engine.mysql.binlog.BinlogCompressedTransaction;
import io.rowtide.source.engine.mysql.binlog.BinlogEvent;
import io.rowtide.source.engine.mysql.binlog.BinlogQueryEvent;
import io.rowtide.source.method.log.LogListener;
import io.rowtide.source.partition.PartitionDdl;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A run of binlog events gives changes whose cells fit their columns, or fails in one of the ways
 * that {@link MySqlLogReader} reports as damage.
 */
public final class EventsTarget implements Target {
  private static final String KEY = "07000000";
  private static final TableId TABLE = new TableId("s", "t");

  /** Some columns: type, metadata, the map's optional fields, and a value. */
  private static final List<String> COLUMNS =
      List.of(
          "8||0101c0|ffffffffffffffff",
          "5|08|010100|000000000000f83f",
          "246|0c02|010100|800000000c32",
          "15|5000|010100 0203fcff00|026869",
          "254|fe10|010100 03013f|020102",
          "254|f701|010100 0a03fcff00 0605020161 0162|02",
          "254|f801|010100 0a03fcff00 0505020161 0162|03",
          "252|02|010100 03013f|0100ff",
          "245|04|010100|02000000 0401",
          "16|0201|010100|03ff",
          "18|03|010100|99b2bb7efb 04ce",
          "17|06|010100|6553f100 01e240",
          "19|02|010100|7ffffe 9d",
          "10||010100|5dd00f",
          "242|04|010100 03013f 0d0101|04000000 0000803f");

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (String column : COLUMNS) {
      String[] parts = column.split("\\|", -1);
      byte[] map = tableMap(Integer.parseInt(parts[0]), parts[1], parts[2]);
      String image = "00" + KEY + parts[3];
      byte[] insert = event(30, "010000000000 0000 0200 02 ff" + image);
      byte[] update = event(31, "010000000000 0000 0200 02 ff ff" + image + image);
      byte[] delete = event(25, "010000000000 0000 02 01 00" + KEY);
      byte[] deflated =
          event(166, join(hex("010000000000 0000 02 ff"), Binlog.deflated(hex(image))));
      seeds.add(join(new byte[] {0}, map, insert, update, delete));
      seeds.add(join(new byte[] {1}, map, deflated));
      seeds.add(join(new byte[] {0}, Binlog.compressed(map, insert)));
    }
    seeds.add(join(new byte[] {0}, event(33, new byte[50])));
    seeds.add(join(new byte[] {1}, event(162, new byte[13])));
    String status = "00 00000000 01 0000200000000000 04 ff00ff00ff00";
    seeds.add(
        join(
            new byte[] {0},
            event(2, "0000000000000000 01 0000 1500" + status + "7300 424547494e")));
    return seeds;
  }

  @Override
  public void accept(byte[] input) throws Exception {
    Choices choices = new Choices(input);
    Reading reading = new Reading(choices.flag() ? new MariaDbFlavor() : new MySqlFlavor());
    try {
      reading.read(choices.rest());
    } catch (IOException | UncheckedIOException | BinlogBuffer.Overrun reportedAsDamage) {
      // What came before it still counts.
    }
    reading.changes.forEach(Cells::check);
  }

  /** One transaction's events on their way to changes, of a table whose key is {@code k}. */
  static final class Reading implements LogListener {
    final List<Change> changes = new ArrayList<>();
    final List<String> refusals = new ArrayList<>();
    private final MySqlServerFlavor flavor;
    private final MySqlRowChanges rows;

    Reading(MySqlServerFlavor flavor) {
      this.flavor = flavor;
      MySqlTransactionTracker log = new MySqlTransactionTracker(flavor, "server");
      log.begin(new MySqlServerFlavor.TransactionStart("0-1-1", 0, true, false));
      Shape shape =
          new Shape(TABLE, List.of(new Column("k", ColumnType.of(Kind.INT32))), List.of(0));
      MySqlTable table =
          new MySqlTable(
              shape,
              TableColumns.named(TABLE, List.of("k"), List.of("k")),
              List.of(),
              List.of(),
              List.of(),
              Map.of(),
              false);
      String engine = flavor instanceof MariaDbFlavor ? MySqlDatabase.MARIADB : MySqlDatabase.MYSQL;
      rows = new MySqlRowChanges(Binlog.values(engine), log, Map.of(TABLE, table));
    }

    Reading read(byte[] events) throws IOException, SQLException {
      InputStream stream = new ByteArrayInputStream(events);
      for (BinlogEvent event; (event = Binlog.read(stream)) != null; ) {
        take(event);
      }
      return this;
    }

    private void take(BinlogEvent event) throws IOException, SQLException {
      switch (event.kind()) {
        case GTID -> flavor.begun(event);
        case TABLE_MAP -> rows.map(event);
        case INSERTS, UPDATES, DELETES, PARTIAL_JSON_UPDATES -> rows.emit(event, this);
        case QUERY -> BinlogQueryEvent.of(event);
        case COMPRESSED_TRANSACTION -> {
          try (BinlogCompressedTransaction inside = new BinlogCompressedTransaction(event)) {
            for (BinlogEvent next; (next = inside.next()) != null; ) {
              take(next);
            }
          }
        }
        default -> {}
      }
    }

    @Override
    public void changed(Change change, long log, long ordinal) {
      changes.add(change);
    }

    @Override
    public void cannotCarry(TableId table, TableRefusal refusal) {
      refusals.add(refusal.faultOf(table).message());
    }

    @Override
    public void read(TableBatch batch) {
      throw new AssertionError();
    }

    @Override
    public void needsSnapshot(TableId table, String reason) {
      throw new AssertionError();
    }

    @Override
    public void partitionsAltered(TableId table, PartitionDdl ddl) {
      throw new AssertionError();
    }

    @Override
    public void partitionLost(TableId table, long partition) {
      throw new AssertionError();
    }

    @Override
    public void needsComparison(TableId table) {
      throw new AssertionError();
    }

    @Override
    public void columnsEdited(TableId table, List<ColumnEdit> edits, long log) {}

    @Override
    public void mayHaveChanged(TableId table) {
      throw new AssertionError();
    }

    @Override
    public void catalogChanged() {
      throw new AssertionError();
    }
  }
}
