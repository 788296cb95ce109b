package io.rowtide.sink.store;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.ledger.LedgerEntry;
import java.util.List;
import java.util.Optional;

/** A store that the command can also work on: for status, verify, release and rewrite. */
public interface InspectableStore extends MirrorStore {

  @Override
  InspectableStore forShard(Optional<Shard> shard);

  /** Changes cells of old rows, and commits them with ledger entries. */
  Outcome rewrite(MirrorState recorded, List<CellRewrite> cells, List<LedgerEntry> entries)
      throws StoreException;

  /**
   * A mirror's rows, to compare with the source's.
   *
   * @throws TableBlockedException if the mirror lacks a column
   */
  MirrorRows read(TargetTable table, MirrorSchema schema, boolean empty);

  /** Carries out a remedy's statements, on a target that has no SQL connection to run them on. */
  default void run(List<String> statements) throws StoreException {
    throw new StoreException(StoreException.Reason.REFUSED, "this target runs no statements.");
  }

  /**
   * The statements that would make a schema and its ledger, or bring an older ledger up to date.
   */
  default List<String> ledgerStatements(String schema) throws StoreException {
    return List.of();
  }

  /** A table's name, as a user would write it for this target. */
  String quote(TableId table);
}
