package io.rowtide.lake.export;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.lake.format.FileCodec;
import io.rowtide.lake.format.FileLayout;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.RescuedCells;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** A row that was read from a file. A column that its file lacks is NULL. */
final class ExportedRow {
  /** The column that names those cells of a row which the log left out, as a JSON array. */
  static final String UNCHANGED = "_unchanged";

  /** The operation of a row which says that all rows with a lower {@code _seq} are gone. */
  static final String TRUNCATE = "T";

  static final String DELETE = "D";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** What the rows of a file share. */
  record Columns(FileLayout layout, FileCodec codec, Map<String, Integer> places) {
    Columns(FileLayout layout) {
      this(layout, layout.codec(), new HashMap<>());
      layout.names().forEach(name -> places.put(name, places.size()));
    }
  }

  private final Columns columns;
  private final @Nullable Object[] values;

  ExportedRow(Columns columns, @Nullable Object[] values) {
    this.columns = columns;
    this.values = values;
  }

  /** The cell of {@link #UNCHANGED} for some columns. */
  static @Nullable String listing(List<String> unchanged) {
    return unchanged.isEmpty()
        ? null
        : unchanged.stream().map(RescuedCells::quoted).collect(Collectors.joining(",", "[", "]"));
  }

  @Nullable Object[] values() {
    return values;
  }

  @Nullable Object get(String column) {
    Integer at = columns.places().get(column);
    return at == null ? null : values[at];
  }

  @Nullable String text(String column) {
    Integer at = columns.places().get(column);
    Object value = at == null ? null : values[at];
    return at == null || value == null
        ? null
        : columns.codec().text(value, columns.layout().fields().get(at).type());
  }

  long seq() {
    return get(MetadataColumns.SEQ) instanceof Long seq
        ? seq
        : Long.parseLong(Objects.requireNonNullElse(text(MetadataColumns.SEQ), "0"));
  }

  boolean is(String operation) {
    return operation.equals(get(MetadataColumns.OP));
  }

  List<String> unchanged() {
    return listed(text(UNCHANGED));
  }

  /** The columns that a cell of {@link #UNCHANGED} names. */
  static List<String> listed(@Nullable String names) {
    try {
      return names == null ? List.of() : List.of(JSON.readValue(names, String[].class));
    } catch (JsonProcessingException spoilt) {
      throw new ConnectException("a file has a row whose %s is no list.".formatted(UNCHANGED));
    }
  }
}
