package io.rowtide.source.engine.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.engine.postgres.types.PostgresCodec;
import io.rowtide.source.read.TableFaultException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** A row as the server's text, from the log or from COPY: each column is a range of one buffer. */
public final class PostgresTuple {
  private static final int NULL = -1;
  private static final int UNCHANGED = -2;

  private final byte[] text;

  /** Each column's start and end; or a negative start, which says why it has no text. */
  private final int[] bounds;

  private PostgresTuple(byte[] text, int[] bounds) {
    this.text = text;
    this.bounds = bounds;
  }

  @SuppressWarnings("ByteBufferBackingArray") // Offsets are taken from arrayOffset().
  public static PostgresTuple ofLog(ByteBuffer in) {
    int[] bounds = new int[2 * Short.toUnsignedInt(in.getShort())];
    for (int i = 0; i < bounds.length; i += 2) {
      switch (in.get()) {
        case 'n' -> bounds[i] = NULL;
        case 'u' -> bounds[i] = UNCHANGED;
        case 't' -> {
          int length = Objects.checkIndex(in.getInt(), in.remaining() + 1);
          bounds[i] = in.arrayOffset() + in.position();
          bounds[i + 1] = bounds[i] + length;
          in.position(in.position() + length);
        }
        default ->
            throw new ConnectException(
                "The log holds a value in a form that this Rowtide cannot read. Upgrade the plugin.");
      }
    }
    return new PostgresTuple(in.array(), bounds);
  }

  /** Reads a line of COPY's text format, and undoes its escapes in place. */
  static PostgresTuple ofCopy(byte[] line, int columns) {
    if (line.length == 0 || line[line.length - 1] != '\n') {
      throw notOfCopy();
    }
    int[] bounds = new int[2 * columns];
    int read = 0;
    for (int i = 0; i < bounds.length; i += 2, read++) {
      if (line[read] == '\\' && line[read + 1] == 'N') {
        bounds[i] = NULL;
        read += 2;
      } else {
        bounds[i] = read;
        read = plainEnd(line, read);
        int write = read;
        for (byte next; (next = line[read]) != '\t' && next != '\n'; read++) {
          line[write++] = next == '\\' ? unescape(line[++read]) : next;
        }
        bounds[i + 1] = write;
      }
      if (i + 2 < bounds.length ? line[read] != '\t' : read != line.length - 1) {
        throw notOfCopy();
      }
    }
    return new PostgresTuple(line, bounds);
  }

  /** Most values have no escape, and need no copying. The line ends in a newline. */
  private static int plainEnd(byte[] line, int from) {
    int at = from;
    while (at < line.length && (line[at] & 0xff) > '\n' && line[at] != '\\') {
      at++;
    }
    return at;
  }

  private static ConnectException notOfCopy() {
    return new ConnectException(
        "COPY gave a row that is not in its text format, or has other columns than were asked for. Restart the task. If it fails again, check what stands between the worker and PostgreSQL.");
  }

  private static byte unescape(byte escaped) {
    return switch (escaped) {
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'v' -> 0x0b;
      case '\\' -> escaped;
      default -> throw notOfCopy();
    };
  }

  /** The tuple of only these columns. */
  public PostgresTuple keeping(int[] columns) {
    if (2 * columns.length == bounds.length) {
      return this;
    }
    int[] kept = new int[2 * columns.length];
    for (int i = 0; i < columns.length; i++) {
      kept[2 * i] = bounds[2 * columns[i]];
      kept[2 * i + 1] = bounds[2 * columns[i] + 1];
    }
    return new PostgresTuple(text, kept);
  }

  public int size() {
    return bounds.length / 2;
  }

  public Row decode(List<PostgresCodec.Decoder> decoders, Shape shape) {
    @Nullable Object[] cells = new Object[decoders.size()];
    for (int i = 0; i < cells.length; i++) {
      int from = bounds[2 * i];
      if (from >= 0) {
        try {
          cells[i] = decoders.get(i).decode(text, from, bounds[2 * i + 1]);
        } catch (IllegalArgumentException
            | IndexOutOfBoundsException
            | ArithmeticException
            | DateTimeException malformed) {
          // The cause is left out: its message can quote the value.
          String column = shape.columns().get(i).name();
          throw TableFaultException.of(
              shape.table(),
              "a value of column %s is not in the form in which PostgreSQL prints its type."
                  .formatted(column),
              Remedy.of(
                  RemedyStep.manual(
                      "check that no pooler or proxy changes the session's DateStyle, TimeZone or bytea_output")),
              ColumnChoice.leavingOut(column));
        }
      } else if (from == UNCHANGED) {
        cells[i] = Unchanged.CELL;
      }
    }
    return new Row(cells);
  }

  public boolean hasText(int column) {
    return bounds[2 * column] >= 0;
  }

  /** The text of a column that has one. */
  public String text(int column) {
    return new String(text, bounds[2 * column], bounds[2 * column + 1] - bounds[2 * column], UTF_8);
  }
}
