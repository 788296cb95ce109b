package io.rowtide.lake.export;

import io.rowtide.core.change.Unchanged;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.lake.format.FileCodec;
import io.rowtide.lake.format.FileLayout;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.store.EventStamp;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns the rows and the markers of one commit into rows of files of one layout. */
final class RowAppender {
  private record Place(Rows rows, int row) {}

  private final Export export;
  private final MirrorSchema schema;
  private final FileLayout layout;
  private final FileCodec codec;
  private final List<String> names;
  private final StagingWriter files;

  /** Where the rows go that have no value to be partitioned by. */
  private final String stemOfNull;

  RowAppender(Export export, MirrorSchema schema, FileLayout layout, StagingWriter files) {
    this.export = export;
    this.schema = schema;
    this.layout = layout;
    this.files = files;
    codec = layout.codec();
    names = layout.names();
    String column = export.settings().get(ExportSettings.PARTITION_COLUMN, schema.shape().table());
    stemOfNull = PathTemplate.partition(export.path().stem(), column, null);
  }

  /** The layout for a schema's rows. Those of a full refresh are all whole, and need not say so. */
  static FileLayout layoutFor(Export export, MirrorSchema schema, boolean refresh) {
    List<FileLayout.Field> fields = new ArrayList<>();
    for (MirrorColumn column : schema.columns()) {
      if (!refresh || !column.name().equals(MetadataColumns.PARTIAL)) {
        String type = export.manifest().columns.getOrDefault(column.name(), column.declaration());
        fields.add(new FileLayout.Field(column.name(), type));
      }
    }
    if (!refresh) {
      fields.add(new FileLayout.Field(ExportedRow.UNCHANGED, "string"));
    }
    return export.path().layout(export.settings(), export.manifest().mirror, fields);
  }

  /**
   * Writes the rows of some steps, so that each file has its own in the order of their events.
   *
   * @throws BadValueException if the format cannot hold a value
   */
  void add(List<Rows> steps) throws IOException {
    if (steps.isEmpty()) {
      return;
    }
    List<String> cellNames = schema.cells().stream().map(MirrorColumn::name).toList();
    int[] cells = names.stream().mapToInt(cellNames::indexOf).filter(at -> at >= 0).toArray();
    List<UnaryOperator<Object>> encoders = new ArrayList<>();
    for (int at = 0; at < cells.length; at++) {
      ColumnType type = schema.cells().get(cells[at]).type();
      encoders.add(codec.encoder(type, layout.fields().get(at).type()));
    }
    @Nullable Object[] values = new Object[names.size()];
    List<String> unchanged = new ArrayList<>();
    for (var group : byStem(steps, cellNames.indexOf(MetadataColumns.SEQ)).entrySet()) {
      for (Place place : group.getValue()) {
        for (int at = 0; at < cells.length; at++) {
          Object cell = place.rows().cell(place.row(), cells[at]);
          if (cell == Unchanged.CELL) {
            unchanged.add(names.get(at));
            cell = null;
          }
          try {
            values[at] = cell == null ? null : encoders.get(at).apply(cell);
          } catch (BadValueException fault) {
            throw fault.in(names.get(at));
          }
        }
        Arrays.fill(values, cells.length, values.length, null);
        if (!unchanged.isEmpty()) {
          set(values, MetadataColumns.PARTIAL, Kind.BOOLEAN, true);
          set(values, ExportedRow.UNCHANGED, Kind.STRING, ExportedRow.listing(unchanged));
          unchanged.clear();
        }
        files.add(layout, group.getKey(), values);
      }
    }
  }

  /** Adds a row which says that all those below a {@code _seq} are gone. */
  void truncate(long below, EventStamp at) throws IOException {
    files.add(layout, stemOfNull, marker(ExportedRow.TRUNCATE, below, at));
  }

  /** Adds a delete of the key that a row has. */
  void delete(ExportedRow row, EventStamp at) throws IOException {
    @Nullable Object[] values = marker(ExportedRow.DELETE, at.seq(), at);
    schema.key().forEach(name -> values[names.indexOf(name)] = row.get(name));
    files.add(layout, stemOfNull, values);
  }

  /** Begins a file with no row, from which a reader can learn the columns. */
  void addEmptyFile() throws IOException {
    files.begin(layout, stemOfNull);
  }

  private @Nullable Object[] marker(String operation, long seq, EventStamp at) {
    @Nullable Object[] values = new Object[names.size()];
    set(values, MetadataColumns.OP, Kind.STRING, operation);
    set(values, MetadataColumns.SEQ, Kind.INT64, seq);
    set(values, MetadataColumns.SYNCED_AT, Kind.ZONED_TIMESTAMP, at.syncedAt());
    set(values, MetadataColumns.PARTIAL, Kind.BOOLEAN, false);
    schema.shard().ifPresent(shard -> set(values, shard.column(), Kind.STRING, shard.value()));
    return values;
  }

  private void set(@Nullable Object[] values, String name, Kind kind, @Nullable Object cell) {
    int at = names.indexOf(name);
    if (at >= 0 && cell != null) {
      values[at] = codec.encoder(ColumnType.of(kind), layout.fields().get(at).type()).apply(cell);
    }
  }

  private Map<String, List<Place>> byStem(List<Rows> steps, int seq) {
    List<Place> places = new ArrayList<>();
    for (Rows rows : steps) {
      for (int row = 0; row < rows.size(); row++) {
        places.add(new Place(rows, row));
      }
    }
    if (steps.size() > 1) {
      places.sort(
          Comparator.comparingLong(
              place -> (Long) Objects.requireNonNull(place.rows().cell(place.row(), seq))));
    }
    if (!export.path().template().isPartitioned()) {
      return Map.of(export.path().stem(), places);
    }
    RowPartitions partitions = new RowPartitions(export, schema);
    Map<String, List<Place>> groups = new LinkedHashMap<>();
    for (Place place : places) {
      groups
          .computeIfAbsent(partitions.stemOf(place.rows(), place.row()), key -> new ArrayList<>())
          .add(place);
    }
    return groups;
  }
}
