package io.rowtide.source.method.trigger;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.source.method.log.LogListener;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.PageSize;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns one table's entries into changes, by reading their rows as they are now. */
final class ChangedRowReader {
  /** More keys than this in one query can make MySQL give up on the index. */
  private static final int MOST_KEYS = 1000;

  /** SQL Server takes 2,100 parameters, some of which are its driver's. */
  private static final int MOST_KEY_PARTS = 2000;

  private final PageSize size;

  ChangedRowReader(long bytes) {
    size = new PageSize(MOST_KEYS, bytes);
  }

  /** Emits the changes for as many of the first keys as fit in memory, and returns how many. */
  int emit(TriggerTable table, List<ShadowTable.Entry> distinct, long timeMs, LogListener listener)
      throws SQLException, TableUnavailable {
    int most = Math.min(size.rows(), MOST_KEY_PARTS / table.shape().key().size());
    List<ShadowTable.Entry> entries = distinct.subList(0, Math.min(distinct.size(), most));
    Select select = Select.among(entries.stream().map(ShadowTable.Entry::keyParts).toList());
    long bytes = entries.size() == 1 ? Long.MAX_VALUE : size.bytes();
    Page page = table.rows().page(select, Select.ALL, bytes);
    size.learnFrom(page.rows());
    if (page.next() != null) {
      return 0;
    }
    Shape shape = table.shape();
    Set<Object> present =
        page.rows().stream().map(row -> row.key(shape)).collect(Collectors.toSet());
    Set<Object> inserted = new HashSet<>();
    List<Change> changes = new ArrayList<>();
    // Deletes go first: keys such as 'a' and 'A' can be equal to a database, and not to Java.
    for (ShadowTable.Entry entry : entries) {
      Row key = table.keyRow().apply(entry.keyParts());
      if (!present.contains(key.key(shape))) {
        changes.add(Change.of(shape, Op.DELETE, key, null, timeMs));
      } else if (entry.op() == 'I') {
        inserted.add(key.key(shape));
      }
    }
    for (Row row : page.rows()) {
      changes.add(
          Change.of(
              shape, inserted.contains(row.key(shape)) ? Op.INSERT : Op.UPDATE, null, row, timeMs));
    }
    listener.read(new TableBatch(shape, changes));
    return entries.size();
  }
}
