package io.rowtide.source.capture.table;

import io.rowtide.core.Digest;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import java.util.List;

/**
 * What a table's sinks know of its columns. They learn of new ones only from a row that has them,
 * and so too of a new rule for a column that is gone.
 */
public final class SentColumns {
  private static final int NAMES_LENGTH = 6;

  private final ColumnIds ids;
  private final AbsentColumnRules rules;
  private String sentDigest;
  private String catalogDigest;
  private List<String> catalogNames = List.of();

  /** Takes what {@link #digest} gave, or nothing. */
  SentColumns(String stored, AbsentColumnRules rules) {
    this.rules = rules;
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
    String ofNames = Digest.base64(NAMES_LENGTH, catalogNames);
    // Only a table whose columns have ever changed can have left one in a mirror.
    boolean everChanged = !sentDigest.isEmpty() && !sentDigest.equals(ofNames);
    catalogDigest = everChanged ? ofNames + digestOfRules(catalog) : ofNames;
    if (sentDigest.isEmpty()) {
      sentDigest = catalogDigest;
    }
  }

  /** With no key a row costs a full refresh, and a mirror keeps no dropped column. */
  private String digestOfRules(Shape catalog) {
    return catalog.key().isEmpty()
        ? "-"
        : Digest.base64(4, rules.exclusions(), rules.masksBesides(catalogNames));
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

  /** The digest of the names and of any rules, and then any ids. */
  String digest() {
    return sentDigest.isEmpty() || ids.text().isEmpty()
        ? sentDigest
        : sentDigest + "." + ids.text();
  }

  private static List<String> namesOf(Shape shape) {
    return shape.columns().stream().map(Column::name).toList();
  }
}
