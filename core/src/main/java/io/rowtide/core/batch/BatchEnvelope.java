package io.rowtide.core.batch;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.envelope.FlatColumnNames;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.envelope.SourceInfo;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a batch record says: some changes of a chain, and what is true of them all.
 *
 * @param hidden the text of its {@link MaskHeader}
 * @param flat the names of the three columns that ChangeColumns has added, if it has
 */
public record BatchEnvelope(
    SourceInfo origin, TableBatch batch, String hidden, @Nullable FlatColumnNames flat) {
  public Shape shape() {
    return batch.shape();
  }

  public List<Change> changes() {
    return batch.changes();
  }

  /** The same, for other changes of that shape. */
  public BatchEnvelope with(List<Change> others) {
    return new BatchEnvelope(origin, new TableBatch(shape(), others), hidden, flat);
  }

  /** Whether the changes of both can share a record. */
  public boolean isLike(BatchEnvelope other) {
    return shape().equals(other.shape())
        && hidden.equals(other.hidden)
        && origin.equals(other.origin)
        && Objects.equals(flat, other.flat);
  }
}
