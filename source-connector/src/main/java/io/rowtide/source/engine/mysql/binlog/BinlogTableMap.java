package io.rowtide.source.engine.mysql.binlog;

import io.rowtide.core.change.TableId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The event that describes a table before its rows. Its columns are read only if asked for. */
public final class BinlogTableMap {
  private static final int SIGNS = 1;
  private static final int DEFAULT_COLLATION = 2;
  private static final int NAMES = 4;
  private static final int SET_LABELS = 5;
  private static final int ENUM_LABELS = 6;
  private static final int LABELS_DEFAULT_COLLATION = 10;
  private static final int DIMENSIONS = 13;

  private final BinlogEvent event;
  private final TableId table;

  public BinlogTableMap(BinlogEvent event) {
    this.event = event;
    table = table(event.body());
  }

  public static long idOf(BinlogEvent event) {
    return event.body().little(6);
  }

  public TableId table() {
    return table;
  }

  public boolean isRepeatedBy(BinlogEvent other) {
    return event.body().sameAs(other.body());
  }

  private static TableId table(BinlogBuffer body) {
    body.skip(8);
    return new TableId(name(body), name(body));
  }

  private static String name(BinlogBuffer body) {
    String name = body.utf8(body.count());
    body.skip(1);
    return name;
  }

  public List<BinlogColumn> columns(boolean mariaDb) {
    BinlogBuffer body = event.body();
    table(body);
    int count = body.count();
    BinlogBuffer codes = body.slice(count);
    BinlogBuffer sizes = body.slice(body.count());
    body.skip((count + 7) / 8);
    Map<Integer, BinlogBuffer> fields = new HashMap<>();
    while (body.remaining() > 0) {
      fields.put(body.u8(), body.slice(body.count()));
    }
    BinlogBuffer names = fields.get(NAMES);
    if (names == null) {
      throw new BinlogReadFailure(
          "it was logged without its columns' names. Run: SET GLOBAL binlog_row_metadata = FULL; and make that last");
    }

    Collations strings = new Collations(fields, DEFAULT_COLLATION);
    Collations labelled = new Collations(fields, LABELS_DEFAULT_COLLATION);
    List<BinlogColumn> columns = new ArrayList<>();
    int signed = 0;
    for (int i = 0; i < count; i++) {
      String name = names.utf8(names.count());
      BinlogColumnType type = known(codes.u8(), name);
      int first = type.metadataBytes > 0 ? sizes.u8() : 0;
      int second = type.metadataBytes > 1 ? sizes.u8() : 0;
      int size =
          switch (type) {
            case VARCHAR -> first | second << 8;
            case BIT -> first + 8 * second;
            // The real type is in the first byte, with two more bits of the length inverted into
            // it.
            case STRING -> second | (~first & 0x30) << 4;
            default -> first;
          };
      type = type == BinlogColumnType.STRING ? known(first | 0x30, name) : type;
      int scale =
          type == BinlogColumnType.VECTOR ? (int) field(fields, DIMENSIONS).packed() : second;
      if (!type.allows(size, scale)) {
        throw new BinlogReadFailure(
            "column %s is logged with a size that its type cannot have, so the binlog may be damaged"
                .formatted(name));
      }
      boolean unsigned = type.hasSign() && isSet(field(fields, SIGNS), signed++);
      int collation =
          type.hasLabels() ? labelled.next() : type.hasCollation(mariaDb) ? strings.next() : 0;
      List<byte[]> labels =
          type.hasLabels()
              ? labels(field(fields, type == BinlogColumnType.SET ? SET_LABELS : ENUM_LABELS))
              : List.of();
      columns.add(new BinlogColumn(name, type, size, scale, unsigned, collation, labels));
    }
    return columns;
  }

  private static BinlogColumnType known(int code, String column) {
    return BinlogColumnType.of(code)
        .orElseThrow(
            () ->
                new BinlogReadFailure(
                    "column %s is logged as type %s, which is compressed, or a time in the format of MySQL 5.5, or newer than this Rowtide. Change its type, or rebuild the table with ALTER TABLE ... FORCE"
                        .formatted(column, code)));
  }

  private static BinlogBuffer field(Map<Integer, BinlogBuffer> fields, int tag) {
    return fields.getOrDefault(tag, new BinlogBuffer(new byte[0], 0, 0));
  }

  private static boolean isSet(BinlogBuffer bits, int index) {
    BinlogBuffer.require(index / 8 < bits.remaining());
    int at = bits.position() + index / 8;
    return (bits.array()[at] & (0x80 >> (index % 8))) != 0;
  }

  private static List<byte[]> labels(BinlogBuffer field) {
    List<byte[]> labels = new ArrayList<>();
    for (int count = field.count(); count > 0; count--) {
      labels.add(field.take(field.count()));
    }
    return labels;
  }

  /** A default with its exceptions, or under the next tag, one collation for each column. */
  private static final class Collations {
    private final BinlogBuffer each;
    private final Map<Integer, Integer> exceptions = new HashMap<>();
    private final int usual;
    private int index;

    Collations(Map<Integer, BinlogBuffer> fields, int defaultTag) {
      each = field(fields, defaultTag + 1);
      BinlogBuffer withDefault = field(fields, defaultTag);
      usual = withDefault.remaining() > 0 ? (int) withDefault.packed() : 0;
      while (withDefault.remaining() > 0) {
        exceptions.put((int) withDefault.packed(), (int) withDefault.packed());
      }
    }

    int next() {
      return usual == 0 ? (int) each.packed() : exceptions.getOrDefault(index++, usual);
    }
  }
}
