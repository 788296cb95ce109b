package io.rowtide.source.capture.table;

import io.rowtide.core.Digest;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.ColumnId;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.source.catalog.ColumnEdit;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.catalog.TableColumns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gives a table's columns their {@link ColumnId}s. The proof is the catalog's numbers or, where it
 * has none, the log's statements. This follows what has been emitted, and not the catalog, which
 * may be ahead. So a restart from any checkpoint gives the same ids again.
 */
public final class ColumnIds {
  /** By a column's number, or else by a hash of its name. */
  private final Map<String, String> ids = new TreeMap<>();

  private ColumnNumbers numbers;
  private String text;
  private long lineage;
  private boolean isFresh;
  private @Nullable TableColumns catalog;
  private List<String> captured = List.of();
  private List<String> excluded = List.of();
  private @Nullable Shape last;
  private @Nullable Shape identified;

  /** Takes what {@link #text} gave, or nothing. */
  ColumnIds(String stored) {
    text = stored;
    String[] parts = stored.split("\\.", -1);
    numbers = ColumnNumbers.parse(parts[0]);
    for (int i = 2; i < parts.length; i += 2) {
      ids.put(parts[i - 1], parts[i]);
    }
  }

  /** Takes the table from each check of the catalog. */
  public void follow(SourceTable table, long ofLineage) {
    lineage = ofLineage;
    TableColumns all = table.allColumns();
    List<String> names = namesOf(table.shape());
    if (all.equals(catalog) && names.equals(captured)) {
      return;
    }
    catalog = all;
    captured = names;
    if (!numbers.areOf(all)) {
      numbers = ColumnNumbers.of(all);
      ids.clear();
    } else if (isFresh) {
      numbers.noteUnseen(all);
    }
    isFresh = false;
    changed();
  }

  /**
   * Takes the edits of one logged statement, which all refer to the names from before it. The names
   * are those of a database that ignores their case.
   */
  public void edit(List<ColumnEdit> edits, long log) {
    Map<String, String> arriving = new HashMap<>();
    for (ColumnEdit edit : edits) {
      String from = edit.from().toLowerCase(Locale.ROOT);
      if (!edit.to().isEmpty()) {
        arriving.put(
            keyOf(edit.to()),
            from.isEmpty()
                ? ColumnId.added(log, keyOf(edit.to()))
                : ids.getOrDefault(keyOf(from), ColumnId.renamedFrom(ColumnId.hashOf(from))));
      }
    }
    edits.forEach(edit -> ids.remove(keyOf(edit.from())));
    ids.putAll(arriving);
    changed();
  }

  /** The next check's new columns may have had ids in the last lineage, and so now go by name. */
  void beginLineage() {
    isFresh = true;
  }

  /** The shape in which a batch is to be emitted. */
  @SuppressWarnings("ReferenceEquality") // Spares most batches a deep comparison.
  public Shape identify(TableBatch batch) {
    Shape shape = batch.shape();
    Shape known = identified;
    if (known == null || (shape != last && !shape.equals(last))) {
      // A logged truncate may come in the catalog's shape, ahead of its time.
      Change first = batch.changes().get(0);
      known = identify(shape, first.op() != Op.TRUNCATE || first.endsSnapshot());
      identified = known;
    }
    last = shape;
    return known;
  }

  /** An id for each column that is not captured, by which a sink knows it if it once was. */
  public List<String> excluded() {
    return excluded;
  }

  /** As a checkpoint stores it. */
  String text() {
    return text;
  }

  private Shape identify(Shape shape, boolean isOfItsTime) {
    TableColumns all = catalog;
    if (all == null) {
      return shape;
    }
    List<String> names = namesOf(shape);
    List<String> keys = new ArrayList<>();
    if (numbers.isEmpty()) {
      names.forEach(name -> keys.add(keyOf(name)));
    } else {
      int[] found = numbers.find(names, all, captured);
      for (int i = 0; i < found.length; i++) {
        String key = Integer.toString(found[i]);
        keys.add(key);
        numbers.note(found[i], names.get(i), lineage).ifPresent(id -> ids.putIfAbsent(key, id));
      }
    }
    if (isOfItsTime && names.equals(captured)) {
      forgetDropped(all);
    }
    changed();

    List<Column> columns = new ArrayList<>(shape.columns());
    for (int i = 0; i < keys.size(); i++) {
      Column column = columns.get(i);
      String id = ids.getOrDefault(keys.get(i), ColumnId.NONE);
      columns.set(i, new Column(column.name(), column.type(), id));
    }
    return new Shape(shape.table(), columns, shape.key());
  }

  private void forgetDropped(TableColumns all) {
    Set<String> present = all.columns().stream().map(this::keyIn).collect(Collectors.toSet());
    ids.keySet().retainAll(present);
    numbers.forgetDropped(all);
  }

  private void changed() {
    identified = null;
    StringBuilder stored = new StringBuilder(numbers.text());
    ids.forEach((key, id) -> stored.append('.').append(key).append('.').append(id));
    text = stored.toString();
    if (catalog != null) {
      excluded =
          catalog.columns().stream()
              .filter(column -> !captured.contains(column.name()))
              .map(column -> ids.getOrDefault(keyIn(column), nextId(column)))
              .toList();
    }
  }

  private String nextId(TableColumns.Entry column) {
    return numbers.isEmpty()
        ? ColumnId.renamedFrom(ColumnId.hashOf(column.name().toLowerCase(Locale.ROOT)))
        : numbers.nextId(column.number(), lineage);
  }

  private String keyIn(TableColumns.Entry column) {
    return numbers.isEmpty() ? keyOf(column.name()) : Integer.toString(column.number());
  }

  /** Without the row's id, which comes last if there is one, and is in no catalog. */
  private static List<String> namesOf(Shape shape) {
    List<String> names = shape.columns().stream().map(Column::name).toList();
    return names.indexOf(Column.ROW_ID) == names.size() - 1 && !names.isEmpty()
        ? names.subList(0, names.size() - 1)
        : names;
  }

  private static String keyOf(String name) {
    return Digest.base64(8, name.toLowerCase(Locale.ROOT));
  }
}
