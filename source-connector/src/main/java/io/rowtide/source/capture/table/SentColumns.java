package io.rowtide.source.capture.table;

import io.rowtide.core.Digest;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import java.util.List;

/**
 * What a table's sinks know of its columns. They learn of new ones only from a row that has them.
 */
public final class SentColumns {
  private final ColumnIds ids;
  private String sentDigest;
  private String catalogDigest;
  private List<String> catalogNames = List.of();

  /** Takes what {@link #digest} gave, or nothing. */
  SentColumns(String stored) {
    String[] parts = stored.split("\\.", 2);
    sentDigest = parts[0];
    catalogDigest = parts[0];
    ids = new ColumnIds(parts.length == 2 ? parts[1] : "");
  }

  public ColumnIds ids() {
    return ids;
  }

  /** Takes the table's shape from each check of the catalog. */
  public void follow(Shape catalog) {
    catalogNames = namesOf(catalog);
    catalogDigest = Digest.base64(6, catalogNames);
    if (sentDigest.isEmpty()) {
      sentDigest = catalogDigest;
    }
  }

  /** Whether an event has had the catalog's columns. */
  public boolean areCurrent() {
    return sentDigest.equals(catalogDigest);
  }

  /** A sink takes no columns from a logged truncate. */
  public void noteSent(TableBatch batch) {
    if (!areCurrent()
        && namesOf(batch.shape()).equals(catalogNames)
        && batch.changes().stream()
            .anyMatch(sent -> sent.op() != Op.TRUNCATE || sent.endsSnapshot())) {
      sentDigest = catalogDigest;
    }
  }

  /** The digest of the names, and then any ids. */
  String digest() {
    return sentDigest.isEmpty() || ids.text().isEmpty()
        ? sentDigest
        : sentDigest + "." + ids.text();
  }

  private static List<String> namesOf(Shape shape) {
    return shape.columns().stream().map(Column::name).toList();
  }
}
