package io.rowtide.source.method.extract.spool;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.source.method.extract.type.ColumnTyping;
import io.rowtide.source.method.extract.type.TextType;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.RowStream;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableFaultException;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Some columns of spooled records, as rows. A row's position is the number of the next record. */
final class SpooledRows implements ReadableTable {
  private final Shape shape;
  private final @Nullable SpoolFile spool;
  private final int records;
  private final BitSet skipped;

  // These are by a column's place in a spooled record.
  private final BitSet wanted = new BitSet();
  private final int[] cellOf;
  private final ColumnTyping[] typings;
  private final TextType[] types;

  SpooledRows(
      Shape shape, RecordColumns columns, @Nullable SpoolFile spool, int records, BitSet skipped) {
    this.shape = shape;
    this.spool = spool;
    this.records = records;
    this.skipped = skipped;
    cellOf = new int[columns.size()];
    typings = new ColumnTyping[columns.size()];
    types = new TextType[columns.size()];
    for (int cell = 0; cell < shape.columns().size(); cell++) {
      int column = columns.find(shape.columns().get(cell).name(), any -> false);
      wanted.set(column);
      cellOf[column] = cell;
      typings[column] = columns.get(column).typing;
      types[column] = typings[column].type();
    }
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public RowStream open(Select select) {
    return cursor(select.after().isEmpty() ? 0 : Integer.parseInt(select.after().get(0)));
  }

  Cursor cursor(int from) {
    return new Cursor(from);
  }

  /** Opening another ends it. */
  final class Cursor implements RowStream {
    private final int from;
    private SpoolFile.@Nullable Reader reader;
    private int next;
    private long line;

    private Cursor(int from) {
      this.from = from;
    }

    @Nullable Row read() throws IOException {
      while (next < records) {
        reader = reader == null ? Objects.requireNonNull(spool).read() : reader;
        if (next < from || skipped.get(next)) {
          reader.next(new BitSet(0), (column, text, form) -> {});
          next++;
          continue;
        }
        @Nullable Object[] cells = new Object[shape.columns().size()];
        line =
            reader.next(
                wanted,
                (column, text, form) ->
                    cells[cellOf[column]] = typings[column].cell(text, form, types[column]));
        next++;
        return new Row(cells);
      }
      return null;
    }

    long line() {
      return line;
    }

    @Override
    public @Nullable Row next() {
      try {
        return read();
      } catch (IOException failure) {
        throw TableFaultException.of(shape.table(), Extract.diskFailure(failure).refusal());
      } catch (IllegalArgumentException | ArithmeticException | DateTimeException unfit) {
        // Only a file that gives its own types can have a value outside them.
        throw TableFaultException.of(
            shape.table(),
            "record %s has a value outside the range of its column's type.".formatted(next + 1),
            ExtractException.set(RecordSettings.COLUMNS, "<that column>:text"));
      }
    }

    @Override
    public List<String> position() {
      return List.of(Integer.toString(next));
    }

    @Override
    public void close() {}
  }
}
