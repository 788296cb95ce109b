package io.rowtide.lake.export;

import static io.rowtide.sink.store.MetadataColumns.SEQ;
import static java.util.Objects.requireNonNull;

import io.rowtide.lake.export.Manifest.Published;
import io.rowtide.lake.index.KeyIndex;
import io.rowtide.lake.index.KeyMatches;
import io.rowtide.lake.index.RowFile;
import io.rowtide.lake.type.LakeRow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The source's rows, as a reader rebuilds them from an export's files. They are those from the last
 * {@code T} on. With a key, they are each key's last unless that is a delete, with its unchanged
 * cells from the last row that had them.
 *
 * <p>Each file is read once, into a temporary folder. The heap has a bit for each event, which is
 * set while that is a <em>live</em> row. Later files can be added, and never revive a row.
 */
final class RebuiltTable implements AutoCloseable {
  private static final int KEYS_AT_ONCE = 50_000;

  /** The events of files that were added together. */
  final class Part {
    private final Path file = folder.resolve(parts.size() + ".rows");
    private final RowSpool events;
    private final BitSet live = new BitSet();
    private final BitSet deletes = new BitSet();

    private Part() throws IOException {
      events = new RowSpool(file, names.size());
    }

    /** No other part of any table has it. */
    String location() {
      return file.toString();
    }

    boolean isLive(int position) {
      return live.get(position);
    }

    /** Visits the key and the {@code _seq} of every event. */
    private void readKeys(RowSpool.CellsVisitor visitor) throws IOException {
      events.read(places(head.subList(0, key.size() + 1)), any -> true, visitor);
    }

    /** Visits some columns of the live rows. In every format, {@code _seq} is a {@link Long}. */
    boolean read(List<String> columns, RowSpool.CellsVisitor visitor) throws IOException {
      if (columns.stream().noneMatch(everUnchanged::contains)) {
        return events.read(places(columns), live::get, visitor);
      }
      int[] own = IntStream.range(0, columns.size()).map(at -> head.size() + at).toArray();
      return events.read(
          afterHead(columns),
          live::get,
          (position, cells) -> {
            for (String column : unchangedOf(cells)) {
              int at = columns.indexOf(column);
              if (at >= 0) {
                cells[own[at]] = unchanged.get(keyOf(cells), column);
              }
            }
            return visitor.visit(position, RowSpool.pick(cells, own));
          });
    }
  }

  /** A part as the index sees it, to which a delete is a row like any other. */
  private record Keys(Part part) implements RowFile {
    @Override
    public String location() {
      return part.location();
    }

    @Override
    public boolean isDeleted(int position) {
      return false;
    }

    @Override
    public void read(Schema projection, Expression filter, Visitor visitor) {
      try {
        part.readKeys((position, cells) -> visitor.visit(position, new LakeRow(cells)));
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }

  private final List<String> key;

  /** The key, {@code _seq} and {@code _unchanged}, with which each spooled event begins. */
  private final List<String> head;

  private final List<String> names;
  private final Path folder = Files.createTempDirectory("rowtide-rebuilt-");
  private final Schema keySchema;
  private final KeyIndex index;
  private final List<Part> parts = new ArrayList<>();
  private final UnchangedCells unchanged = new UnchangedCells(folder.resolve("unchanged"));
  private final Set<String> everUnchanged = new LinkedHashSet<>();
  private long floor;

  /** Takes the columns that its rows are to have. */
  RebuiltTable(List<String> key, List<String> columns) throws IOException {
    this.key = key;
    head = Stream.concat(key.stream(), Stream.of(SEQ, ExportedRow.UNCHANGED)).toList();
    names = Stream.concat(head.stream(), columns.stream()).distinct().toList();
    // The index only hashes a binary column's values, so they may be of any class.
    keySchema =
        new Schema(
            IntStream.rangeClosed(0, key.size())
                .mapToObj(
                    at -> Types.NestedField.optional(at, head.get(at), Types.BinaryType.get()))
                .toList());
    index = new KeyIndex(folder, keySchema, key, false);
  }

  /** If this fails, the table is of no further use. */
  Part add(Export export, List<Published> files) throws IOException {
    long oldFloor = floor;
    Part part = new Part();
    parts.add(part);
    Set<String> lacking = new LinkedHashSet<>();
    try (RowSpool events = part.events) {
      export.scanWidened(
          files,
          row -> {
            if (row.is(ExportedRow.TRUNCATE)) {
              floor = Math.max(floor, row.seq());
            } else {
              (row.is(ExportedRow.DELETE) ? part.deletes : part.live).set(events.add(cellsOf(row)));
              lacking.addAll(row.unchanged());
            }
            return true;
          });
    }
    for (Part each : floor > oldFloor ? parts : floor > 0 ? List.of(part) : List.<Part>of()) {
      dropBelowFloor(each);
    }
    if (!key.isEmpty()) {
      dropOutdated(part);
      lacking.retainAll(names);
      fill(part, List.copyOf(lacking));
    }
    return part;
  }

  private @Nullable Object[] cellsOf(ExportedRow row) {
    @Nullable Object[] cells = new Object[names.size()];
    for (int at = 0; at < cells.length; at++) {
      cells[at] = at == key.size() ? (Object) row.seq() : row.get(names.get(at));
    }
    return cells;
  }

  private void dropBelowFloor(Part part) throws IOException {
    part.read(
        List.of(SEQ),
        (position, cells) -> {
          part.live.set(position, (Long) requireNonNull(cells[0]) >= floor);
          return true;
        });
  }

  /** Of all the events that have one of a new part's keys, only the last can be live. */
  private void dropOutdated(Part part) throws IOException {
    List<Keys> all = parts.stream().map(Keys::new).toList();
    List<LakeRow> batch = new ArrayList<>();
    part.readKeys(
        (position, cells) -> {
          batch.add(new LakeRow(cells));
          if (batch.size() == KEYS_AT_ONCE || position == part.events.size() - 1) {
            KeyMatches<Keys> matches = index.find(all, keySchema, batch.size(), batch::get);
            matches.earlier().forEach(old -> old.file().part().live.clear(old.position()));
            int first = position + 1 - batch.size();
            for (int at = 0; at < batch.size(); at++) {
              KeyMatches.Match<Keys> last = requireNonNull(matches.of(at));
              if (!last.file().part().equals(part) || last.position() != first + at) {
                part.live.clear(first + at);
              }
            }
            batch.clear();
          }
          return true;
        });
  }

  /** Finds the values of the cells that a new part's live rows lack. */
  private void fill(Part part, List<String> columns) throws IOException {
    if (columns.isEmpty()) {
      return;
    }
    everUnchanged.addAll(columns);
    part.events.read(
        places(head),
        part.live::get,
        (position, cells) -> {
          for (String column : unchangedOf(cells)) {
            unchanged.watch(keyOf(cells), column);
          }
          return true;
        });
    for (Part each : parts) {
      each.events.read(
          afterHead(columns),
          position -> !each.deletes.get(position),
          (position, cells) -> {
            List<String> lacking = unchangedOf(cells);
            long seq = (Long) requireNonNull(cells[key.size()]);
            for (int at = 0; at < columns.size(); at++) {
              if (!lacking.contains(columns.get(at))) {
                unchanged.offer(keyOf(cells), columns.get(at), seq, cells[head.size() + at]);
              }
            }
            return true;
          });
    }
  }

  private List<?> keyOf(@Nullable Object[] cells) {
    return Arrays.asList(cells).subList(0, key.size());
  }

  private List<String> unchangedOf(@Nullable Object[] cells) {
    return ExportedRow.listed((String) cells[key.size() + 1]);
  }

  private int[] places(List<String> columns) {
    return columns.stream().mapToInt(names::indexOf).toArray();
  }

  private int[] afterHead(List<String> columns) {
    return places(Stream.concat(head.stream(), columns.stream()).toList());
  }

  @Override
  public void close() {
    unchanged.close();
    FileUtils.deleteQuietly(folder.toFile());
  }
}
