package io.rowtide.source.capture.index;

import com.dynatrace.hash4j.hashing.HashValue128;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row of a table with no key an id, so that reading it twice adds it once. The id is a
 * hash of its cells, plus how many identical rows the same query has given before it.
 */
public final class RowIds {

  private final CellBytes bytes;
  private final int[] identity;
  private final Map<byte[], byte[]> counts;

  /** The counts are on disk, since any number of rows can share a cursor. */
  RowIds(Shape shape, List<String> identity, Map<byte[], byte[]> counts) {
    bytes = new CellBytes(shape);
    this.identity =
        identity.stream()
            .mapToInt(shape.columns().stream().map(RowIds::label).toList()::indexOf)
            .toArray();
    this.counts = counts;
  }

  /** Changes when a column's values would hash otherwise. A wider integer's would not. */
  public static String label(Column column) {
    Kind kind = column.type().kind();
    return "%s %s(%s)"
        .formatted(
            column.name(),
            kind == Kind.INT16 || kind == Kind.INT32 ? Kind.INT64 : kind,
            column.type().scale());
  }

  /** The shape of rows that have their ids. */
  public static Shape keyed(Shape keyless) {
    List<Column> columns = new ArrayList<>(keyless.columns());
    columns.add(new Column(Column.ROW_ID, ColumnType.of(Kind.UUID)));
    return Shape.keyedBy(keyless.table(), columns, List.of(Column.ROW_ID));
  }

  public Row identify(Row row) {
    HashValue128 hash = bytes.wideHash(row, identity);
    byte[] key = hash.toByteArray();
    byte[] counted = counts.get(key);
    long earlier = counted == null ? 0 : ByteBuffer.wrap(counted).getLong();
    counts.put(key, ByteBuffer.allocate(Long.BYTES).putLong(earlier + 1).array());
    @Nullable Object[] cells = new Object[row.size() + 1];
    Arrays.setAll(cells, column -> column < row.size() ? row.cell(column) : null);
    cells[row.size()] =
        new UUID(hash.getMostSignificantBits(), hash.getLeastSignificantBits() + earlier)
            .toString();
    return new Row(cells);
  }
}
