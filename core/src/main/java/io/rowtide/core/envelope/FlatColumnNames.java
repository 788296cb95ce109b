package io.rowtide.core.envelope;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import java.util.List;
import org.apache.kafka.connect.errors.DataException;

/** The names of the columns that a flat record adds to its row. They must differ. */
public record FlatColumnNames(String op, String seq, String syncedAt) {
  /** Throws {@link DataException} if the table has a column of one of these names. */
  public void requireAbsentFrom(Shape shape) {
    for (Column column : shape.columns()) {
      if (all().contains(column.name())) {
        throw new DataException(
            "%s has a column named %s, as one that ChangeColumns adds is. Choose another name with that transform's op.column, seq.column or synced.at.column."
                .formatted(shape.table(), column.name()));
      }
    }
  }

  public List<String> all() {
    return List.of(op, seq, syncedAt);
  }
}
